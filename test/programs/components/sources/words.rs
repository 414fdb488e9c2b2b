//! The user of words.wit: counts the words of its input, with a counter for each of two lengths.

#[repr(C)]
struct List<T>(*const T, usize);

#[repr(C)]
struct Entry(List<u8>, u32);

#[link(wasm_import_module = "gyre:words/counting")]
extern "C" {
    #[link_name = "[constructor]counter"]
    fn create_counter(shortest: u32) -> u32;
    #[link_name = "[method]counter.add"]
    fn add(counter: u32, text: *const u8, length: usize);
    #[link_name = "[method]counter.most-common"]
    fn most_common(counter: u32, count: u32, result: *mut List<Entry>);
    #[link_name = "[resource-drop]counter"]
    fn drop_counter(counter: u32);
}

fn main() {
    let counters = [1, 6].map(|shortest| unsafe { create_counter(shortest) });
    for line in std::io::stdin().lines().map(Result::unwrap) {
        for counter in counters {
            unsafe { add(counter, line.as_ptr(), line.len()) };
        }
    }
    for counter in counters {
        let mut entries = List(std::ptr::null(), 0);
        unsafe {
            most_common(counter, 4, &mut entries);
            for Entry(word, count) in std::slice::from_raw_parts(entries.0, entries.1) {
                println!("{count} {}", String::from_utf8_lossy(std::slice::from_raw_parts(word.0, word.1)));
            }
            drop_counter(counter);
        }
    }
}
