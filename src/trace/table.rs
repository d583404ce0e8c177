//! A trace's frames as a table: a time index, and whichever columns the source measured.

use std::{collections::HashMap, ops::Range};

use super::cells::Cells;
use crate::timestep::Nanos;

/// What a column's numbers are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Nanoseconds.
    Time,
    Count,
    /// A coordinate or a distance, in the game's own units.
    Length,
    /// The id of a text that the table has interned.
    Label,
}

macro_rules! columns {
    ($($(#[$doc:meta])* $name:ident: $kind:ident, $heading:expr;)*) => {
        /// What can be known of a frame besides its length.
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum Column { $($(#[$doc])* $name),* }

        impl Column {
            pub const ALL: &[Self] = &[$(Self::$name),*];

            pub fn kind(self) -> Kind {
                match self { $(Self::$name => Kind::$kind),* }
            }

            /// Its name in format 1, if that format holds it.
            pub fn heading(self) -> Option<&'static str> {
                match self { $(Self::$name => $heading),* }
            }
        }
    };
}

// A row holds the frame's `dt` and the work that the frame then did, which shows up in the next row's `dt`.
columns! {
    /// From the frame's start until it was displayed or acknowledged.
    Output: Time, None;
    /// From the frame's start to its refresh on a vsync grid. Also the display time in a capture whose frames are
    /// timed at their Present calls, since the output delay then starts earlier.
    Refresh: Time, None;
    /// How long a capture tool saw the processor work on the frame.
    CpuBusy: Time, None;
    /// The same for the graphics card.
    GpuBusy: Time, None;
    /// A game's draw callback, or the dashboard's time from its ticks to the write.
    Draw: Time, Some("draw_ns");
    /// From the dashboard's write to the terminal's reply.
    Ack: Time, Some("ack_ns");
    /// The size of the dashboard's write.
    Bytes: Count, Some("bytes");
    /// A game's update callback, its ticks included.
    Update: Time, Some("update_ns");
    /// Ticks that ran.
    Ticks: Count, Some("ticks");
    /// Game time that the ticks advanced, in all.
    Simulated: Time, Some("sim_ns");
    /// Wall time spent inside the ticks.
    TickWork: Time, Some("tick_ns");
    /// The watched object after the latest tick.
    X: Length, Some("x");
    Y: Length, Some("y");
    /// The same after the tick before, by the recorder's own bookkeeping.
    PreviousX: Length, Some("prev_x");
    PreviousY: Length, Some("prev_y");
    /// How far it moved outside any tick.
    Strayed: Length, Some("strayed");
    /// Where the game drew it, in the same coordinates.
    DrawnX: Length, Some("drawn_x");
    DrawnY: Length, Some("drawn_y");
    /// The same after the camera.
    ScreenX: Length, Some("screen_x");
    ScreenY: Length, Some("screen_y");
    /// What took most of a slow frame.
    Blame: Label, Some("blame");
}

/// Frames by index. A column that the source lacks takes no memory.
#[derive(Debug, Clone)]
pub struct Table {
    /// Zero, and then the time at which each frame starts.
    clock: Vec<Nanos>,
    columns: [Cells; Column::ALL.len()],
    labels: Vec<String>,
    label_ids: HashMap<String, usize>,
}

impl Default for Table {
    fn default() -> Self {
        Self { clock: vec![0], columns: Default::default(), labels: Vec::new(), label_ids: HashMap::new() }
    }
}

/// Unknown cells are equal to each other.
impl PartialEq for Table {
    fn eq(&self, other: &Self) -> bool {
        let is_same =
            |&column: &Column| (0..self.len()).all(|index| self.get(column, index) == other.get(column, index));
        self.clock == other.clock && self.labels == other.labels && Column::ALL.iter().all(is_same)
    }
}

impl FromIterator<Nanos> for Table {
    fn from_iter<I: IntoIterator<Item = Nanos>>(lengths: I) -> Self {
        let mut table = Self::default();
        lengths.into_iter().for_each(|dt| table.push(dt));
        table
    }
}

impl Table {
    #[inline]
    pub fn len(&self) -> usize {
        self.clock.len() - 1
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Wall time since the previous frame started.
    #[inline]
    pub fn dt(&self, index: usize) -> Nanos {
        self.clock[index + 1] - self.clock[index]
    }

    /// The `dt` of each frame in a range.
    #[inline]
    pub fn dts(&self, range: Range<usize>) -> impl DoubleEndedIterator<Item = Nanos> + ExactSizeIterator + Clone {
        self.clock[range.start..=range.end].array_windows().map(|[start, end]| end - start)
    }

    /// When a frame starts, which is when its `dt` ends.
    #[inline]
    pub fn time(&self, index: usize) -> Nanos {
        self.clock[index + 1]
    }

    /// The time that the first `count` frames take.
    #[inline]
    pub fn time_of_first(&self, count: usize) -> Nanos {
        self.clock[count]
    }

    pub fn duration(&self) -> Nanos {
        self.time_of_first(self.len())
    }

    /// How many frames have started by a time.
    pub fn started_by(&self, time: Nanos) -> usize {
        self.clock[1..].partition_point(|&start| start <= time)
    }

    /// Whether any frame has a value in this column.
    #[inline]
    pub fn has(&self, column: Column) -> bool {
        self.columns[column as usize].len() > 0
    }

    #[inline(always)]
    pub fn get(&self, column: Column, index: usize) -> Option<f64> {
        self.columns[column as usize].get(index)
    }

    /// NaN if it is unknown. Several cells can then be tested at once.
    #[inline(always)]
    pub fn get_or_nan(&self, column: Column, index: usize) -> f64 {
        self.columns[column as usize].get_or_nan(index)
    }

    /// A cell of a column of times or counts.
    #[inline(always)]
    pub fn whole(&self, column: Column, index: usize) -> Option<i64> {
        self.columns[column as usize].whole(index)
    }

    /// A column's known values.
    pub fn values(&self, column: Column) -> impl Iterator<Item = f64> {
        let cells = &self.columns[column as usize];
        (0..cells.len()).filter_map(|index| cells.get(index))
    }

    pub fn label(&self, column: Column, index: usize) -> Option<&str> {
        Some(&self.labels[self.get(column, index)? as usize])
    }

    /// Makes room for this many frames in all, in each column that it has.
    pub fn reserve(&mut self, frames: usize) {
        self.clock.reserve((frames + 1).saturating_sub(self.clock.len()));
        for cells in self.columns.iter_mut().filter(|cells| cells.len() > 0) {
            cells.reserve(frames);
        }
    }

    /// Adds a frame of which only the length is known so far.
    #[inline]
    pub fn push(&mut self, dt: Nanos) {
        self.clock.push(self.duration() + dt);
    }

    pub fn set(&mut self, column: Column, index: usize, value: f64) {
        self.columns[column as usize].set(index, value);
    }

    /// Sets a cell of a column of times or counts.
    #[inline(always)]
    pub fn set_whole(&mut self, column: Column, index: usize, value: i64) {
        self.columns[column as usize].set_whole(index, value);
    }

    /// Sets a column of the latest frames, which have no value in it yet. NaN stands for an unknown cell.
    pub fn set_latest(&mut self, column: Column, values: &[f64]) {
        let first = self.len() - values.len();
        if values.iter().any(|value| !value.is_nan()) {
            self.columns[column as usize].extend_from(first, values);
        }
    }

    pub fn unset(&mut self, column: Column, index: usize) {
        if self.get(column, index).is_some() {
            self.set(column, index, f64::NAN);
        }
    }

    pub fn remove(&mut self, column: Column) {
        self.columns[column as usize] = Cells::default();
    }

    /// The column that holds a capture's display times.
    #[inline]
    pub(super) fn display_column(&self) -> Column {
        if self.has(Column::Refresh) { Column::Refresh } else { Column::Output }
    }

    pub fn set_label(&mut self, column: Column, index: usize, text: &str) {
        let id = self.intern(text);
        self.set(column, index, id as f64);
    }

    fn intern(&mut self, text: &str) -> usize {
        if let Some(&id) = self.label_ids.get(text) {
            return id;
        }
        self.label_ids.insert(text.to_owned(), self.labels.len());
        self.labels.push(text.to_owned());
        self.labels.len() - 1
    }

    /// Drops the frames outside a range. The clock then starts with the first that is left.
    pub fn keep(&mut self, range: Range<usize>) {
        let origin = self.clock[range.start];
        self.clock.truncate(range.end + 1);
        if range.start > 0 {
            self.clock.drain(..range.start);
            self.clock.iter_mut().for_each(|time| *time -= origin);
        }
        for cells in &mut self.columns {
            cells.keep(range.clone());
        }
    }

    /// Moves the frames from this index on into a table of their own.
    #[must_use]
    pub fn split_off(&mut self, at: usize) -> Self {
        let mut rest: Self = self.dts(at..self.len()).collect();
        for &column in Column::ALL {
            for index in at..self.len() {
                match self.get(column, index) {
                    Some(id) if column.kind() == Kind::Label => {
                        rest.set_label(column, index - at, &self.labels[id as usize]);
                    }
                    Some(value) => rest.set(column, index - at, value),
                    None => {}
                }
            }
        }
        self.keep(0..at);
        rest
    }

    pub fn append(&mut self, other: &Self) {
        let (offset, origin) = (self.len(), self.duration());
        let ids: Vec<usize> = other.labels.iter().map(|text| self.intern(text)).collect();
        self.clock.extend(other.clock[1..].iter().map(|time| origin + time));
        for &column in Column::ALL.iter().filter(|&&column| other.has(column)) {
            let renumber = |value: f64| if column.kind() == Kind::Label { ids[value as usize] as f64 } else { value };
            for index in 0..other.len() {
                if let Some(value) = other.get(column, index) {
                    self.set(column, offset + index, renumber(value));
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_stay_in_step_with_their_frames_through_joins_and_cuts() {
        let mut table: Table = [10, 20].into_iter().collect();
        table.set_label(Column::Blame, 0, "waiting");
        let mut piece: Table = [30, 40].into_iter().collect();
        piece.set(Column::Ticks, 1, 3.0);
        piece.set_label(Column::Blame, 0, "main.lua:12");
        table.append(&piece);
        assert_eq!([table.time(2), table.duration()], [60, 100]);
        assert_eq!([table.started_by(59), table.started_by(60)], [2, 3]);

        table.keep(1..4);
        assert_eq!(table.dts(0..3).collect::<Vec<_>>(), [20, 30, 40]);
        assert_eq!([table.whole(Column::Ticks, 1), table.whole(Column::Ticks, 2)], [None, Some(3)]);
        assert_eq!([table.label(Column::Blame, 0), table.label(Column::Blame, 1)], [None, Some("main.lua:12")]);
    }
}
