// A pool of threads takes jobs from a queue. Each writes a file, renames it, reads it back and removes it.

use std::io::{Read, Seek, SeekFrom, Write};
use std::sync::{mpsc, Arc, Mutex};
use std::{env, fs, thread};

type Job = Box<dyn FnOnce() -> u64 + Send>;

fn round_trip(number: usize) -> u64 {
    let [draft, name] = ["draft", "txt"].map(|kind| format!("{}/{number}.{kind}", env::args().nth(3).unwrap()));
    let mut file = fs::File::create(&draft).unwrap();
    for part in 0..4 {
        let lines: String = (0..100).map(|line| format!("{}\n", number * line + part)).collect();
        file.write_all(lines.as_bytes()).unwrap();
    }
    drop(file);
    fs::rename(&draft, &name).unwrap();
    let mut file = fs::File::open(&name).unwrap();
    let mut text = String::new();
    file.read_to_string(&mut text).unwrap();
    assert_eq!(file.seek(SeekFrom::End(0)).unwrap(), text.len() as u64);
    drop(file);
    fs::remove_file(&name).unwrap();
    text.lines().map(|line| line.parse::<u64>().unwrap()).sum()
}

fn main() {
    let [threads, size] = [1, 2].map(|at| env::args().nth(at).unwrap().parse::<usize>().unwrap());
    let (queue, jobs) = mpsc::sync_channel::<Job>(64);
    let jobs = Arc::new(Mutex::new(jobs));
    let work = |jobs: Arc<Mutex<mpsc::Receiver<Job>>>| {
        let next = || jobs.lock().unwrap().recv().ok();
        std::iter::from_fn(next).map(|job| job()).sum::<u64>()
    };
    let pool: Vec<_> = (0..threads).map(|_| jobs.clone()).map(|jobs| thread::spawn(move || work(jobs))).collect();
    for number in 0..100 * size {
        queue.send(Box::new(move || round_trip(number))).unwrap();
    }
    drop(queue);
    let sum: u64 = pool.into_iter().map(|worker| worker.join().unwrap()).sum();
    println!("sum {sum}, {} files left", fs::read_dir(env::args().nth(3).unwrap()).unwrap().count());
}
