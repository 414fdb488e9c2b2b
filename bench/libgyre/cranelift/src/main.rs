//! Times cranelift-jit on the function of ../../compile.c, in the same way.
//!
//! Cranelift has no guards, so each checkpoint has one cold block that passes the locals to a deoptimizer. Its verifier
//! is off, as Gyre's is, and its contexts are used again, as it advises.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, I32, I64};
use cranelift_codegen::ir::{AbiParam, Block, InstBuilder, MemFlagsData, Signature, Type, Value};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{default_libcall_names, Module};

const BATCHES: u32 = 20;
const COMPILATIONS: u32 = 25;
const LENGTH: usize = 40;

#[repr(C)]
struct Array {
    length: i32,
    elements: [f64; LENGTH],
}

type Compiled = extern "C" fn(*mut Array, i32) -> f64;

extern "C" fn shorten(n: i32) -> i32 {
    n - 1
}

extern "C" fn deoptimize(point: i32, _array: *mut Array, _n: i32, _i: i32, _j: i32, sum: f64) -> f64 {
    f64::from(point) + sum
}

fn signature(module: &JITModule, parameters: &[Type], result: Type) -> Signature {
    let mut signature = module.make_signature();
    signature.params.extend(parameters.iter().copied().map(AbiParam::new));
    signature.returns.push(AbiParam::new(result));
    signature
}

struct Kernel<'a> {
    builder: FunctionBuilder<'a>,
    module: &'a JITModule,
    array: Variable,
    n: Variable,
    i: Variable,
    j: Variable,
    sum: Variable,
}

impl Kernel<'_> {
    fn enter(&mut self, block: Block) {
        self.builder.seal_block(block);
        self.builder.switch_to_block(block);
    }

    fn call_c(&mut self, address: *const (), arguments: &[Value], result: Type) -> Value {
        let types: Vec<Type> = arguments.iter().map(|&value| self.builder.func.dfg.value_type(value)).collect();
        let signature = self.builder.import_signature(signature(self.module, &types, result));
        let callee = self.builder.ins().iconst(I64, address as i64);
        let call = self.builder.ins().call_indirect(signature, callee, arguments);
        self.builder.inst_results(call)[0]
    }

    /// The body gets the block to which its guards fail.
    fn checkpoint(&mut self, point: i64, body: impl FnOnce(&mut Self, Block)) {
        let (exit, next) = (self.builder.create_block(), self.builder.create_block());
        let locals = [self.array, self.n, self.i, self.j, self.sum].map(|local| self.builder.use_var(local));
        body(self, exit);
        self.builder.ins().jump(next, &[]);
        self.builder.set_cold_block(exit);
        self.enter(exit);
        let point = self.builder.ins().iconst(I32, point);
        let result = self.call_c(deoptimize as *const (), &[&[point], &locals[..]].concat(), F64);
        self.builder.ins().return_(&[result]);
        self.enter(next);
    }

    fn when(&mut self, condition: Value, body: impl FnOnce(&mut Self)) {
        let (then, next) = (self.builder.create_block(), self.builder.create_block());
        self.builder.ins().brif(condition, then, &[], next, &[]);
        self.enter(then);
        body(self);
        self.builder.ins().jump(next, &[]);
        self.enter(next);
    }

    fn place(&mut self, index: Variable, exit: Block) -> Value {
        let (array, index) = (self.builder.use_var(self.array), self.builder.use_var(index));
        let length = self.builder.ins().load(I32, MemFlagsData::trusted(), array, 0);
        let is_within = self.builder.ins().icmp(IntCC::UnsignedLessThan, index, length);
        let next = self.builder.create_block();
        self.builder.ins().brif(is_within, next, &[], exit, &[]);
        self.enter(next);
        let (wide, three) = (self.builder.ins().uextend(I64, index), self.builder.ins().iconst(I64, 3));
        let offset = self.builder.ins().ishl(wide, three);
        self.builder.ins().iadd(array, offset)
    }

    fn element(&mut self, index: Variable, exit: Block) -> Value {
        let place = self.place(index, exit);
        self.builder.ins().load(F64, MemFlagsData::trusted(), place, 8)
    }

    fn distance(&mut self, exit: Block) -> Value {
        let (first, second) = (self.element(self.i, exit), self.element(self.j, exit));
        self.builder.ins().fsub(first, second)
    }

    fn compare_sum(&mut self, relation: FloatCC, bound: f64) -> Value {
        let (sum, bound) = (self.builder.use_var(self.sum), self.builder.ins().f64const(bound));
        self.builder.ins().fcmp(relation, sum, bound)
    }

    fn count_up(&mut self, counter: Variable, limit: Variable, point: i64, body: fn(&mut Self)) {
        let [header, inside, next] = [(); 3].map(|()| self.builder.create_block());
        let zero = self.builder.ins().iconst(I32, 0);
        self.builder.def_var(counter, zero);
        self.builder.ins().jump(header, &[]);
        self.builder.switch_to_block(header);
        let (count, limit) = (self.builder.use_var(counter), self.builder.use_var(limit));
        let goes_on = self.builder.ins().icmp(IntCC::SignedLessThan, count, limit);
        self.builder.ins().brif(goes_on, inside, &[], next, &[]);
        self.enter(inside);
        body(self);
        self.checkpoint(point, |kernel, exit| {
            let one = kernel.builder.ins().iconst(I32, 1);
            let (successor, overflows) = kernel.builder.ins().sadd_overflow(count, one);
            let fits = kernel.builder.create_block();
            kernel.builder.ins().brif(overflows, exit, &[], fits, &[]);
            kernel.enter(fits);
            kernel.builder.def_var(counter, successor);
        });
        self.builder.ins().jump(header, &[]);
        self.builder.seal_block(header);
        self.enter(next);
    }

    fn inner(&mut self) {
        self.checkpoint(1, |kernel, exit| {
            let (sum, first, second) =
                (kernel.builder.use_var(kernel.sum), kernel.distance(exit), kernel.distance(exit));
            let square = kernel.builder.ins().fmul(first, second);
            let root = kernel.builder.ins().sqrt(square);
            let total = kernel.builder.ins().fadd(sum, root);
            kernel.builder.def_var(kernel.sum, total);
        });
        let is_large = self.compare_sum(FloatCC::GreaterThan, 1e9);
        self.when(is_large, |kernel| {
            let (j, one) = (kernel.builder.use_var(kernel.j), kernel.builder.ins().iconst(I32, 1));
            let is_odd = kernel.builder.ins().band(j, one);
            kernel.when(is_odd, |kernel| {
                let (sum, two) = (kernel.builder.use_var(kernel.sum), kernel.builder.ins().f64const(2.0));
                let half = kernel.builder.ins().fdiv(sum, two);
                kernel.builder.def_var(kernel.sum, half);
            });
        });
        self.checkpoint(2, |kernel, exit| {
            let (place, element) = (kernel.place(kernel.j, exit), kernel.element(kernel.j, exit));
            let (sum, factor) = (kernel.builder.use_var(kernel.sum), kernel.builder.ins().f64const(0.5));
            let half = kernel.builder.ins().fmul(sum, factor);
            let total = kernel.builder.ins().fadd(element, half);
            kernel.builder.ins().store(MemFlagsData::trusted(), total, place, 8);
        });
    }

    fn outer(&mut self) {
        self.checkpoint(3, |kernel, exit| {
            let (first, second) = (kernel.element(kernel.i, exit), kernel.element(kernel.j, exit));
            let is_less = kernel.builder.ins().fcmp(FloatCC::LessThan, first, second);
            kernel.when(is_less, |kernel| {
                let (place, element) = (kernel.place(kernel.i, exit), kernel.element(kernel.j, exit));
                kernel.builder.ins().store(MemFlagsData::trusted(), element, place, 8);
            });
        });
        self.count_up(self.j, self.i, 4, Self::inner);
        let is_negative = self.compare_sum(FloatCC::LessThan, 0.0);
        self.when(is_negative, |kernel| {
            let n = kernel.builder.use_var(kernel.n);
            let shortened = kernel.call_c(shorten as *const (), &[n], I32);
            kernel.builder.def_var(kernel.n, shortened);
        });
    }
}

fn build(mut builder: FunctionBuilder, module: &JITModule) {
    let [array, n, i, j, sum] = [I64, I32, I32, I32, F64].map(|local_type| builder.declare_var(local_type));
    let entry = builder.create_block();
    builder.append_block_params_for_function_params(entry);
    let mut kernel = Kernel { builder, module, array, n, i, j, sum };
    kernel.enter(entry);
    for (index, local) in [array, n].into_iter().enumerate() {
        let parameter = kernel.builder.block_params(entry)[index];
        kernel.builder.def_var(local, parameter);
    }
    kernel.count_up(i, n, 5, Kernel::outer);
    let result = kernel.builder.use_var(sum);
    kernel.builder.ins().return_(&[result]);
    kernel.builder.finalize(module.target_config());
}

fn cpu_nanoseconds() -> f64 {
    let mut now = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: `now` is a timespec that may be written.
    unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut now) };
    now.tv_sec as f64 * 1e9 + now.tv_nsec as f64
}

fn run(code: Compiled, n: usize) -> f64 {
    let mut array = Array { length: LENGTH as i32, elements: std::array::from_fn(|i| (i * 7 % 11) as f64) };
    code(&mut array, n as i32)
}

fn main() {
    let flags = [("opt_level", "speed"), ("enable_verifier", "false")];
    let mut module = JITModule::new(JITBuilder::with_flags(&flags, default_libcall_names()).unwrap());
    let (mut context, mut builder_context) = (module.make_context(), FunctionBuilderContext::new());
    let mut compile = || -> Compiled {
        context.func.signature = signature(&module, &[I64, I32], F64);
        let function = module.declare_anonymous_function(&context.func.signature).unwrap();
        build(FunctionBuilder::new(&mut context.func, &mut builder_context), &module);
        module.define_function(function, &mut context).unwrap();
        module.clear_context(&mut context);
        module.finalize_definitions().unwrap();
        // SAFETY: the function has this signature, and the module never frees it.
        unsafe { std::mem::transmute(module.get_finalized_function(function)) }
    };
    let batches = (0..BATCHES).map(|_| {
        let start = cpu_nanoseconds();
        for _ in 0..COMPILATIONS {
            compile();
        }
        cpu_nanoseconds() - start
    });
    println!("compile {}", batches.fold(f64::INFINITY, f64::min) / f64::from(COMPILATIONS));
    let code = compile();
    println!("result {}\nresult-of-failure {}", run(code, LENGTH), run(code, LENGTH + 1));
}
