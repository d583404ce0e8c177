//! Sorts a capture's rows into streams, and leaves out the frames that a driver generated.

use std::{
    collections::VecDeque,
    mem::take,
    ops::{ControlFlow, Range},
};

use crate::{
    timestep::Nanos,
    trace::{
        MAX_FRAME_TIME, Unit, Vsync,
        import::{
            capture::{Capture, Disagreement, Skipped},
            formats::{
                layout::{Format, Verdict},
                presents::{Present, Presenter, Timing, vsync_of},
            },
            table::{Field, Notation, Row, cell},
        },
    },
};

/// Every other `FrameType` names a kind of generated frame.
const RENDERED_TYPES: [&[u8]; 6] = [b"Application", b"", b"NA", b"NotSet", b"Unspecified", b"Unknown"];
/// A game, its generated frames, the compositor and a few other windows.
const MOST_RECENT: usize = 8;

pub struct Columns {
    pub key: [Option<usize>; 3],
    /// The run of columns that holds the key, the frame type and the sync interval, which seldom change.
    pub steady: Range<usize>,
    /// The parts that add up to it.
    pub interval: [Option<Field>; 2],
    /// No part if the capture did not track the display.
    pub delay: [Option<Field>; 2],
    pub displayed_time: Option<Field>,
    pub in_present_call: Option<Field>,
    pub cpu_busy: Option<Field>,
    pub gpu_busy: Option<Field>,
    /// With the nanoseconds in its unit.
    pub clock: Option<(Field, f64)>,
    /// Only where a generated present cuts the delay's first part short.
    pub between_presents: Option<(usize, Notation)>,
    pub dropped: Option<usize>,
    pub sync_interval: Option<usize>,
    pub frame_type: Option<usize>,
    pub width: usize,
    pub timing: Timing,
    pub unit: Unit,
}

impl Columns {
    /// None if the frame was never shown, which each generation says in its own way.
    #[inline(always)]
    fn delay(&self, row: &Row) -> Result<Option<Nanos>, String> {
        let is_dropped = self.dropped.is_some_and(|at| matches!(row.cell(at), [b'1' | b't' | b'T', ..]));
        if is_dropped || self.displayed_time.is_some_and(|field| row.number(field) == Some(0.0)) {
            return Ok(None);
        }
        let part = |field: Option<Field>| field.map_or(0.0, |field| row.number_or_nan(field));
        let total = part(self.delay[0]) + part(self.delay[1]);
        if total.is_nan() {
            return self.check_absent(*row).map(|()| None);
        }
        Ok(cell::span(total, Unit::Ms).filter(|&delay| delay > 0))
    }

    #[cold]
    fn check_absent(&self, row: Row) -> Result<(), String> {
        match self.delay.into_iter().flatten().find(|&field| row.number(field).is_none()) {
            Some(field) if !cell::is_absent(row.cell(field.column)) => {
                Err(row.complain(field, Unit::Ms, "display delay"))
            }
            _ => Ok(()),
        }
    }

    fn is_generated(&self, row: &Row) -> bool {
        let kind = self.frame_type.map_or(RENDERED_TYPES[0], |at| row.cell(at));
        kind != RENDERED_TYPES[0] && !RENDERED_TYPES.iter().any(|known| known.eq_ignore_ascii_case(kind))
    }

    /// Read only around generated frames, so not parsed ahead.
    fn between_presents(&self, row: Row) -> Nanos {
        let millis = self.between_presents.and_then(|(at, notation)| row.parse(at, notation));
        millis.and_then(|millis| cell::span(millis, Unit::Ms)).unwrap_or(0)
    }
}

#[derive(Default)]
struct StreamState {
    presenter: Presenter,
    /// Since the last real frame: whether any frame was generated, and the time that the next real one must add.
    generated: Option<Nanos>,
}

/// What the cells of [`Columns::steady`] say. Most rows write them as the row above does, or as a recent one did.
#[derive(Debug, Clone, Copy, Default)]
struct Steady {
    stream: usize,
    is_generated: bool,
    vsync: Vsync,
}

pub struct Rows {
    columns: Columns,
    disagreement: Option<Disagreement>,
    latest: Steady,
    /// The line below the row that `latest` is from.
    next_line: usize,
    /// With their text.
    recent: VecDeque<(Vec<u8>, Steady)>,
    streams: Vec<StreamState>,
}

impl Rows {
    pub fn new(columns: Columns, disagreement: Option<Disagreement>) -> Self {
        Self {
            columns,
            disagreement,
            latest: Steady::default(),
            next_line: 0,
            recent: VecDeque::new(),
            streams: Vec::new(),
        }
    }

    /// Also sends the coming frames to the row's stream.
    #[inline(never)]
    fn read_steady(&mut self, row: Row, capture: &mut Capture) -> Result<Steady, String> {
        let columns = &self.columns;
        let text = row.raw(&columns.steady);
        if let Some(&(_, steady)) = self.recent.iter().find(|(known, _)| known == text) {
            capture.return_to(steady.stream);
            return Ok(steady);
        }
        let stream = capture.select(columns.key.map(|at| at.map_or(&[][..], |at| row.cell(at))))?;
        if stream >= self.streams.len() {
            self.streams.resize_with(stream + 1, StreamState::default);
            capture.stream().clock.on_disagreement.clone_from(&self.disagreement);
        }
        let vsync = vsync_of(columns.sync_interval.and_then(|at| row.parse(at, Notation::default())));
        let steady = Steady { stream, is_generated: columns.is_generated(&row), vsync };
        self.recent.truncate(MOST_RECENT - 1);
        self.recent.push_front((text.to_vec(), steady));
        Ok(steady)
    }

    /// The interval of a row in which a part of it is no span of time, or else what that row is.
    #[cold]
    fn read_odd_interval(&self, row: Row, capture: &mut Capture) -> ControlFlow<Result<Verdict, String>, Nanos> {
        let mut interval = 0;
        for field in self.columns.interval.into_iter().flatten() {
            match row.time(field, self.columns.unit) {
                Some(part) => interval += part,
                None if self.columns.is_generated(&row) && row.cell(field.column) == b"NA" => {}
                None => return ControlFlow::Break(self.read_untimed(&row, field, capture)),
            }
        }
        ControlFlow::Continue(interval)
    }

    fn read_untimed(&self, row: &Row, field: Field, capture: &mut Capture) -> Result<Verdict, String> {
        if row.cell(field.column).eq_ignore_ascii_case(b"NA") {
            capture.skip(Skipped::UntimedRow, b"NA");
            capture.stream().clock.restart();
            return Ok(Verdict::Ignored);
        }
        // OCAT's rows are far shorter than its header, but every row holds many numbers.
        let numbers = (0..row.width()).filter(|&column| row.has_number(column)).count();
        if row.number(field).is_none() && (4 * numbers < self.columns.width || row.is_footer()) {
            return Ok(Verdict::Stray);
        }
        Err(row.complain(field, self.columns.unit, "frame time"))
    }
}

impl Format for Rows {
    #[inline(always)]
    fn read(&mut self, row: &Row, capture: &mut Capture) -> Result<Verdict, String> {
        let part = |field: Option<Field>| field.map_or(Some(0), |field| row.time(field, self.columns.unit));
        let interval = match part(self.columns.interval[0]).zip(part(self.columns.interval[1])) {
            Some((first, second)) => first + second,
            None => match self.read_odd_interval(*row, capture) {
                ControlFlow::Continue(interval) => interval,
                ControlFlow::Break(verdict) => return verdict,
            },
        };
        if self.next_line != capture.line || !row.repeats_the_last() {
            self.latest = self.read_steady(*row, capture)?;
        }
        self.next_line = capture.line + row.lines();
        let Steady { stream, is_generated, vsync } = self.latest;
        let (columns, state) = (&self.columns, &mut self.streams[stream]);
        if is_generated {
            let time = match (columns.timing, state.generated) {
                (Timing::BetweenPresents, earlier) => earlier.unwrap_or(0) + interval,
                (Timing::FromFrameStart, Some(earlier)) => earlier + columns.between_presents(*row),
                (Timing::FromFrameStart, None) => 0,
            };
            if time > MAX_FRAME_TIME {
                return Err("generated frames go on for over 24 hours, the limit for a frame".into());
            }
            state.generated = Some(time);
            return Ok(Verdict::Ignored);
        }

        let time = |field: Option<Field>| row.time(field?, Unit::Ms);
        let mut present = Present {
            interval,
            delay: columns.delay(row)?,
            in_present_call: time(columns.in_present_call),
            cpu_busy: time(columns.cpu_busy),
            gpu_busy: time(columns.gpu_busy),
            vsync,
            clock: columns.clock.and_then(|(field, tick)| Some(row.number(field)? * tick)),
        };
        match (take(&mut state.generated), columns.timing) {
            (None, _) => {}
            (Some(time), Timing::BetweenPresents) => present.interval += time,
            // The busy time ends at the first generated present, while the wait starts at the game's own.
            (Some(time), Timing::FromFrameStart) => {
                present.delay = present.delay.map(|delay| delay + time + columns.between_presents(*row));
            }
        }
        state.presenter.add(&present, columns.timing, capture)?;
        Ok(Verdict::Frame)
    }
}
