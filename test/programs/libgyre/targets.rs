// Prints the targets that libgyre knows.

use std::ffi::c_void;
use std::{ptr, slice, str};

#[repr(C)]
struct List<T> {
    ptr: *mut T,
    len: usize,
}

#[link(name = "gyre", kind = "static")]
extern "C" {
    fn gyre_instance_create(store: *mut c_void, imports: *const c_void, wasi: *const c_void, out: *mut *mut c_void) -> u32;
    fn gyre_instance_destroy(instance: *mut c_void) -> u32;
    fn gyre_hosts_targets(instance: *mut c_void, out: *mut List<List<u8>>) -> u32;
    fn gyre_list_string_free(instance: *mut c_void, list: *mut List<List<u8>>);
}

fn main() {
    let mut gyre = ptr::null_mut();
    let mut targets = List { ptr: ptr::null_mut(), len: 0 };
    unsafe {
        assert_eq!(gyre_instance_create(ptr::null_mut(), ptr::null(), ptr::null(), &mut gyre), 0);
        assert_eq!(gyre_hosts_targets(gyre, &mut targets), 0);
        for name in slice::from_raw_parts(targets.ptr, targets.len) {
            println!("{}", str::from_utf8(slice::from_raw_parts(name.ptr, name.len)).unwrap());
        }
        gyre_list_string_free(gyre, &mut targets);
        assert_eq!(gyre_instance_destroy(gyre), 0);
    }
}
