//! Rows with a bar or a digit in each column of a chart's time axis. A column of several frames shows the worst.

use ratatui::{layout::Rect, style::Style};

use crate::{
    analysis::millis,
    dashboard::{
        simulation::{FrameTime, Lane, Sample},
        surface::Surface,
        sweep::{Columns, Interval, ValueAxis},
        theme::{FAINT, Theme},
    },
    timestep::Nanos,
};

/// A full bar is this many ordinary frames, so that those have a level of their own and a long one stands out.
/// With a whole number they would end just where a level does, and flicker between two.
const FRAMES_IN_A_FULL_BAR: f64 = 3.6;
/// Nearly two ordinary frames: a refresh was missed.
const LONG_FRAME_RATIO: f64 = 1.75;

/// `frames_since` gives the frames from a time on.
pub fn frame_times<Frames: Iterator<Item = FrameTime>>(
    surface: &mut Surface,
    frames_since: impl FnOnce(Nanos) -> Frames,
    usual: Nanos,
    interval: Interval,
) -> [Rect; 2] {
    let columns = Columns::without_gap(surface.area, interval);
    let stretches = frames_since(columns.start()).map(|frame| (frame.time - frame.dt, frame.time, frame.dt));
    for (column, longest) in columns.peaks(stretches) {
        let ratio = longest.unwrap_or(0) as f64 / usual.max(1) as f64;
        let style = if ratio > LONG_FRAME_RATIO { surface.theme.alert() } else { FAINT };
        surface.bar(column, ratio / FRAMES_IN_A_FULL_BAR, style);
    }
    columns.areas()
}

/// Without the time that was lost before the figures were reset.
pub fn lag_of(lane: &Lane, sample: &Sample) -> Nanos {
    if sample.time > lane.baseline.wall { sample.lag - lane.baseline.dropped } else { 0 }
}

/// The axis is in milliseconds.
pub fn lag(surface: &mut Surface, lane: &Lane, style: Style, axis: ValueAxis, interval: Interval) -> [Rect; 2] {
    let columns = Columns::with_gap(surface.area, interval);
    let samples = lane.history.since(columns.start());
    let stretches = samples.clone().zip(samples.skip(1)).map(|(was, now)| (was.time, now.time, lag_of(lane, now)));
    for (column, lag) in columns.peaks(stretches) {
        let share = lag.map_or(0.0, |lag| ((millis(lag) - axis.low) / axis.span()).max(f64::MIN_POSITIVE));
        surface.bar(column, share, style);
    }
    columns.areas()
}

pub fn ticks(surface: &mut Surface, lane: &Lane, interval: Interval) -> [Rect; 2] {
    let columns = Columns::without_gap(surface.area, interval);
    let digits = lane.history.since(columns.start()).map(|sample| (sample.time, sample.time, Digit::of(sample)));
    for (column, digit) in columns.peaks(digits) {
        let (symbol, style) = digit.map_or((' ', FAINT), |digit| (digit.symbol(), digit.style(surface.theme)));
        surface.put(column.x, column.y, symbol, style);
    }
    columns.areas()
}

/// What a frame's ticks show as. The greatest is the one to show for several frames.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Digit {
    is_trigger: bool,
    /// None for a frame that the lane was too busy to take.
    ticks: Option<u64>,
}

impl Digit {
    pub fn of(sample: &Sample) -> Self {
        Self { is_trigger: sample.is_trigger(), ticks: sample.frame.map(|frame| frame.ticks) }
    }

    pub fn symbol(self) -> char {
        self.ticks.map_or('-', |ticks| char::from_digit(ticks.min(10) as u32, 10).unwrap_or('+'))
    }

    /// Under the raw staircase, a frame that ticked has the colour of its stair.
    pub fn style_under_stairs(self, theme: Theme) -> Style {
        match self.ticks {
            _ if self.is_trigger => self.style(theme),
            Some(0) | None => FAINT,
            Some(_) => theme.raw(),
        }
    }

    /// One tick is the ordinary case, so any other count stands out.
    fn style(self, theme: Theme) -> Style {
        match self.ticks {
            _ if self.is_trigger => theme.alert().bold(),
            Some(1) | None => FAINT,
            Some(_) => Style::new(),
        }
    }
}
