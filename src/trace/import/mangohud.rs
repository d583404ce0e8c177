//! MangoHud's logs.

use super::{
    Options, Unit,
    cell::number,
    generic::median,
    head::Head,
    table::{Batch, Detail, Format, Layout, Reading, Row, Timing},
};
use crate::{
    timestep::{MILLISECOND, Nanos},
    trace::{Error, MAX_FRAME_TIME, Source, Trace, UnitFrom},
};

struct Columns {
    frametime: usize,
    elapsed: Option<usize>,
    unit: Unit,
}

pub fn recognise(head: &Head, options: &Options) -> Result<Option<Layout>, Error> {
    let marks = ["fps", "frametime", "cpuload"];
    let Some((index, header)) = head.header(|line| marks.iter().all(|name| line.column(name).is_some())) else {
        return Ok(None);
    };
    let frametime = header.chosen_column(options.column.as_deref().unwrap_or("frametime"))?;
    let fps = header.chosen_column("fps")?;
    // Microseconds up to 0.6.8, milliseconds since.
    let products =
        head.lines[index + 1..].iter().filter_map(|row| Some(row.number_in(fps)? * row.number_in(frametime)?));
    let found = if median(products).is_some_and(|product| product > 30_000.0) { Unit::Us } else { Unit::Ms };
    let (unit, unit_from) = options.unit.map_or((found, UnitFrom::FrameRate), |unit| (unit, UnitFrom::Flag));
    Ok(Some(Layout {
        format: Box::new(Columns { frametime, elapsed: header.column("elapsed"), unit }),
        trace: Trace {
            source: Source::table("MangoHud", &header.cells[frametime], unit, unit_from),
            ..Trace::default()
        },
        timing: Timing::Ending,
        first_row: index + 1,
    }))
}

impl Format for Columns {
    fn read(&self, row: &Row, batch: &mut Batch) -> Result<Option<Reading>, String> {
        let (cell, elapsed) = (row.cell(self.frametime), number(row.cell(self.elapsed)));
        let time = match number(cell) {
            // Junk in a first row can be the machine's whole uptime; `ElapsedCheck` throws it out.
            Some(junk)
                if batch.readings.is_empty() && junk.is_finite() && is_junk(self.unit.to_nanos(junk), elapsed) =>
            {
                self.unit.to_nanos(junk).min(MAX_FRAME_TIME)
            }
            _ => self.unit.time(cell, "frame time")?,
        };
        let detail = elapsed.map_or(Detail::None, |elapsed| Detail::Elapsed(Unit::Ns.to_nanos(elapsed.max(0.0))));
        Ok(Some(Reading { detail, ..Reading::new(time) }))
    }
}

/// Logging can start in the middle of a frame, but not of one this much longer than the log.
fn is_junk(time: Nanos, elapsed: Option<f64>) -> bool {
    elapsed.is_some_and(|elapsed| elapsed < 60e9 && time as f64 > elapsed + 500.0 * MILLISECOND as f64)
}

/// Compares the frame times with the log's `elapsed` column.
#[derive(Debug, Default)]
pub struct ElapsedCheck {
    previous: Option<Nanos>,
    frame_time: f64,
    elapsed: f64,
    rows: usize,
    gaps: usize,
}

impl ElapsedCheck {
    /// Whether the row is a real frame.
    pub fn admit(&mut self, time: Nanos, elapsed: Nanos) -> bool {
        let Some(previous) = self.previous.replace(elapsed) else { return !is_junk(time, Some(elapsed as f64)) };
        let span = (elapsed - previous) as f64;
        self.frame_time += time as f64;
        self.elapsed += span;
        self.rows += 1;
        self.gaps += usize::from(span > 1.25 * time as f64);
        true
    }

    /// A log with a few gaps was paused; one that is mostly gaps was sampled.
    pub fn verdict(&self) -> Result<(), Error> {
        if self.frame_time < 0.8 * self.elapsed && 4 * self.gaps > self.rows {
            let share = 100.0 * self.frame_time / self.elapsed;
            return Err(Error::new(format!(
                "this MangoHud log is sampled, not consecutive: its frames cover {share:.0}% of its time; \
                 record again with log_interval=0"
            )));
        }
        Ok(())
    }
}
