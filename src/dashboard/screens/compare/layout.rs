//! Where the compare view's panels go.

use std::ops::Range;

use ratatui::layout::{
    Constraint::{Fill, Length},
    Layout, Rect,
};

use crate::dashboard::{
    panels::{axes::GUTTER, histograms},
    scenarios::LaneChart,
};

/// A title, and two rows for the ticks and the chart.
const LEAST_BAND: u16 = 3;
/// A curve of position needs four rows to show its shape.
const FULL_POSITION_BAND: u16 = 6;
/// The top border, the frame times and the bottom border.
const ROWS_WITHOUT_BANDS: u16 = 3;

/// What a screen keeps when it is too short for both.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Priority {
    /// Every lane but the focused one is folded into a row of lag.
    #[default]
    Histograms,
    WholeLanes,
}

pub struct Areas {
    pub status: Rect,
    pub verdict: Rect,
    pub table: Rect,
    pub frame: Rect,
    pub frame_time: Rect,
    /// For the lanes that fit, which are those around the focus.
    pub bands: Vec<Band>,
    pub shown: Range<usize>,
    pub histograms: Rect,
}

pub struct Band {
    /// Empty if the lane is folded.
    pub title: Rect,
    /// Empty if the chart needs the room.
    pub ticks: Rect,
    pub chart: Rect,
}

impl Areas {
    pub fn new(area: Rect, lanes: usize, focus: usize, chart: LaneChart, priority: Priority) -> Self {
        let count = lanes as u16;
        let [status, verdict, table, rest] =
            Layout::vertical([Length(2), Length(1), Length(count + 1), Fill(1)]).areas(area);
        let whole = Stack::whole(rest.height, count, focus, chart);
        let may_fold = whole.height() == rest.height && chart == LaneChart::Lag && priority == Priority::Histograms;
        let stack = Stack::folded(rest.height, count, focus).filter(|_| may_fold).unwrap_or(whole);

        let frame = Rect { height: stack.height(), ..rest };
        let plot = |y, height| Rect::new(frame.x + 1 + GUTTER, y, frame.width - 2 - GUTTER, height);
        let frame_time = plot(frame.y + 1, stack.frame_time_rows);
        let mut y = frame_time.bottom();
        let band = |&height: &u16| {
            let title = Rect { y, height: u16::from(height >= LEAST_BAND), ..frame };
            let least_with_ticks = if chart == LaneChart::Lag { LEAST_BAND } else { FULL_POSITION_BAND };
            let tick_rows = u16::from(height >= least_with_ticks);
            let chart = plot(title.bottom(), height - title.height - tick_rows);
            y += height;
            Band { title, chart, ticks: plot(chart.bottom(), tick_rows) }
        };
        Self {
            status,
            verdict,
            table,
            frame,
            frame_time,
            bands: stack.band_rows.iter().map(band).collect(),
            shown: stack.first_lane..stack.first_lane + stack.band_rows.len(),
            histograms: Rect { y: frame.bottom(), height: rest.height - frame.height, ..rest },
        }
    }
}

/// The rows within the frame. What it leaves of its room is for the histograms.
struct Stack {
    frame_time_rows: u16,
    band_rows: Vec<u16>,
    first_lane: usize,
}

impl Stack {
    /// Bands of one height. The histograms get room only if every lane has what it needs.
    fn whole(room: u16, count: u16, focus: usize, chart: LaneChart) -> Self {
        let wanted_band = if chart == LaneChart::Position { FULL_POSITION_BAND } else { LEAST_BAND };
        let spare = room.saturating_sub(ROWS_WITHOUT_BANDS + count * wanted_band);
        let histogram_height = match spare {
            ..histograms::LEAST_HEIGHT => 0,
            _ => (spare / 2).clamp(histograms::LEAST_HEIGHT, 12),
        };

        let rows = room - histogram_height - ROWS_WITHOUT_BANDS;
        let shown = count.min(rows / LEAST_BAND);
        // What the bands cannot share out equally goes to the frame times, and then to the histograms.
        let left_over = rows % shown;
        let extra = if histogram_height == 0 { left_over } else { left_over.min(2) };
        Self {
            frame_time_rows: 1 + extra,
            band_rows: vec![rows / shown; shown.into()],
            first_lane: (focus + 1).saturating_sub(shown.into()),
        }
    }

    /// A band for the focused lane and a row for each other, if that leaves room for the histograms.
    fn folded(room: u16, count: u16, focus: usize) -> Option<Self> {
        let band_rows = (0..count.into()).map(|lane: usize| if lane == focus { LEAST_BAND } else { 1 }).collect();
        let stack = Self { frame_time_rows: 1, band_rows, first_lane: 0 };
        (stack.height() + histograms::SQUEEZED_HEIGHT <= room).then_some(stack)
    }

    fn height(&self) -> u16 {
        ROWS_WITHOUT_BANDS + (self.frame_time_rows - 1) + self.band_rows.iter().sum::<u16>()
    }
}
