//! Reads and scans blocks of input on several cores, and hands them to the reader in order.

use std::{
    fs::File,
    io::{self, Read},
    mem::DropGuard,
    sync::{
        Condvar, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicUsize, Ordering},
    },
    thread,
};

use positioned_io::ReadAt;

use super::{reader::Reader, table::Sheet};
use crate::trace::Error;

/// Small enough to stay in a core's cache from the read until its frames are stored.
pub const BLOCK: usize = 256 << 10;
/// An allocation starts 16 bytes into a page. On AMD's Zen 3, the system copies a file to there three times as slowly.
const ALIGNMENT: usize = 64;
/// Frames are stored by one thread at a time, which is about a third of the work, so more threads would only queue.
const MAX_THREADS: usize = 4;
/// A turn usually comes within this many yields. Waking from a sleep takes as long as a block does.
const YIELDS_BEFORE_SLEEP: usize = 200;

/// The rest of an input, in blocks that are numbered from 0.
pub trait Blocks: Sync {
    /// Reads a block that no other thread has, and gives its number and its length. Only the last is short.
    fn read_next(&self, buffer: &mut [u8]) -> (usize, io::Result<usize>);
}

/// A pipe, or text that is being converted: threads take turns to read it.
pub struct Sequential<R>(Mutex<(R, usize)>);

impl<R> Sequential<R> {
    pub fn new(input: R) -> Self {
        Self(Mutex::new((input, 0)))
    }
}

impl<R: Read + Send> Blocks for Sequential<R> {
    fn read_next(&self, buffer: &mut [u8]) -> (usize, io::Result<usize>) {
        let (input, count) = &mut *lock(&self.0);
        *count += 1;
        (*count - 1, fill(input, buffer))
    }
}

/// A regular file, of which each thread reads its own blocks.
pub struct Positioned<'a> {
    file: &'a File,
    start: usize,
    count: AtomicUsize,
    progress: &'a (dyn Fn(usize) + Sync),
}

impl<'a> Positioned<'a> {
    pub fn new(file: &'a File, start: usize, progress: &'a (dyn Fn(usize) + Sync)) -> Self {
        Self { file, start, count: AtomicUsize::new(0), progress }
    }
}

impl Blocks for Positioned<'_> {
    fn read_next(&self, buffer: &mut [u8]) -> (usize, io::Result<usize>) {
        let number = self.count.fetch_add(1, Ordering::Relaxed);
        let offset = self.start as u64 + number as u64 * BLOCK as u64;
        let input = positioned_io::Cursor::new_pos(self.file as &dyn ReadAt, offset);
        (number, fill(&mut Counted { input, progress: self.progress }, buffer))
    }
}

/// Tells `progress` of each read.
pub struct Counted<'a, R> {
    pub input: R,
    pub progress: &'a (dyn Fn(usize) + Sync),
}

impl<R: Read> Read for Counted<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.input.read(buffer).inspect(|&count| (self.progress)(count))
    }
}

pub fn read_first(input: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut text = vec![0; BLOCK];
    let length = fill(input, &mut text)?;
    text.truncate(length);
    Ok(text)
}

/// Reads until the buffer is full or the input ends.
fn fill(input: &mut impl Read, buffer: &mut [u8]) -> io::Result<usize> {
    let mut filled = 0;
    while filled < buffer.len() {
        match input.read(&mut buffer[filled..]) {
            Ok(0) => break,
            Ok(count) => filled += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(filled)
}

/// The reader, and whose turn it is to feed it.
struct Queue<'a> {
    reader: &'a mut Reader,
    next_block: usize,
    outcome: Option<Result<(), Error>>,
}

pub fn feed_in_order(blocks: &impl Blocks, reader: &mut Reader) -> Result<(), Error> {
    let queue = Mutex::new(Queue { reader, next_block: 0, outcome: None });
    let turn_passed = Condvar::new();
    let threads = thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS);
    thread::scope(|scope| {
        for _ in 1..threads {
            scope.spawn(|| work(blocks, &queue, &turn_passed));
        }
        work(blocks, &queue, &turn_passed);
    });
    lock(&queue).outcome.take().unwrap_or(Ok(()))
}

fn work(blocks: &impl Blocks, queue: &Mutex<Queue>, turn_passed: &Condvar) {
    // Even a panic must wake the others, or they would wait for ever.
    let _wake_others = DropGuard::new(turn_passed, Condvar::notify_all);
    let mut memory = vec![0; BLOCK + ALIGNMENT];
    let start = memory.as_ptr().align_offset(ALIGNMENT);
    let buffer = &mut memory[start..][..BLOCK];
    let mut sheet = Sheet::default();
    let mut scanner = lock(queue).reader.scanner().cloned();
    loop {
        let (number, length) = blocks.read_next(buffer);
        let text = &buffer[..*length.as_ref().unwrap_or(&0)];
        // Up to its first line end, a block finishes a row of the block before.
        let line_end = scanner.as_ref().and_then(|scanner| memchr::memchr(scanner.line_end(), text));
        let (row_end, rows) = text.split_at(line_end.map_or(text.len(), |at| at + 1));
        if let Some(scanner) = &scanner {
            scanner.scan(rows, false, &mut sheet);
        }

        let is_waiting = |queue: &mut Queue| queue.outcome.is_none() && queue.next_block != number;
        for _ in 0..YIELDS_BEFORE_SLEEP {
            if queue.try_lock().is_ok_and(|mut queue| !is_waiting(&mut queue)) {
                break;
            }
            thread::yield_now();
        }
        let Ok(mut queue) = turn_passed.wait_while(lock(queue), is_waiting) else { return };
        if queue.outcome.is_some() {
            return;
        }
        let fed = length.map_err(Error::from).and_then(|_| queue.reader.feed(row_end));
        let is_current = queue.reader.scanner() == scanner.as_ref();
        let fed = fed.and_then(|()| queue.reader.feed_scanned(rows, is_current.then_some(&sheet)));
        if fed.is_err() || text.len() < BLOCK {
            queue.outcome = Some(fed);
            return;
        }
        if !is_current {
            scanner = queue.reader.scanner().cloned();
        }
        queue.next_block += 1;
        drop(queue);
        turn_passed.notify_all();
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
