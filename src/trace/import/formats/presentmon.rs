//! PresentMon of every generation, and its kin: OCAT, FrameView and CapFrameX's CSV.

use std::{collections::HashMap, mem::take, ops::RangeInclusive};

use super::{
    layout::{Format, Layout, Verdict},
    presents::{Present, Presenter, Timing, trace_of},
};
use crate::{
    timestep::Nanos,
    trace::{
        Error, Source, Unit, UnitFrom,
        import::{
            capture::{Capture, Disagreement, Skipped},
            options::Options,
            table::{Field, Fields, Head, Line, Row, Scanner, cell, plain, quantile},
        },
    },
};

/// Every other `FrameType` names a kind of generated frame.
const RENDERED_TYPES: [&[u8]; 6] = [b"Application", b"", b"NA", b"NotSet", b"Unspecified", b"Unknown"];
const STREAM_KEY: [&str; 3] = ["application", "processid", "swapchainaddress"];
const PRESENT_CLOCKS: &[&str] = &["timeinseconds", "timeinms", "timeinqpc", "timeindatetime", "qpctime"];
const START_CLOCKS: &[&str] = &[
    "cpustarttime",
    "cpustarttimeinms",
    "cpustarttimeinseconds",
    "cpustartqpc",
    "cpustartqpctime",
    "cpustartqpctimeinms",
    "cpustartdatetime",
];

/// The columns that add up to a frame's interval, and those that add up to its delay.
struct Generation {
    interval: &'static [&'static str],
    delay: &'static [&'static str],
    timing: Timing,
}

/// Best first.
const GENERATIONS: [Generation; 4] = [
    Generation {
        interval: &["msbetweenappstart"],
        delay: &["mscpubusy", "msuntildisplayed"],
        timing: Timing::FromFrameStart,
    },
    Generation { interval: &["frametime"], delay: &["displaylatency"], timing: Timing::FromFrameStart },
    Generation { interval: &["cpubusy", "cpuwait"], delay: &["displaylatency"], timing: Timing::FromFrameStart },
    Generation { interval: &["msbetweenpresents"], delay: &["msuntildisplayed"], timing: Timing::BetweenPresents },
];

pub fn recognise(head: &Head, options: &Options) -> Result<Option<Layout>, Error> {
    let marks = ["swapchainaddress", "msbetweenpresents", "msbetweenappstart", "displaylatency", "cpubusy"];
    let Some((index, header)) = head.header(|line| marks.iter().any(|name| line.column(name).is_some())) else {
        return Ok(None);
    };
    if head.is_growing {
        return Err(Capture::no_frames());
    }
    head.check_widths(header, index + 1)?;
    let (interval, delay, timing) = choose_generation(header, options)?;
    let (unit, unit_from) = options.unit_or(Unit::Ms, UnitFrom::Format);
    let source = Source::table(tool(head, header), &name(header, &interval), unit, unit_from);

    let key = STREAM_KEY.map(|name| header.column(name));
    let find = |names: &[&str]| names.iter().find_map(|name| header.column(name));
    let clocks =
        if timing == Timing::BetweenPresents { [PRESENT_CLOCKS, START_CLOCKS] } else { [START_CLOCKS, PRESENT_CLOCKS] };
    let clock = find(&clocks.concat());
    let clock_tick = clock.and_then(|clock| clock_tick(head, index, clock, &interval, key));
    let disagreement = clock.map(|clock| Disagreement {
        clock: cell::quoted(header.cell(clock)),
        remedy: "open the capture as it was written, unsorted and unfiltered, and record without --exclude_dropped"
            .into(),
        is_overruled: options.column.is_some(),
    });

    let mut fields = Fields::default();
    let mut field = |column| fields.add(column, head.notation(index + 1, column).in_unit(Unit::Ms));
    let mut optional = |names: &[&str]| find(names).map(&mut field);
    let key_columns = key.into_iter().flatten();
    let columns = Columns {
        displayed_time: optional(&["displayedtime"]),
        in_present_call: optional(if timing == Timing::BetweenPresents { &["msinpresentapi"] } else { &[] }),
        cpu_busy: optional(&["mscpubusy", "cpubusy"]),
        gpu_busy: optional(&["msgpubusy", "gpubusy", "msgpuactive"]),
        clock: clock.map(&mut field).zip(clock_tick),
        between_presents: header.column("msbetweenpresents").filter(|_| delay.len() > 1),
        interval: interval.into_iter().map(&mut field).collect(),
        delay: delay.into_iter().map(&mut field).collect(),
        dropped: header.column("dropped"),
        sync_interval: header.column("syncinterval"),
        frame_type: header.column("frametype"),
        key_span: key_columns.clone().min().unwrap_or(header.cells.len())
            ..=key_columns.max().unwrap_or(header.cells.len()),
        key,
        width: header.cells.len(),
        timing,
        unit,
    };
    let rows = Rows { columns, disagreement, latest_key: None, current: 0, streams: Vec::new() };
    Ok(Some(Layout::below(index, rows, Scanner { dialect: head.dialect, fields }, trace_of(source))))
}

/// The columns of the interval, the columns of the delay, and how the two pair up.
fn choose_generation(header: &Line, options: &Options) -> Result<(Vec<usize>, Vec<usize>, Timing), Error> {
    let find = |names: &[&str]| names.iter().map(|name| header.column(name)).collect::<Option<Vec<usize>>>();
    let mut present =
        GENERATIONS.iter().filter_map(|it| Some((find(it.interval)?, find(it.delay).unwrap_or_default(), it.timing)));
    let Some(choice) = &options.column else {
        let message =
            "this PresentMon file has no frame time; expected MsBetweenAppStart, FrameTime or MsBetweenPresents";
        return present.next().ok_or_else(|| Error::at(header.number, message));
    };
    match present.find(|(interval, ..)| plain(&name(header, interval)) == plain(choice)) {
        Some(known) => Ok(known),
        None => Ok((vec![header.chosen_column(choice)?], Vec::new(), Timing::BetweenPresents)),
    }
}

fn name(header: &Line, columns: &[usize]) -> String {
    columns.iter().map(|&column| header.cell(column)).collect::<Vec<_>>().join("+")
}

fn tool(head: &Head, header: &Line) -> &'static str {
    if head.lines[0].cell(0).starts_with("//") {
        "CapFrameX CSV"
    } else if header.column("motherboard").is_some() {
        "OCAT"
    } else if header.column("resolution").is_some() && header.column("gpu").is_some() {
        "FrameView"
    } else {
        "PresentMon"
    }
}

/// How many nanoseconds the clock counts in. Its name does not tell: versions differ, and so do performance counters.
fn clock_tick(head: &Head, header: usize, clock: usize, interval: &[usize], key: [Option<usize>; 3]) -> Option<f64> {
    /// Nearly every machine's performance counter runs at 10 MHz.
    const USUAL_COUNTER_TICK: f64 = 100.0;
    let [clock_notation, notation] = [clock, interval[0]].map(|column| head.notation(header + 1, column));
    let mut latest = HashMap::new();
    let ticks = head.rows(header + 1).filter_map(|row| {
        let now = clock_notation.parse(row.cell(clock))?;
        let dt = interval.iter().map(|&at| notation.parse(row.cell(at))).sum::<Option<f64>>().filter(|&dt| dt > 0.0)?;
        let (then, earlier) = latest.insert(key.map(|at| at.map(|at| row.cell(at))), (now, dt))?;
        Some([earlier, dt].map(|dt| dt * Unit::Ms.nanos() / (now - then).abs()))
    });
    let ticks: Vec<[f64; 2]> = ticks.collect();
    let quartiles = |which: usize| [0.25, 0.5, 0.75].map(|share| quantile(ticks.iter().map(|it| it[which]), share));
    let is_counter = plain(head.lines[header].cell(clock)).contains("qpc");
    for which in 0..2 {
        if let [Some(low), Some(tick), Some(high)] = quartiles(which) {
            // Rows that were thinned evenly also give a steady figure, but a whole fraction of the usual one.
            let thinning = USUAL_COUNTER_TICK / tick;
            if is_counter && high < low * 1.001 && (thinning < 0.9 || (thinning - thinning.round()).abs() > 0.01) {
                return Some(tick);
            }
        }
    }
    let measured = quartiles(0)[1]?;
    let distance = |tick: &f64| (tick / measured).ln().abs();
    [Unit::S.nanos(), Unit::Ms.nanos(), USUAL_COUNTER_TICK]
        .into_iter()
        .min_by(|a, b| distance(a).total_cmp(&distance(b)))
}

struct Columns {
    key: [Option<usize>; 3],
    /// The run of columns that holds the whole key.
    key_span: RangeInclusive<usize>,
    interval: Vec<Field>,
    /// Empty if the capture did not track the display.
    delay: Vec<Field>,
    displayed_time: Option<Field>,
    in_present_call: Option<Field>,
    cpu_busy: Option<Field>,
    gpu_busy: Option<Field>,
    /// With the nanoseconds in its unit.
    clock: Option<(Field, f64)>,
    /// Only where a generated present cuts the delay's first part short.
    between_presents: Option<usize>,
    dropped: Option<usize>,
    sync_interval: Option<usize>,
    frame_type: Option<usize>,
    width: usize,
    timing: Timing,
    unit: Unit,
}

impl Columns {
    /// None if the frame was never shown, which each generation says in its own way.
    #[inline]
    fn delay(&self, row: &Row) -> Result<Option<Nanos>, String> {
        let is_dropped = self.dropped.is_some_and(|at| matches!(row.cell(at), [b'1' | b't' | b'T', ..]));
        if is_dropped || self.displayed_time.is_some_and(|field| row.number(field) == Some(0.0)) {
            return Ok(None);
        }
        let mut total = 0.0;
        for &field in &self.delay {
            match row.number(field) {
                Some(part) => total += part,
                None if cell::is_absent(row.cell(field.column)) => return Ok(None),
                None => return row.span(field, Unit::Ms, "display delay").map(Some),
            }
        }
        Ok(cell::span(total, Unit::Ms).filter(|&delay| delay > 0))
    }

    #[inline]
    fn is_generated(&self, row: &Row) -> bool {
        let kind = self.frame_type.map_or(RENDERED_TYPES[0], |at| row.cell(at));
        kind != RENDERED_TYPES[0] && !RENDERED_TYPES.iter().any(|known| known.eq_ignore_ascii_case(kind))
    }

    /// Read only around generated frames, so not parsed ahead.
    fn between_presents(&self, row: &Row) -> Nanos {
        let millis = self.between_presents.and_then(|at| row.parse(at));
        millis.and_then(|millis| cell::span(millis, Unit::Ms)).unwrap_or(0)
    }
}

#[derive(Default)]
struct StreamState {
    presenter: Presenter,
    /// Since the last real frame: whether any frame was generated, and the time that the next real one must add.
    generated: Option<Nanos>,
}

struct Rows {
    columns: Columns,
    disagreement: Option<Disagreement>,
    /// As it was written. Most rows belong to the same stream as the one before.
    latest_key: Option<Vec<u8>>,
    current: usize,
    streams: Vec<StreamState>,
}

impl Rows {
    #[inline]
    fn select_stream(&mut self, row: &Row, capture: &mut Capture) -> Result<(), String> {
        let written = row.raw(self.columns.key_span.clone());
        if self.latest_key.as_deref() != Some(written) {
            written.clone_into(self.latest_key.get_or_insert_default());
            self.current = capture.select(self.columns.key.map(|at| at.map_or(&[][..], |at| row.cell(at))))?;
            if self.current >= self.streams.len() {
                self.streams.resize_with(self.current + 1, StreamState::default);
                capture.stream().clock.on_disagreement.clone_from(&self.disagreement);
            }
        }
        Ok(())
    }

    #[cold]
    fn read_untimed(&self, row: &Row, field: Field, capture: &mut Capture) -> Result<Verdict, String> {
        if row.cell(field.column).eq_ignore_ascii_case(b"NA") {
            capture.skip(Skipped::UntimedRow, b"NA");
            capture.stream().clock.restart();
            return Ok(Verdict::Ignored);
        }
        // OCAT's rows are far shorter than its header, but every row holds many numbers.
        let numbers = (0..row.width()).filter(|&column| row.parse(column).is_some()).count();
        if 4 * numbers < self.columns.width || row.is_footer() {
            return Ok(Verdict::Stray);
        }
        row.span(field, self.columns.unit, "frame time").map(|_| Verdict::Stray)
    }
}

impl Format for Rows {
    fn read(&mut self, row: &Row, capture: &mut Capture) -> Result<Verdict, String> {
        let mut interval = 0;
        for &field in &self.columns.interval {
            if row.number(field).is_some() {
                interval += row.span(field, self.columns.unit, "frame time")?;
            } else if !self.columns.is_generated(row) || row.cell(field.column) != b"NA" {
                return self.read_untimed(row, field, capture);
            }
        }
        self.select_stream(row, capture)?;
        let (columns, state) = (&self.columns, &mut self.streams[self.current]);
        if columns.is_generated(row) {
            state.generated = Some(match (columns.timing, state.generated) {
                (Timing::BetweenPresents, earlier) => earlier.unwrap_or(0) + interval,
                (Timing::FromFrameStart, Some(earlier)) => earlier + columns.between_presents(row),
                (Timing::FromFrameStart, None) => 0,
            });
            return Ok(Verdict::Ignored);
        }

        let time = |field: Option<Field>| cell::span(row.number(field?)?, Unit::Ms);
        let mut present = Present {
            interval,
            delay: columns.delay(row)?,
            in_present_call: time(columns.in_present_call),
            cpu_busy: time(columns.cpu_busy),
            gpu_busy: time(columns.gpu_busy),
            sync_interval: columns.sync_interval.and_then(|at| row.parse(at)),
            clock: columns.clock.and_then(|(field, tick)| Some(row.number(field)? * tick)),
        };
        match (take(&mut state.generated), columns.timing) {
            (None, _) => {}
            (Some(time), Timing::BetweenPresents) => present.interval += time,
            // The busy time ends at the first generated present, while the wait starts at the game's own.
            (Some(time), Timing::FromFrameStart) => {
                present.delay = present.delay.map(|delay| delay + time + columns.between_presents(row));
            }
        }
        state.presenter.add(&present, columns.timing, capture)?;
        Ok(Verdict::Frame)
    }
}
