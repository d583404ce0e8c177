//! The frames of one process and swap chain.

use std::mem::replace;

use super::clock::ClockCheck;
use crate::{
    timestep::{Nanos, SECOND},
    trace::{Column, Event, Table, Unit, Vsync},
};

const COMPOSITOR: &str = "dwm.exe";
/// With fewer frames above it, a hitch could equal their sum by chance.
const FRAMES_FOR_A_TOTAL: usize = 20;
/// A spreadsheet shows a total rounded to about this share.
const TOTAL_ROUNDING: f64 = 1e-4;
/// A frame rate may be rounded to a whole number.
const RATE_ROUNDING: f64 = 0.01;
/// A sum, a count, a mean, a median and the two extremes.
const LONGEST_FOOTER: usize = 6;

#[derive(Debug, Default)]
pub struct Stream {
    /// The process, its id or run, and its swap chain; any may be empty.
    pub key: [String; 3],
    /// Where its frame times came from, if not from the same column as every other stream's.
    pub column: Option<String>,
    /// Those that have not been handed over yet.
    pub frames: Table,
    pub events: Vec<(usize, Event)>,
    pub lead_in: Option<Nanos>,
    pub clock: ClockCheck,
    /// How many presents asked to wait for a refresh, and how many did not.
    pub synced: usize,
    pub unsynced: usize,
    /// Whether each row adds cells to the frame before it.
    pub(super) is_amended: bool,
    /// The frame after the first empty line of a list, and the unit that the list is read in.
    first_apart: Option<(usize, Unit)>,
    /// How many frames the whole capture had before its first row, and after its latest.
    pub(super) began_at: usize,
    pub(super) latest_at: usize,
    pub(super) taken_frames: usize,
    pub(super) taken_time: Nanos,
    restarts: usize,
    first_restart: usize,
}

impl Stream {
    pub(super) fn new(key: [String; 3], began_at: usize) -> Self {
        Self { key, began_at, ..Self::default() }
    }

    /// Its frames so far, whether they have been handed over or not.
    pub(super) fn length(&self) -> usize {
        self.taken_frames + self.frames.len()
    }

    /// Records something that happened within the latest `dt`. That belongs to the frame before the latest.
    #[inline(always)]
    pub fn set_before(&mut self, column: Column, time: Option<Nanos>) {
        self.is_amended = true;
        if let (Some(index), Some(time)) = (self.frames.len().checked_sub(2), time) {
            self.frames.set_whole(column, index, time);
        }
    }

    /// Notes an empty line, below which a list may have a footer of bare numbers.
    pub fn set_apart(&mut self, unit: Unit) {
        let length = self.length();
        self.first_apart.get_or_insert((length, unit));
    }

    pub(super) fn begin_run(&mut self, settings: Vec<Event>) {
        let at = self.frames.len();
        if self.taken_frames + at > 0 {
            self.events.push((at, Event::Restart));
            self.restarts += 1;
            if self.restarts == 1 {
                self.first_restart = self.taken_frames + at;
            }
        }
        self.events.extend(settings.into_iter().map(|event| (at, event)));
    }

    pub(super) fn notice_of_runs(&self) -> Option<String> {
        let (runs, frame) = (self.restarts + 1, self.first_restart);
        (runs > 1).then(|| format!("it holds {runs} runs, which are read in turn; the second starts at frame {frame}"))
    }

    pub(super) fn is_compositor(&self) -> bool {
        self.key[0].eq_ignore_ascii_case(COMPOSITOR)
    }

    pub(super) fn vsync(&self) -> Option<Vsync> {
        (self.synced + self.unsynced > 0).then_some(if self.synced > self.unsynced { Vsync::On } else { Vsync::Off })
    }

    /// How many of the last rows are no frames, but a summary of the others. It holds their sum or, below an empty
    /// line, their rate or their number.
    pub(super) fn count_trailing_totals(&self) -> usize {
        let is_footer = |&rows: &usize| {
            let first = self.frames.len() - rows;
            let sum = (self.taken_time + self.frames.time_of_first(first)) as f64;
            let is_sum = |dt: Nanos| (dt as f64 - sum).abs() < sum * TOTAL_ROUNDING;
            let count = self.taken_frames + first;
            let is_rate_or_count = |dt: Nanos| {
                let Some((_, unit)) = self.first_apart.filter(|&(at, _)| at == count) else { return false };
                let figures = [count as f64 * SECOND as f64 / sum, count as f64];
                figures.iter().any(|figure| (dt as f64 / unit.nanos() / figure - 1.0).abs() < RATE_ROUNDING)
            };
            let mut last = self.frames.dts(first..self.frames.len());
            count >= FRAMES_FOR_A_TOTAL && last.any(|dt| is_sum(dt) || is_rate_or_count(dt))
        };
        (1..=LONGEST_FOOTER.min(self.frames.len())).find(is_footer).unwrap_or(0)
    }

    /// Hands over the frames and their events, but for the last few.
    pub(super) fn take_all_but(&mut self, hold_back: usize) -> (Table, Vec<(usize, Event)>) {
        let count = self.frames.len() - hold_back;
        let rest = self.frames.split_off(count);
        let frames = replace(&mut self.frames, rest);
        let later = self.events.split_off(self.events.partition_point(|(at, _)| *at < count));
        let events = replace(&mut self.events, later.into_iter().map(|(at, event)| (at - count, event)).collect());
        self.taken_frames += count;
        self.taken_time += frames.duration();
        (frames, events)
    }

    /// The process and its id, with the swap chain too unless it is the process's longest.
    pub(super) fn name_among(&self, all: &[Self]) -> String {
        let siblings = all.iter().rev().filter(|other| other.key[..2] == self.key[..2]);
        let is_longest = siblings.max_by_key(|other| other.length()).is_some_and(|longest| longest.key == self.key);
        self.key[..if is_longest { 2 } else { 3 }].join(" ").trim().to_owned()
    }
}
