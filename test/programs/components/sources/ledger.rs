//! ledger.wit in Rust, with its side of the canonical ABI written out.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::{fs, mem, ptr, slice, str};

/// A list or a string, which owns its elements.
#[repr(C)]
struct List<T>(*mut T, usize);
type Text = List<u8>;

impl<T> From<Vec<T>> for List<T> {
    fn from(items: Vec<T>) -> Self {
        let length = items.len();
        List(Box::into_raw(items.into_boxed_slice()).cast(), length)
    }
}

impl<T> Deref for List<T> {
    type Target = [T];
    fn deref(&self) -> &[T] {
        unsafe { slice::from_raw_parts(self.0, self.1) }
    }
}

impl<T> Drop for List<T> {
    fn drop(&mut self) {
        drop(unsafe { Box::from_raw(ptr::slice_from_raw_parts_mut(self.0, self.1)) });
    }
}

fn text(string: &str) -> Text {
    string.as_bytes().to_vec().into()
}

#[repr(C)]
struct Entry(Text, i64, List<Text>);
#[repr(C)]
struct Balance(Text, i64);
#[repr(C, u8)]
enum Posted {
    Ok(u32),
    Err(Text),
}
#[repr(C, u8)]
enum Loaded {
    None,
    Some(List<Entry>),
}

#[link(wasm_import_module = "gyre:ledger/journal")]
extern "C" {
    #[link_name = "[constructor]page"]
    fn create_page(title: *const u8, length: usize) -> u32;
    #[link_name = "[method]page.write"]
    fn write_page(page: u32, line: *const u8, length: usize);
    #[link_name = "[resource-drop]page"]
    fn drop_page(page: u32);
    #[link_name = "usual-tags"]
    fn usual_tags(account: *const u8, length: usize, tags: *mut List<Text>);
}

#[link(wasm_import_module = "[export]gyre:ledger/books")]
extern "C" {
    #[link_name = "[resource-new]book"]
    fn new_book(book: *mut Book) -> u32;
}

#[repr(transparent)]
struct Page(u32);

impl Page {
    fn write(&self, line: String) {
        unsafe { write_page(self.0, line.as_ptr(), line.len()) }
    }
}

impl Drop for Page {
    fn drop(&mut self) {
        unsafe { drop_page(self.0) }
    }
}

struct Book {
    log: Page,
    entries: Vec<Entry>,
}

impl Book {
    fn sums(&self, tag: Option<&[u8]>) -> BTreeMap<&str, i64> {
        let mut sums = BTreeMap::new();
        for Entry(account, cents, tags) in &self.entries {
            if tag.map_or(true, |tag| tags.iter().any(|each| **each == *tag)) {
                *sums.entry(str::from_utf8(account).unwrap()).or_default() += cents;
            }
        }
        sums
    }

    fn report(&self, to: &Page) {
        self.sums(None).iter().for_each(|(account, cents)| to.write(format!("{account} {cents}")));
    }
}

#[export_name = "gyre:ledger/books#[constructor]book"]
extern "C" fn create(log: Page) -> u32 {
    unsafe { new_book(Box::into_raw(Box::new(Book { log, entries: Vec::new() }))) }
}

#[export_name = "gyre:ledger/books#[dtor]book"]
extern "C" fn destroy(_: Box<Book>) {}

#[export_name = "gyre:ledger/books#[method]book.post"]
unsafe extern "C" fn post(book: &mut Book, start: *mut Entry, count: usize) -> Box<Posted> {
    let entries = Vec::from_raw_parts(start, count, count);
    let total: i64 = entries.iter().map(|entry| entry.1).sum();
    if total != 0 {
        return Box::new(Posted::Err(text(&format!("off by {total}"))));
    }
    for mut entry in entries {
        if entry.2.is_empty() {
            usual_tags(entry.0.as_ptr(), entry.0.len(), &mut entry.2);
        }
        book.entries.push(entry);
    }
    book.log.write(format!("posted {count}"));
    Box::new(Posted::Ok(book.entries.len() as u32))
}

#[export_name = "cabi_post_gyre:ledger/books#[method]book.post"]
extern "C" fn after_post(_: Box<Posted>) {}

#[export_name = "gyre:ledger/books#[method]book.balances"]
extern "C" fn balances(book: &Book, has_tag: bool, start: *mut u8, length: usize) -> Box<List<Balance>> {
    let tag = has_tag.then(|| List(start, length));
    let sums = book.sums(tag.as_deref());
    Box::new(sums.into_iter().map(|(account, cents)| Balance(text(account), cents)).collect::<Vec<_>>().into())
}

#[export_name = "cabi_post_gyre:ledger/books#[method]book.balances"]
extern "C" fn after_balances(_: Box<List<Balance>>) {}

#[export_name = "gyre:ledger/books#[method]book.report"]
extern "C" fn report(book: &Book, to: Page) {
    book.report(&to);
}

#[export_name = "gyre:ledger/books#[method]book.summary"]
extern "C" fn summary(book: &Book) -> Page {
    let page = Page(unsafe { create_page("summary".as_ptr(), 7) });
    book.report(&page);
    page
}

#[export_name = "gyre:ledger/books#[method]book.restart"]
extern "C" fn restart(book: &mut Book, log: Page) -> Page {
    book.entries.clear();
    mem::replace(&mut book.log, log)
}

fn parse(line: &str) -> Entry {
    let words: Vec<_> = line.split_whitespace().collect();
    Entry(text(words[0]), words[1].parse().unwrap(), words[2..].iter().map(|tag| text(tag)).collect::<Vec<_>>().into())
}

#[export_name = "gyre:ledger/books#load"]
extern "C" fn load(start: *mut u8, length: usize) -> Box<Loaded> {
    Box::new(match fs::read_to_string(str::from_utf8(&List(start, length)).unwrap()) {
        Ok(content) => Loaded::Some(content.lines().map(parse).collect::<Vec<_>>().into()),
        Err(_) => Loaded::None,
    })
}

#[export_name = "cabi_post_gyre:ledger/books#load"]
extern "C" fn after_load(_: Box<Loaded>) {}
