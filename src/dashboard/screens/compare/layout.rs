//! Where the compare view's panels go. The lanes come first: the histograms show only if there is room for both.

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
    pub title: Rect,
    /// Empty if the chart needs the room.
    pub ticks: Rect,
    pub chart: Rect,
}

impl Areas {
    pub fn new(area: Rect, lanes: usize, focus: usize, chart: LaneChart) -> Self {
        let count = lanes as u16;
        let [status, verdict, table, rest] =
            Layout::vertical([Length(2), Length(1), Length(count + 1), Fill(1)]).areas(area);
        let wanted_band = if chart == LaneChart::Position { FULL_POSITION_BAND } else { LEAST_BAND };
        let spare = rest.height.saturating_sub(ROWS_WITHOUT_BANDS + count * wanted_band);
        let histogram_height = match spare {
            ..histograms::LEAST_HEIGHT => 0,
            _ => (spare / 2).clamp(histograms::LEAST_HEIGHT, 12),
        };

        let rows = rest.height - histogram_height - ROWS_WITHOUT_BANDS;
        let shown = count.min(rows / LEAST_BAND);
        let band_height = rows / shown;
        // What the bands cannot share out equally goes to the frame times, and then to the histograms.
        let left_over = rows % shown;
        let extra = if histogram_height == 0 { left_over } else { left_over.min(2) };
        let frame = Rect { height: ROWS_WITHOUT_BANDS + extra + shown * band_height, ..rest };
        let plot = |y, height| Rect::new(frame.x + 1 + GUTTER, y, frame.width - 2 - GUTTER, height);
        let frame_time = plot(frame.y + 1, 1 + extra);
        let tick_rows = u16::from(chart == LaneChart::Lag || band_height >= FULL_POSITION_BAND);
        let band = |slot: u16| {
            let title = Rect { y: frame_time.bottom() + slot * band_height, height: 1, ..frame };
            let chart = plot(title.bottom(), band_height - 1 - tick_rows);
            Band { title, chart, ticks: plot(chart.bottom(), tick_rows) }
        };
        let first = (focus + 1).saturating_sub(shown.into());
        Self {
            status,
            verdict,
            table,
            frame,
            frame_time,
            bands: (0..shown).map(band).collect(),
            shown: first..first + usize::from(shown),
            histograms: Rect { y: frame.bottom(), height: rest.height - frame.height, ..rest },
        }
    }
}
