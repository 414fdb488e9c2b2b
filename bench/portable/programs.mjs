// The portable programs: what each is made of. Its driver is the file of its name in drivers/.

/**
 * @typedef {object} Recipe
 * @property {"c" | "cpp" | "rs"} language The extension of the driver. Cargo.toml says the rest of a program in Rust.
 * @property {boolean} [isHeldAside]
 * @property {string} [crate] The one that carries the library.
 * @property {string} [folder] The library's, within the crate. The next two are relative to it.
 * @property {RegExp} [files] Matches the paths of those to compile.
 * @property {string[]} [includes]
 * @property {string[]} [defines] The same for both builds. Many switch off assembly and intrinsics.
 * @property {string[]} [removals] Macros of the compiler's to undefine.
 */

/** @type {Record<string, Recipe>} */
export const RECIPES = {
  lua: {
    language: "c",
    crate: "lua-src",
    folder: "lua-5.4.9",
    files: /^(?!linit|liolib|loslib|loadlib|ldblib)\w+\.c$/,
    // WASI has no `longjmp`, so an error ends the program. Nothing is random.
    defines: [
      "LUAI_THROW(L,c)=abort()",
      "LUAI_TRY(L,c,a)={a}",
      "luai_jmpbuf=int",
      "luai_makeseed(L)=0",
      "l_randomizePivot()=0",
    ],
  },
  sqlite: {
    language: "c",
    crate: "libsqlite3-sys",
    folder: "sqlite3",
    files: /^sqlite3\.c$/,
    defines: [
      "SQLITE_OS_OTHER",
      "SQLITE_THREADSAFE=0",
      "SQLITE_TEMP_STORE=3",
      "SQLITE_OMIT_LOAD_EXTENSION",
      "SQLITE_OMIT_WAL",
      "SQLITE_DISABLE_INTRINSIC",
    ],
  },
  zlib: { language: "c", crate: "libz-sys", folder: "src/zlib", files: /^(?!gz|infback)\w+\.c$/ },
  bzip2: {
    language: "c",
    crate: "bzip2-sys",
    folder: "bzip2-1.0.8",
    files: /^(blocksort|bzlib|compress|crctable|decompress|huffman|randtable)\.c$/,
    defines: ["BZ_NO_STDIO"],
  },
  zstd: {
    language: "c",
    crate: "zstd-sys",
    folder: "zstd/lib",
    files: /^(common|compress|decompress)\/\w+\.c$/,
    defines: ["ZSTD_DISABLE_ASM", "ZSTD_NO_INTRINSICS", "DYNAMIC_BMI2=0", "ZSTD_TRACE=0"],
  },
  secp256k1: {
    language: "c",
    crate: "secp256k1-sys",
    folder: "depend/secp256k1",
    files: /^src\/(secp256k1|precomputed_\w+)\.c$/,
    includes: ["include"],
    defines: ["USE_FORCE_WIDEMUL_INT128", "USE_EXTERNAL_DEFAULT_CALLBACKS"],
  },
  meshoptimizer: {
    language: "cpp",
    crate: "meshopt",
    folder: "vendor/src",
    files: /^(allocator|indexcodec|overdrawoptimizer|simplifier|vcacheoptimizer|vertexcodec|vfetchoptimizer)\.cpp$/,
    defines: ["MESHOPTIMIZER_NO_SIMD"],
  },
  hashes: { language: "rs" },
  curve25519: { language: "rs" },
  fft: { language: "rs" },
  toml: { language: "rs" },
  quickjs: {
    language: "c",
    isHeldAside: true,
    crate: "rquickjs-sys",
    folder: "quickjs",
    files: /^(quickjs|dtoa|libregexp|libunicode)\.c$/,
    defines: ["_GNU_SOURCE"],
  },
  webp: {
    language: "c",
    isHeldAside: true,
    crate: "libwebp-sys",
    folder: "vendor",
    files: /^(sharpyuv|src\/(dec|dsp|enc|utils))\/(?!\w+_(sse|avx|neon|mips|msa))\w+\.c$/,
    // It has no switch for its intrinsics but these.
    removals: ["__SSE2__", "__SSE4_1__", "__AVX2__"],
  },
  brotli: { language: "rs", isHeldAside: true },
};
