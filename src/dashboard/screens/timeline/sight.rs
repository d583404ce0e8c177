//! All that a picture of the timeline is drawn from, and the rules and labels that its parts share.

use std::ops::Range;

use ratatui::{layout::Rect, style::Style, text::Line};

use super::{layout::Layout, viewport::Viewport};
use crate::{
    analysis::findings::Finding,
    dashboard::{
        panels,
        profile::Profile,
        simulation::Lane,
        surface::Surface,
        theme::{FAINT, Theme},
    },
    lanes::{Segment, Subject},
    timestep::Nanos,
    trace::Table,
};

pub struct Sight<'a> {
    /// One, or the two of `replay A B`.
    pub runs: Vec<&'a Profile>,
    /// The run that has the cursor.
    pub profile: &'a Profile,
    pub cursor: usize,
    pub focus: usize,
    pub viewport: Viewport,
    pub layout: Layout,
    pub is_live: bool,
    /// The other screens' lanes, whose colours the rows take.
    pub simulated: &'a [Lane],
}

impl<'a> Sight<'a> {
    pub fn table(&self) -> &'a Table {
        &self.profile.trace().frames
    }

    /// The position of the cursor's run among the runs.
    pub fn run_number(&self) -> usize {
        usize::from(!std::ptr::eq(self.runs[0], self.profile))
    }

    pub fn other_run(&self) -> Option<&'a Profile> {
        self.runs.get(1 - self.run_number()).copied()
    }

    /// A frame's number in its file.
    pub fn number(&self, index: usize) -> usize {
        self.profile.trace().first_frame + index
    }

    pub fn segment(&self) -> &'a Segment {
        self.profile.lanes().segment_at(self.cursor)
    }

    pub fn focused(&self) -> &'a Subject {
        &self.segment().lanes[self.focus].subject
    }

    pub fn lane_style(&self, theme: Theme, row: usize) -> Style {
        // A live run's earlier segments can have had more lanes.
        if row < self.simulated.len() { panels::lane_style(theme, self.simulated, row) } else { theme.lane(row) }
    }

    /// The time that some frames take up.
    pub fn times(&self, frames: Range<usize>) -> Range<Nanos> {
        self.table().time_of_first(frames.start)..self.table().time_of_first(frames.end)
    }

    /// The cells of a chart that a column's bar fills.
    pub fn bar_area(&self, chart: Rect, column: usize) -> Rect {
        Rect { x: chart.x + self.viewport.offset_of(column), width: self.viewport.thickness(), ..chart }
    }

    pub fn cursor_column(&self) -> Option<usize> {
        self.viewport.column_of(self.cursor)
    }
}

/// Each finding with its number and the index of its worst frame.
pub fn numbered_findings(profile: &Profile) -> impl DoubleEndedIterator<Item = (usize, usize, &Finding)> {
    let findings = profile.findings().unwrap_or_default().iter().enumerate();
    findings.map(|(rank, finding)| (rank + 1, finding.worst_frame.saturating_sub(profile.trace().first_frame), finding))
}

/// The frames of each finding that lies in few enough for marks to say where.
pub fn evidence(profile: &Profile) -> impl Iterator<Item = usize> {
    const LARGEST_SHARE: u64 = 8;
    let trace = profile.trace();
    let is_sparse = |finding: &&Finding| {
        finding.frame_count <= finding.frames.len() as u64
            && finding.frame_count <= trace.frames.len() as u64 / LARGEST_SHARE
    };
    let findings = profile.findings().unwrap_or_default().iter().filter(is_sparse);
    findings.flat_map(|finding| &finding.frames).map(|number| number - trace.first_frame)
}

impl Surface<'_> {
    /// Draws a line across the box, with a title and then the first of the notes that fits beside it.
    pub(super) fn rule<'t>(
        &mut self,
        frame: Rect,
        y: u16,
        title: impl Into<Line<'t>>,
        notes: impl IntoIterator<Item = Line<'t>>,
    ) {
        if y > frame.y {
            self.within(Rect { y, height: 1, ..frame }).divider();
        }
        let title: Line = title.into();
        let title_width = (title.width() as u16).min(frame.width - 4);
        self.inset(Rect::new(frame.x + 2, y, title_width, 1), &title);
        let room = usize::from(frame.width - title_width).saturating_sub(7);
        if let Some(note) = notes.into_iter().find(|note| (1..=room).contains(&note.width())) {
            let width = note.width() as u16;
            self.inset(Rect::new(frame.right() - 2 - width, y, width, 1), &note);
        }
    }

    /// Sets a line into a rule, with a space at either end.
    pub(super) fn inset(&mut self, area: Rect, line: &Line) {
        self.text(area.x - 1, area.y, &" ".repeat(usize::from(area.width) + 2), Style::new());
        self.within(area).line(area.x, area.y, line);
    }

    /// Whether some cells lie within a row and are empty, as are those on either side.
    pub(super) fn is_free(&self, row: Rect, x: u16, width: u16) -> bool {
        let mut around = x.saturating_sub(1).max(row.x)..(x + width + 1).min(row.right());
        x >= row.x && x + width <= row.right() && around.all(|x| self.symbol_at(x, row.y) == ' ')
    }

    /// A label gives way to what is already there.
    pub(super) fn text_if_free(&mut self, row: Rect, x: u16, text: &str, style: Style) {
        if self.is_free(row, x, text.len() as u16) {
            self.text(x, row.y, text, style);
        }
    }
}

pub fn faint<'a>(text: impl Into<String>) -> Line<'a> {
    Line::styled(text.into(), FAINT)
}
