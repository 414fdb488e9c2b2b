// Mangled names, and how each is to be read. The fuzzer damages them.

// biome-ignore format: a pair on each line
export const MANGLED_NAMES: [string, string][] = [
  ["_ZN5lines4main17h0123456789abcdefE", "lines::main"],
  ["_ZN3std2rt10lang_start28_$u7b$$u7b$closure$u7d$$u7d$17h0123456789abcdefE.llvm.12", "std::rt::lang_start::{{closure}}"],
  ["_ZN50_$LT$$RF$a..Table$LT$T$C$U$GT$$u20$as$u20$b..c$GT$1f17h0123456789abcdefE", "<&a::Table<T,U> as b::c>::f"],
  ["_RNvNtCs1a_5lines5inner4main", "lines::inner::main"],
  ["_RNCNvCs1a_5lines5totals_0B3_", "lines::total::{closure#1}"],
  ["_RNvXs_Cs1a_1aINtB4_5TableRShENtB4_4Show4show", "<a::Table<&[u8]> as a::Show>::show"],
  ["_RINvC1a1fTmEAlj10_Kb1_Kan5_QL_eE", "a::f::<(u32,), [i32; 16], true, -5, &mut str>"],
  ["_RINvC1a1fFG_UKCRL0_hEzDINtC1b2FnuEp6OutputjNtC1b4SendEL_E", `a::f::<for<'a> unsafe extern "C" fn(&'a u8) -> !, dyn b::Fn<(), Output = usize> + b::Send>`],
  ["_Z5countPKcRi", "count(char const*, int&)"],
  ["_ZNK2ns5TableIiLi3EE2atEm", "ns::Table<int, 3>::at(unsigned long) const"],
  ["_ZNSt3__26vectorIiNS_9allocatorIiEEED2B8ne190107Ev", "std::__2::vector<int, std::__2::allocator<int>>::~vector[abi:ne190107]()"],
  ["_Z5applyIJiRdEEvPFivEDpOT_", "void apply<int, double&>(int (*)(), int&&, double&)"],
  ["_ZZ4mainENKUliE0_clEi", "main::'lambda0'(int)::operator()(int) const"],
  ["_ZN12_GLOBAL__N_11AplERKS0_RA3_cMS0_FvvE", "(anonymous namespace)::A::operator+((anonymous namespace)::A const&, char (&) [3], void ((anonymous namespace)::A::*)())"],
  ["_ZThn8_N1BC1Ev", "non-virtual thunk to B::B()"],
];
