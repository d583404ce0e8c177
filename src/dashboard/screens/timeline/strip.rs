//! A whole run in one strip, by time, with the part in view marked beneath it.

use std::ops::Range;

use ratatui::{
    layout::Rect,
    style::Style,
    text::{Line, Span},
};

use super::{
    bars::{self, Scale},
    freezes::Freezes,
    header, place,
    sight::{Sight, faint, numbered_findings},
};
use crate::{
    analysis::words,
    dashboard::{
        profile::Profile,
        surface::{Surface, clipped},
        theme::{FAINT, STRONG},
    },
    timestep::{MILLISECOND, Nanos, SECOND},
    trace::Table,
};

/// Cells from one label of the time axis to the next, at least.
const LABEL_SPACING: Nanos = 14;
/// Intervals between labels that read well as minutes and hours, in seconds. Outside them, 1, 2 and 5 serve.
const CLOCK_INTERVALS: [Nanos; 15] =
    [15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200, 86_400, 172_800];

/// The strips' x axis, which two runs share.
#[derive(Debug, Clone)]
pub struct TimeAxis {
    freezes: Freezes,
    /// Without the freezes.
    duration: Nanos,
    width: u16,
}

impl TimeAxis {
    pub fn new(runs: &[&Profile], width: u16) -> Self {
        // Two runs must keep the same time in the same column.
        let freezes = if let [run] = runs { Freezes::of(run, width) } else { Freezes::default() };
        // A growing run gets room to grow into, so that its strip keeps still.
        let extent = |run: &&Profile| match freezes.strip_time(run.trace().frames.duration()) {
            duration if run.is_growing() => bars::round_up(duration.max(10 * SECOND)),
            duration => duration,
        };
        Self { duration: runs.iter().map(extent).max().unwrap_or(0).max(1), width, freezes }
    }

    fn time_at(&self, cell: u16) -> Nanos {
        self.freezes.trace_time((i128::from(self.duration) * i128::from(cell) / i128::from(self.width)) as Nanos)
    }

    fn cell_of(&self, time: Nanos) -> u16 {
        let time = self.freezes.strip_time(time);
        let cell = i128::from(time.max(1) - 1) * i128::from(self.width) / i128::from(self.duration);
        cell.min(i128::from(self.width - 1)) as u16
    }

    fn cells_of(&self, times: Range<Nanos>) -> Range<u16> {
        self.cell_of(times.start + 1)..self.cell_of(times.end) + 1
    }

    pub fn frames_in(&self, table: &Table, cell: u16) -> Range<usize> {
        frames_during(table, self.time_at(cell)..self.time_at(cell + 1))
    }

    fn label_interval(&self) -> Nanos {
        let least = (self.duration / Nanos::from(self.width) * LABEL_SPACING).max(MILLISECOND);
        let on_the_clock = CLOCK_INTERVALS.iter().map(|seconds| seconds * SECOND).find(|&interval| interval >= least);
        on_the_clock
            .filter(|_| least > 10 * SECOND)
            .unwrap_or_else(|| super::axis::round_interval(least as u64) as Nanos)
    }
}

/// The frames whose `dt` overlaps a stretch of time.
pub fn frames_during(table: &Table, times: Range<Nanos>) -> Range<usize> {
    table.started_by(times.start)..table.len().min(table.started_by(times.end - 1) + 1)
}

pub fn draw(surface: &mut Surface, sight: &Sight) {
    let axis = TimeAxis::new(&sight.runs, sight.layout.bars.width);
    let longest = |run: &Profile| -> Vec<usize> {
        (0..axis.width).map_while(|cell| run.longest_within(axis.frames_in(&run.trace().frames, cell))).collect()
    };
    let columns: Vec<Vec<usize>> = sight.runs.iter().map(|run| longest(run)).collect();
    let scales = sight
        .runs
        .iter()
        .zip(&columns)
        .map(|(run, frames)| Scale::covering(frames.iter().map(|&index| run.trace().frames.dt(index)), 0));
    let Some(scale) = scales.reduce(Scale::shared_with) else { return };

    for (number, (&run, frames)) in sight.runs.iter().zip(&columns).enumerate() {
        let chart = sight.layout.strips[number];
        draw_title(surface, sight, number, &axis);
        surface.text_before(chart.x - 1, chart.y, &scale.label(), FAINT);
        for (cell, &index) in (0..).zip(frames) {
            let is_stutter = run.has_stutter(axis.frames_in(&run.trace().frames, cell));
            let style = if is_stutter { surface.theme.alert() } else { surface.theme.frame_bar() };
            let bar = Rect { x: chart.x + cell, width: 1, ..chart };
            bars::draw(surface, bar, scale, &[(style.into(), run.trace().frames.dt(index))]);
        }
        draw_axis(surface, sight, run, &axis, Rect { y: chart.bottom(), height: 1, ..chart });
    }
}

fn draw_title(surface: &mut Surface, sight: &Sight, number: usize, axis: &TimeAxis) {
    let (frame, y) = (sight.layout.frame, sight.layout.strips[number].y - 1);
    if sight.runs.len() == 1 {
        let title = if sight.is_live { "latest frames" } else { "whole trace" };
        let title = format!("{title}{}", if axis.freezes.is_empty() { "" } else { ", freezes shortened" });
        let notes =
            ["the longest frame in each column; click to go there, drag to select", "the longest frame in each column"];
        return surface.rule(frame, y, title, notes.map(faint));
    }
    let run = sight.runs[number];
    let style = if std::ptr::eq(run, sight.profile) { STRONG.reversed() } else { Style::new() };
    let name = clipped(&words::printable(&run.trace().source.name), frame.width / 3);
    let title = Line::from(vec![Span::styled(format!(" {} ", run_letter(number)), style), format!(" {name}").into()]);
    let figures = header::figures(run, surface.theme);
    let notes = (0..=header::LEAST_RANK).rev().map(|rank| header::joined(&figures, rank));
    surface.rule(frame, y, title, notes);
}

pub fn run_letter(number: usize) -> char {
    if number == 0 { 'A' } else { 'B' }
}

fn draw_axis(surface: &mut Surface, sight: &Sight, run: &Profile, axis: &TimeAxis, row: Rect) {
    let (theme, table) = (surface.theme, &run.trace().frames);
    let marks = theme.marks();
    let mut underline = |times: Range<Nanos>, symbol: &str, style: Style| {
        axis.cells_of(times).for_each(|cell| surface.text(row.x + cell, row.y, symbol, style));
    };
    let is_active = std::ptr::eq(run, sight.profile);
    if !is_active || sight.viewport.frames().len() < table.len() {
        underline(sight.times(sight.viewport.frames()), marks.view, if is_active { Style::new() } else { FAINT });
    }
    if let Some(selection) = run.selection() {
        underline(table.time_of_first(selection.start)..table.time_of_first(selection.end), marks.selection, STRONG);
    }
    for (_, index, _) in numbered_findings(run) {
        surface.text(row.x + axis.cell_of(table.time(index)), row.y, marks.finding, theme.finding());
    }
    if is_active {
        surface.text(row.x + axis.cell_of(table.time(sight.cursor)), row.y, marks.cursor_in_view, STRONG);
    }

    let (start, interval) = (run.trace().first_time, axis.label_interval());
    let end = place::moment(start + axis.time_at(axis.width), interval / 10);
    surface.text_if_free(row, row.right().saturating_sub(end.len() as u16), &end, FAINT);
    let first = (start as u64).next_multiple_of(interval as u64) as Nanos;
    for time in (first..start + axis.duration).step_by(interval as usize) {
        let time = axis.freezes.trace_time(time - start);
        surface.text_if_free(row, row.x + axis.cell_of(time), &place::moment(start + time, interval), FAINT);
    }
}
