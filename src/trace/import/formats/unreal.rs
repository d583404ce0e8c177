//! Unreal Engine's CSV profiler, and the per-frame file of its FPS chart.

use super::layout::{Format, Layout, Verdict};
use crate::trace::{
    Column, Error, Source, Trace, Unit, UnitFrom,
    import::{
        capture::Capture,
        options::Options,
        table::{Field, Fields, Head, Line, Row, Scanner, cell},
    },
};

/// How one of the two files names its columns, in plain form.
struct Names {
    format: &'static str,
    marks: &'static [&'static str],
    frame: &'static str,
    game_thread: &'static str,
    render_thread: &'static str,
    gpu: &'static str,
}

const FILES: [Names; 2] = [
    Names {
        format: "Unreal CSV profiler",
        marks: &["events", "frametime"],
        frame: "frametime",
        game_thread: "gamethreadtime",
        render_thread: "renderthreadtime",
        gpu: "gputime",
    },
    // Percentiles come first, under a header that starts with `Percentile` in place of `Time (sec)`.
    Names {
        format: "Unreal FPSChart",
        marks: &["timesec", "framems", "gtms"],
        frame: "framems",
        game_thread: "gtms",
        render_thread: "rtms",
        gpu: "gpums",
    },
];

pub fn recognise(head: &Head, options: &Options) -> Result<Option<Layout>, Error> {
    let is_header = |line: &Line, names: &Names| names.marks.iter().all(|mark| line.column(mark).is_some());
    let found = FILES.iter().find_map(|names| Some((names, head.header(|line| is_header(line, names))?)));
    let Some((names, (index, header))) = found else { return Ok(None) };
    let frame = header.chosen_column(options.column.as_deref().unwrap_or(names.frame))?;
    let (unit, unit_from) = options.unit_or(Unit::Ms, UnitFrom::Format);

    let mut fields = Fields::default();
    let mut field = |column| fields.add(column, head.notation(index + 1, column).in_unit(unit));
    let rows = Rows {
        frame: field(frame),
        threads: [names.game_thread, names.render_thread].map(|name| header.column(name).map(&mut field)),
        gpu: header.column(names.gpu).map(&mut field),
        clock: header.column("timesec"),
        unit,
    };
    let source = Source::table(names.format, header.cell(frame), unit, unit_from);
    let trace = Trace { source, recorded_by: Some("unreal".into()), ..Trace::default() };
    Ok(Some(Layout::below(index, rows, Scanner { dialect: head.dialect, fields }, trace)))
}

struct Rows {
    frame: Field,
    threads: [Option<Field>; 2],
    gpu: Option<Field>,
    clock: Option<usize>,
    unit: Unit,
}

impl Format for Rows {
    fn read(&mut self, row: &Row, capture: &mut Capture) -> Result<Verdict, String> {
        // The profiler ends with its header again, grown by later statistics, and a row of `[key],value` pairs.
        if row.cell(0).eq_ignore_ascii_case(b"EVENTS") {
            capture.restart(Vec::new());
            return Ok(Verdict::Ignored);
        }
        if capture.is_restarting() && matches!(row.cell(0), [b'[', .., b']']) {
            return Ok(Verdict::Ignored);
        }
        let has_time = row.number(self.frame).is_some() || cell::is_failed_number(row.cell(self.frame.column));
        if !has_time || self.clock.is_some_and(|clock| !row.has_number(clock)) {
            return Ok(Verdict::Stray);
        }
        capture.push(row.span(self.frame, self.unit, "frame time")?)?;
        let time = |field: Option<Field>| cell::span(row.number(field?)?, Unit::Ms);
        // The threads run side by side, so the slower one bounds the frame.
        let cpu = self.threads.into_iter().filter_map(time).max();
        capture.stream().set_before(Column::CpuBusy, cpu);
        capture.stream().set_before(Column::GpuBusy, time(self.gpu));
        Ok(Verdict::Frame)
    }
}
