//! Where each part of the timeline goes. Rows are handed out in order of worth, so any height gets the best that fits.

use ratatui::layout::Rect;

use self::Fit::{AnyOfIt, Whole};

/// The histograms are not legible in less.
const HISTOGRAM_ROWS: u16 = 7;
/// For the longest frames, beside the findings.
const LIST_ROWS: u16 = 4;

/// What there is to show.
#[derive(Debug, Clone, Copy)]
pub struct Contents {
    pub runs: u16,
    pub lanes: u16,
    pub longest_label: u16,
    pub has_selection: bool,
}

/// The rows of each part. Zero leaves it out.
#[derive(Debug, Clone, Copy, Default)]
struct Rows {
    strip: u16,
    bars: u16,
    lanes: u16,
    /// Each of the delay and the error chart.
    figure: u16,
    readout: u16,
    lists: u16,
    histograms: u16,
}

type Part = fn(&mut Rows) -> &mut u16;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Fit {
    Whole,
    AnyOfIt,
}

impl Rows {
    /// Charts of one row have their names beside them, and higher ones a rule above.
    fn figure_rule(self) -> u16 {
        u16::from(self.figure > 1)
    }

    fn total(self, runs: u16) -> u16 {
        let ruled = |rows: u16| rows + u16::from(rows > 0);
        let (header, marker_row, axis, bottom_border) = (1, 1, 1, 1);
        let strips = runs * (ruled(self.strip) + axis);
        let charts = ruled(self.bars) + marker_row + ruled(self.lanes) + axis;
        let figures = 2 * (self.figure + self.figure_rule());
        header + strips + charts + figures + ruled(self.readout) + ruled(self.lists) + bottom_border + self.histograms
    }

    fn fitting(height: u16, contents: Contents) -> Option<Self> {
        let Contents { runs, lanes, has_selection, .. } = contents;
        let mut rows = Self { strip: 1, bars: 2, lanes: 1, readout: 2, ..Self::default() };
        if rows.total(runs) > height {
            return None;
        }
        // Each wish is for a part to have some rows. It is granted as far as it fits, unless a part of it is no use.
        let wishes: [(Part, u16, Fit); 19] = [
            (|rows| &mut rows.histograms, if has_selection { HISTOGRAM_ROWS } else { 0 }, Whole),
            (|rows| &mut rows.lanes, lanes.min(4), AnyOfIt),
            (|rows| &mut rows.bars, 3, AnyOfIt),
            (|rows| &mut rows.strip, 2, AnyOfIt),
            (|rows| &mut rows.bars, 5, AnyOfIt),
            (|rows| &mut rows.lanes, lanes, AnyOfIt),
            (|rows| &mut rows.figure, 1, AnyOfIt),
            (|rows| &mut rows.readout, 3, AnyOfIt),
            (|rows| &mut rows.bars, if runs > 1 { 11 } else { 8 }, AnyOfIt),
            (|rows| &mut rows.readout, 2 + lanes.min(4), AnyOfIt),
            (|rows| &mut rows.strip, 3, AnyOfIt),
            (|rows| &mut rows.figure, 2, AnyOfIt),
            (|rows| &mut rows.lists, LIST_ROWS, Whole),
            (|rows| &mut rows.readout, 2 + lanes, AnyOfIt),
            (|rows| &mut rows.bars, if runs > 1 { 15 } else { 11 }, AnyOfIt),
            (|rows| &mut rows.histograms, HISTOGRAM_ROWS + 3, Whole),
            (|rows| &mut rows.figure, 3, AnyOfIt),
            (|rows| &mut rows.strip, 4, AnyOfIt),
            (|rows| &mut rows.lists, LIST_ROWS + 2, Whole),
        ];
        for (rank, (part, wanted, fit)) in wishes.into_iter().enumerate() {
            let with = |count: u16| {
                let mut granted = rows;
                *part(&mut granted) = count.max(*part(&mut granted));
                granted
            };
            let least = if fit == Whole { wanted } else { 0 };
            let granted = (least..=wanted).rev().map(with).find(|granted| granted.total(runs) <= height);
            rows = granted.unwrap_or(rows);
            // What is left goes to the bars, and not to the lesser wishes that happen to be small.
            if *part(&mut rows) < wanted && rank > 0 {
                break;
            }
        }
        rows.bars += height - rows.total(runs);
        Some(rows)
    }
}

/// Charts are as wide as the plot. All but the strips share one x axis. A part that is left out has no height.
#[derive(Debug, Clone, Copy)]
pub struct Layout {
    pub header: Rect,
    /// The box around all but the header and the histograms.
    pub frame: Rect,
    /// Each has a rule above it and a time axis below.
    pub strips: [Rect; 2],
    /// It has a rule and then a row of marks above it.
    pub bars: Rect,
    pub other_bars: Rect,
    pub lanes: Rect,
    pub delay: Rect,
    pub error: Rect,
    pub axis: Rect,
    pub readout: Rect,
    pub longest: Rect,
    pub findings: Rect,
    pub histograms: Rect,
}

impl Layout {
    /// None if the area is too small.
    pub fn new(area: Rect, contents: Contents) -> Option<Self> {
        const NARROWEST: u16 = 60;
        const LONGEST_LIST_WIDTH: u16 = 34;
        let rows = Rows::fitting(area.height, contents).filter(|_| area.width >= NARROWEST)?;
        let gutter = (contents.longest_label + 2).clamp(13, (area.width / 5).clamp(13, 26));
        let plot = Rect::new(area.x + 1 + gutter, 0, area.width - gutter - 3, 0);
        let text = Rect::new(area.x + 2, 0, area.width - 4, 0);

        let mut y = area.y;
        let mut take = |columns: Rect, above: u16, height: u16, below: u16| {
            let rect = Rect { y: y + above, height, ..columns };
            if height > 0 {
                y += above + height + below;
            }
            rect
        };
        let header = take(area, 0, 1, 0);
        let strips = [0, 1].map(|run| take(plot, 1, if run < contents.runs { rows.strip } else { 0 }, 1));
        // Two runs get charts of one height, with a rule between them.
        let other_rows = if contents.runs > 1 && rows.bars >= 7 { (rows.bars - 1) / 2 } else { 0 };
        let spare = if other_rows > 0 { rows.bars - 1 - 2 * other_rows } else { 0 };
        let bars = take(plot, 2, if other_rows > 0 { other_rows } else { rows.bars }, 0);
        let other_bars = take(plot, 1, other_rows, 0);
        let lanes = take(plot, 1, rows.lanes, 0);
        let delay = take(plot, rows.figure_rule(), rows.figure, 0);
        let error = take(plot, rows.figure_rule(), rows.figure, 0);
        let axis = take(plot, 0, 1, 0);
        let readout = take(text, 1, rows.readout + spare, 0);
        let lists = take(text, 1, rows.lists, 0);
        let histograms = take(area, 1, rows.histograms, 0);
        Some(Self {
            header,
            frame: Rect { y: area.y + 1, height: area.height - 1 - rows.histograms, ..area },
            strips,
            bars,
            other_bars,
            lanes,
            delay,
            error,
            axis,
            readout,
            longest: Rect { width: LONGEST_LIST_WIDTH - 3, ..lists },
            findings: Rect { x: lists.x + LONGEST_LIST_WIDTH, width: lists.width - LONGEST_LIST_WIDTH, ..lists },
            histograms,
        })
    }

    /// The first lane that has a row. If some have none, the rows follow the focus.
    pub fn first_lane(&self, focus: usize) -> usize {
        (focus + 1).saturating_sub(self.lanes.height.into())
    }
}
