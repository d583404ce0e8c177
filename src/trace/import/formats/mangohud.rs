//! MangoHud's logs.

use super::layout::{Format, Layout, Verdict};
use crate::{
    rank::median,
    timestep::SECOND,
    trace::{
        Error, Source, Trace, Unit, UnitFrom,
        import::{
            capture::{Capture, Disagreement},
            options::Options,
            table::{Field, Fields, Head, Row, Scanner, cell},
        },
    },
};

pub fn recognise(head: &Head, options: &Options) -> Result<Option<Layout>, Error> {
    let marks = ["fps", "frametime", "cpuload"];
    let Some((index, header)) = head.header(|line| marks.iter().all(|name| line.column(name).is_some())) else {
        return Ok(None);
    };
    if head.is_growing {
        return Err(Capture::no_frames());
    }
    head.check_widths(header, index + 1)?;
    let frametime = header.chosen_column(options.column.as_deref().unwrap_or("frametime"))?;
    let fps = header.chosen_column("fps")?;
    let notation = |column| head.notation(index + 1, column);
    let [rates, times] = [fps, frametime].map(notation);
    // Microseconds up to 0.6.8, where the product is a million, and milliseconds since, where it is a thousand.
    let products =
        head.rows(index + 1).filter_map(|row| Some(rates.parse(row.cell(fps))? * times.parse(row.cell(frametime))?));
    let found = if median(products).is_some_and(|product| product > 30_000.0) { Unit::Us } else { Unit::Ms };
    let (unit, unit_from) = options.unit_or(found, UnitFrom::FrameRate);

    let mut fields = Fields::default();
    let rows = Rows {
        frametime: fields.add(frametime, times.in_unit(unit)),
        fps: fields.add(fps, rates),
        elapsed: header.column("elapsed").map(|column| fields.add(column, notation(column))),
        unit,
        is_first: true,
    };
    let source = Source::table("MangoHud", header.cell(frametime), unit, unit_from);
    let scanner = Scanner { dialect: head.dialect, fields };
    Ok(Some(Layout::below(index, rows, scanner, Trace { source, ..Trace::default() })))
}

struct Rows {
    frametime: Field,
    fps: Field,
    /// In nanoseconds.
    elapsed: Option<Field>,
    unit: Unit,
    is_first: bool,
}

/// The first row can hold the machine's whole uptime. Logging can start in the middle of a frame, but not of one this
/// much longer than the log.
fn is_junk(nanos: f64, elapsed: f64) -> bool {
    elapsed < (60 * SECOND) as f64 && nanos > elapsed + (SECOND / 2) as f64
}

impl Format for Rows {
    fn read(&mut self, row: &Row, capture: &mut Capture) -> Result<Verdict, String> {
        let elapsed = self.elapsed.and_then(|field| row.number(field));
        // Where logs were joined, the next one's description of the machine may have a number under `elapsed`.
        let is_text = |field: Field| row.number(field).is_none() && !cell::is_failed_number(row.cell(field.column));
        let has_numbers =
            row.number(self.fps).is_some() || (elapsed.is_some() && !(is_text(self.fps) && is_text(self.frametime)));
        if !has_numbers || row.width() == 1 {
            return Ok(Verdict::Stray);
        }
        if std::mem::take(&mut self.is_first) || capture.is_restarting() {
            capture.stream().clock.on_disagreement = Some(Disagreement {
                clock: cell::quoted("elapsed"),
                remedy: "this MangoHud log is sampled, so record again with log_interval=0".into(),
                is_overruled: false,
                may_hide_a_frame: false,
            });
            let nanos = row.number(self.frametime).map(|time| time * self.unit.nanos());
            if nanos.zip(elapsed).is_some_and(|(nanos, elapsed)| is_junk(nanos, elapsed)) {
                capture.notice("skipped the first row, which is longer than the log's own clock".into());
                return Ok(Verdict::Ignored);
            }
        }
        let dt = row.span(self.frametime, self.unit, "frame time")?;
        capture.push(dt)?;
        capture.stream().clock.observe(elapsed, dt);
        Ok(Verdict::Frame)
    }
}
