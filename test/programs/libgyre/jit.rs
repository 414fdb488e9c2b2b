// Compiles a loop that calls Rust, until a guard fails and the deoptimizer gives the result.

use std::ffi::{c_char, c_void};
use std::{mem, ptr};

type Handle = *mut c_void;

#[repr(C)]
struct Options {
    deoptimize: unsafe extern "C" fn(Handle, &Exit, &mut i64) -> u32,
    data: Handle,
    memory_bytes: usize,
    stack_bytes: usize,
    flags: u64,
}

#[repr(C)]
struct Exit {
    code: Handle,
    cause: u32,
    reason: u32,
    frame_count: usize,
    frames: *const *const Frame,
}

/// Only its first fields.
#[repr(C)]
struct Frame {
    function: Handle,
    point: u64,
    local_count: usize,
    stack_count: usize,
    locals: *const i64,
}

const I64: u32 = 2;

#[link(name = "gyre", kind = "static")]
extern "C" {
    fn gyre_jit_new(options: &Options, jit: &mut Handle) -> u32;
    fn gyre_jit_free(jit: Handle);
    fn gyre_jit_declare(jit: Handle, name: *const c_char, parameters: *const c_char, results: *const c_char) -> Handle;
    fn gyre_jit_compile(tree: Handle, root: Handle) -> Handle;
    fn gyre_jit_pointer(function: Handle, takes_context: bool) -> Handle;
    fn gyre_t_new(function: Handle) -> Handle;
    fn gyre_t_i32(tree: Handle, value: i32) -> Handle;
    fn gyre_t_i64(tree: Handle, value: i64) -> Handle;
    fn gyre_t_get(tree: Handle, local: u32) -> Handle;
    fn gyre_t_set(local: u32, value: Handle) -> Handle;
    fn gyre_t_less(left: Handle, right: Handle) -> Handle;
    fn gyre_t_guard(condition: Handle, reason: u32) -> Handle;
    fn gyre_t_checkpoint(point: u32, body: Handle) -> Handle;
    fn gyre_t_call_c(result: u32, address: Handle, count: usize, values: &Handle) -> Handle;
    fn gyre_t_for(condition: Handle, step: Handle, body: Handle) -> Handle;
}

extern "C" fn triple(value: i64) -> i64 {
    print!("{value} ");
    3 * value
}

unsafe extern "C" fn deoptimize(_data: Handle, exit: &Exit, result: &mut i64) -> u32 {
    *result = -*(**exit.frames).locals;
    0
}

fn main() {
    let options = Options { deoptimize, data: ptr::null_mut(), memory_bytes: 0, stack_bytes: 0, flags: 0 };
    let mut jit = ptr::null_mut();
    unsafe {
        assert_eq!(gyre_jit_new(&options, &mut jit), 0);
        let function = gyre_jit_declare(jit, c"grow".as_ptr(), c"l".as_ptr(), c"l".as_ptr());
        let tree = gyre_t_new(function);
        let value = gyre_t_get(tree, 0);
        let guard = gyre_t_checkpoint(0, gyre_t_guard(gyre_t_less(value, gyre_t_i64(tree, 50)), 0));
        let step = gyre_t_set(0, gyre_t_call_c(I64, gyre_t_i64(tree, triple as *const () as i64), 1, &value));
        assert!(!gyre_jit_compile(tree, gyre_t_for(gyre_t_i32(tree, 1), step, guard)).is_null());
        let grow: extern "C" fn(i64) -> i64 = mem::transmute(gyre_jit_pointer(function, false));
        print!("{}", grow(1));
        gyre_jit_free(jit);
    }
}
