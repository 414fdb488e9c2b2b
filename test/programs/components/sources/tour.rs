//! With the argument `serve`, an echo server for many clients at once. Else files, directories, streams and clocks.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::net::{TcpListener, TcpStream};
use std::os::fd::AsRawFd;
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

fn checksum(bytes: &[u8]) -> u32 {
    bytes.iter().fold(0u32, |sum, &byte| sum.wrapping_mul(31).wrapping_add(byte.into()))
}

fn report<T>(what: &str, result: io::Result<T>) {
    println!("{what}: {:?}", result.map(|_| ()).map_err(|error| error.kind()));
}

fn files(input: &[u8]) -> io::Result<()> {
    fs::create_dir_all("/data/a/b")?;
    fs::write("/data/a/b/copy", input)?;
    let mut file = OpenOptions::new().read(true).write(true).open("/data/a/b/copy")?;
    file.seek(SeekFrom::End(-4))?;
    file.write_all(b"overwritten")?;
    OpenOptions::new().append(true).open("/data/a/b/copy")?.write_all(b" and appended")?;
    let mut tail = String::new();
    file.seek(SeekFrom::Current(-11))?;
    file.read_to_string(&mut tail)?;
    println!("{tail}; {}", checksum(&fs::read("/data/a/b/copy")?));
    file.set_len(10)?;
    file.set_modified(UNIX_EPOCH + Duration::new(1_234_567_890, 42))?;
    file.sync_all()?;
    fs::hard_link("/data/a/b/copy", "/data/a/linked")?;
    fs::rename("/data/a/b/copy", "/data/a/möved")?;
    let status = fs::metadata("/data/a/linked")?;
    println!("{} bytes, {:?}", status.len(), status.modified()?.duration_since(UNIX_EPOCH));

    for i in 0..300 {
        File::create(format!("/data/a/b/{i:0>40}"))?;
    }
    let listed = fs::read_dir("/data/a/b")?.collect::<io::Result<Vec<_>>>()?;
    println!("{} entries", listed.len());
    for entry in listed {
        fs::remove_file(entry.path())?;
    }
    let mut entries = Vec::new();
    for entry in fs::read_dir("/data/a")? {
        let entry = entry?;
        entries.push((entry.file_name(), entry.file_type()?.is_dir()));
    }
    entries.sort();
    println!("{entries:?}");
    report("a missing file", File::open("/data/none"));
    report("a file that is there", File::create_new("/data/a/linked"));
    report("a full directory", fs::remove_dir("/data/a"));
    report("a file as a directory", fs::read_dir("/data/a/linked"));
    report("the way out", fs::read("/data/../shelf/book"));
    println!("{}; written: {}", fs::read_to_string("/shelf/book")?, fs::write("/shelf/book", "").is_ok());
    fs::remove_file("/data/a/linked")?;
    fs::remove_file("/data/a/möved")?;
    fs::remove_dir("/data/a/b")?;
    fs::remove_dir("/data/a")
}

fn tour() -> io::Result<()> {
    println!("{:?} {:?}", std::env::args().skip(1).collect::<Vec<_>>(), std::env::vars().collect::<Vec<_>>());
    let mut input = Vec::new();
    io::stdin().read_to_end(&mut input)?;
    files(&input)?;
    let start = Instant::now();
    std::thread::sleep(Duration::from_millis(30));
    let is_today = SystemTime::now() > UNIX_EPOCH + Duration::from_secs(1_700_000_000);
    println!("slept: {}, today: {is_today}", start.elapsed() >= Duration::from_millis(30));
    eprintln!("to standard error");
    io::stdout().write_all(&input)
}

#[repr(C)]
struct PollRequest {
    descriptor: i32,
    events: i16,
    returned_events: i16,
}

const POLLIN: i16 = 1;
const POLLOUT: i16 = 2;

extern "C" {
    fn poll(requests: *mut PollRequest, count: usize, milliseconds: i32) -> i32;
}

struct Client {
    stream: TcpStream,
    unsent: Vec<u8>,
}

impl Client {
    /// Gives how many bytes it has echoed, or `None` once the client is done.
    fn serve(&mut self) -> io::Result<Option<usize>> {
        if self.unsent.is_empty() {
            let mut buffer = [0; 65536];
            let count = self.stream.read(&mut buffer)?;
            self.unsent = buffer[..count].to_ascii_uppercase();
            return Ok((count > 0).then_some(0));
        }
        let count = self.stream.write(&self.unsent)?;
        self.unsent.drain(..count);
        Ok(Some(count))
    }
}

fn serve(client_count: usize) -> io::Result<()> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    eprintln!("{}", listener.local_addr()?.port());
    let mut clients = Vec::new();
    for _ in 0..client_count {
        let stream = listener.accept()?.0;
        stream.set_nonblocking(true)?;
        clients.push(Client { stream, unsent: Vec::new() });
    }
    let mut total = 0;
    while !clients.is_empty() {
        let mut requests: Vec<_> = clients
            .iter()
            .map(|client| PollRequest {
                descriptor: client.stream.as_raw_fd(),
                events: if client.unsent.is_empty() { POLLIN } else { POLLOUT },
                returned_events: 0,
            })
            .collect();
        assert!(unsafe { poll(requests.as_mut_ptr(), requests.len(), -1) } > 0);
        for i in (0..clients.len()).rev().filter(|&i| requests[i].returned_events != 0) {
            match clients[i].serve() {
                Ok(Some(count)) => total += count,
                Ok(None) => drop(clients.swap_remove(i)),
                Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                Err(error) => return Err(error),
            }
        }
    }
    println!("{total} bytes for {client_count} clients");
    Ok(())
}

fn main() -> io::Result<()> {
    match &std::env::args().collect::<Vec<_>>()[1..] {
        [mode, count] if mode == "serve" => serve(count.parse().expect("a number of clients")),
        _ => tour(),
    }
}
