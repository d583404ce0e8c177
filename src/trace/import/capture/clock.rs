//! Checks frame times against a clock in the same file. Rows that were sampled, filtered or sorted fail it.

use crate::timestep::Nanos;

/// With fewer rows, one odd reading would decide the verdict.
const FEWEST_ROWS: usize = 10;
/// A capture may be paused or lose an event now and then. More gaps than this, in a larger share of its rows and of
/// its time, mean that rows were left out.
const TOLERATED_GAPS: usize = 2;
const TOLERATED_SHARE: f64 = 0.01;
/// How far the frame times may add up differently from the clock, gaps apart.
const TOLERATED_DRIFT: f64 = 0.1;

/// What a format says when its clock contradicts its frame times.
#[derive(Debug, Clone)]
pub struct Disagreement {
    pub clock: String,
    pub remedy: String,
    /// The user chose the column, so they get a notice and not a refusal.
    pub is_overruled: bool,
    /// A capture tool's gap is a pause in the capture. A game's may be a long frame whose delta it limited.
    pub may_hide_a_frame: bool,
}

#[derive(Debug, Default)]
pub struct ClockCheck {
    pub on_disagreement: Option<Disagreement>,
    previous: Option<f64>,
    /// How far the clock has got ahead of the frame times, and the most that it has ever been ahead. A clock that is
    /// read unevenly swings below that mark, so only rows that are really missing lift it by much.
    lead: f64,
    greatest_lead: f64,
    rows: usize,
    /// Those in which the clock stepped by the frame time, to within [`TOLERATED_SHARE`].
    exact_rows: usize,
    frame_time: f64,
    first_dt: f64,
    last_dt: f64,
    /// The clock's smallest step, which for a coarse clock is its resolution.
    finest_step: Option<f64>,
    gaps: usize,
    gap_time: f64,
    backward_steps: usize,
}

impl ClockCheck {
    /// Takes a reading in nanoseconds, and the frame time that should have passed since the one before.
    #[inline]
    pub fn observe(&mut self, reading: Option<f64>, dt: Nanos) {
        let Some((previous, reading)) = std::mem::replace(&mut self.previous, reading).zip(reading) else { return };
        let (step, dt) = (reading - previous, dt as f64);
        self.rows += 1;
        if step < 0.0 {
            self.backward_steps += 1;
            return;
        }
        if self.frame_time == 0.0 {
            self.first_dt = dt;
        }
        if step > 0.0 && self.finest_step.is_none_or(|finest| step < finest) {
            self.finest_step = Some(step);
        }
        self.exact_rows += usize::from((step - dt).abs() <= TOLERATED_SHARE * dt);
        self.frame_time += dt;
        self.last_dt = dt;
        self.lead += step - dt;
        let rise = self.lead - self.greatest_lead;
        if rise > 0.0 {
            self.greatest_lead = self.lead;
            if rise > dt / 4.0 {
                self.gaps += 1;
                self.gap_time += rise;
            }
        }
    }

    /// The next reading has nothing to do with the last.
    pub fn restart(&mut self) {
        self.previous = None;
    }

    /// How much more time the clock counted than the frames, beyond what its resolution and the ends of the capture
    /// can explain. Negative if it counted less.
    fn unexplained(&self) -> f64 {
        let resolution = self.finest_step.unwrap_or(f64::INFINITY);
        // Where nearly every row matches, the clock is fine enough to show a single missing frame.
        let is_exact = 10 * self.exact_rows >= 9 * self.rows;
        let slack = if is_exact { resolution / 2.0 } else { resolution + self.first_dt + self.last_dt };
        (self.lead.abs() - slack).max(0.0).copysign(self.lead)
    }

    /// Why the rows are not consecutive frames, if they are not.
    fn fault(&self) -> Option<String> {
        let is_many = |count: usize| count > TOLERATED_GAPS && count as f64 > TOLERATED_SHARE * self.rows as f64;
        let (span, unexplained) = (self.frame_time + self.lead, self.unexplained());
        let has_gaps = is_many(self.gaps) && unexplained > TOLERATED_SHARE * span;
        let drift = if unexplained > 0.0 { unexplained - self.gap_time } else { -unexplained };
        if self.rows < FEWEST_ROWS {
            None
        } else if is_many(self.backward_steps) {
            Some(format!("runs backwards {} times", self.backward_steps))
        } else if has_gaps || drift > TOLERATED_DRIFT * span {
            let (span, frames) = (span / 1e9, self.frame_time / 1e9);
            Some(format!("spans {span:.1} s, while the frame times add up to {frames:.1} s"))
        } else {
            None
        }
    }

    /// Whether the frame times add up to the clock's span so well that they must be its steps.
    pub fn agrees_closely(&self) -> bool {
        self.rows >= FEWEST_ROWS && self.unexplained().abs() < TOLERATED_SHARE * self.frame_time
    }

    /// A refusal, or perhaps a notice.
    pub(super) fn verdict(&self) -> Result<Option<String>, String> {
        let Some(Disagreement { clock, remedy, is_overruled, may_hide_a_frame }) = &self.on_disagreement else {
            return Ok(None);
        };
        let missing = self.unexplained();
        match self.fault() {
            Some(fault) if *is_overruled => Ok(Some(format!("the clock {clock} {fault}"))),
            Some(fault) => Err(format!("the rows are not consecutive frames: the clock {clock} {fault}; {remedy}")),
            None if self.gaps > 0 && missing > 0.0 && *may_hide_a_frame && !*is_overruled => Err(format!(
                "the clock {clock} counts {:.0} ms more than the frame times, so either those were limited or the log \
                 was paused; {remedy}",
                self.lead / 1e6
            )),
            None if self.backward_steps > 0 => {
                Ok(Some(format!("the clock {clock} steps back in {} of the rows", self.backward_steps)))
            }
            None if self.gaps > 0 && missing > 0.0 => Ok(Some(format!(
                "by the clock {clock}, {:.0} ms are missing between the rows; that time is left out",
                self.lead / 1e6
            ))),
            None => Ok(None),
        }
    }
}
