//! The lane of a real game: its ticks, their cost and the moment that it drew are read from the trace.

use std::sync::Arc;

use super::{
    follower::{Followed, Follower},
    frame::{ErrorMeter, LaneFrame, Totals},
    game::{Drawing, GameLoop, Stepping},
    motion::{Blend, BlendInputs, Moment, Motion, Watcher},
    pauses::Pauses,
};
use crate::{
    timestep::Nanos,
    trace::{Column, Trace},
};

/// Differences of time up to this are the arithmetic's, not the game's.
const ROUNDING: Nanos = 1000;

#[derive(Debug, Clone)]
pub struct Observed {
    game: Arc<GameLoop>,
    pauses: Pauses,
    follower: Follower,
    watcher: Watcher,
    totals: Totals,
    /// Wall time that the game has not simulated, pauses aside.
    behind: Nanos,
    pending: Nanos,
    /// The length of the latest tick.
    step: Nanos,
    latest_burst: u64,
    latest_stride: f64,
    /// The latest frame's drawn moment.
    moment: Moment,
    /// How far that trails the latest state.
    trailing: Nanos,
    /// Whether that was just where the fitted blend puts it.
    was_as_fitted: bool,
    /// The share of the latest frame by which the picture fell behind.
    slip: f64,
    errors: ErrorMeter,
}

impl Observed {
    pub fn new(game: &Arc<GameLoop>) -> Self {
        Self {
            game: Arc::clone(game),
            pauses: Pauses::new(game.step()),
            follower: Follower::new(&game.policy),
            watcher: Watcher::default(),
            totals: Totals::default(),
            behind: 0,
            pending: Follower::new(&game.policy).pending(),
            step: game.step(),
            latest_burst: 1,
            latest_stride: 0.0,
            moment: Moment { amount: 1.0, margin: 0.0 },
            trailing: 0,
            was_as_fitted: false,
            slip: 0.0,
            errors: ErrorMeter::default(),
        }
    }

    #[inline(always)]
    pub fn read(&mut self, trace: &Trace, index: usize) -> LaneFrame {
        let frames = &trace.frames;
        let mut frame = LaneFrame {
            index,
            time: frames.time(index),
            dt: frames.dt(index),
            ticks: frames.whole(Column::Ticks, index).unwrap_or(0) as u64,
            trigger: None,
            dropped: 0,
            leftover: None,
            state_age: None,
            work: frames.whole(Column::TickWork, index),
            output: trace.output(index),
            lag: 0,
            error: None,
            is_drawn: true,
            is_paused: false,
        };
        self.totals.wall += frame.dt;
        if self.pauses.ticks(frames, index).is_some() {
            let learned = self.account_for_time(frames.whole(Column::Simulated, index), &mut frame);
            self.place_picture(trace, learned, &mut frame);
        } else {
            frame.is_paused = true;
            self.totals.paused += frame.dt;
            self.follower.forget_phase();
            self.errors = ErrorMeter::default();
        }
        frame.lag = self.behind + self.trailing;
        frame
    }

    /// Divides the frame's `dt` into simulated, pending and dropped. Returns the shift of phase that it revealed.
    #[inline(always)]
    fn account_for_time(&mut self, simulated: Option<Nanos>, frame: &mut LaneFrame) -> Nanos {
        let stepping = self.game.stepping;
        let recorded = simulated.filter(|_| frame.ticks > 0 && self.game.knows_step);
        let simulated = recorded.unwrap_or_else(|| self.step.saturating_mul(frame.ticks as Nanos));
        if frame.ticks > 0 {
            self.latest_burst = frame.ticks;
            if !stepping.leaves_time_over() {
                self.step = simulated / frame.ticks as Nanos;
            }
        }
        let Followed { trigger, learned, contradiction } = self.follower.follow(frame.dt, frame.ticks);
        let pending = if stepping.leaves_time_over() { self.follower.pending() } else { 0 };
        // Where no rule fits, a shift of phase may as well be time that was lost.
        let learned = if stepping == Stepping::Accumulator { learned } else { 0 };
        if stepping.has_policy() {
            frame.trigger = trigger.filter(|_| contradiction == 0);
            frame.leftover = Some(self.follower.leftover());
        }
        let unexplained = frame.dt + learned - simulated - (pending - std::mem::replace(&mut self.pending, pending));
        // A recorder rounds each frame's game time to nanoseconds, and a game's step may be a float.
        frame.dropped = if unexplained.abs() > ROUNDING * (1 + frame.ticks as Nanos) { unexplained } else { 0 };
        self.behind += frame.dt - simulated;
        self.totals.simulated += simulated;
        self.totals.dropped += frame.dropped;
        if self.totals.paused > 0 {
            // The frames at the edges of a pause were not paused after all.
            self.totals.paused -= learned;
        }
        learned
    }

    /// Finds the drawn moment, and from it the state age and the animation error.
    #[inline(always)]
    fn place_picture(&mut self, trace: &Trace, learned: Nanos, frame: &mut LaneFrame) {
        let inputs = BlendInputs {
            alpha: if self.game.stepping.leaves_time_over() { self.follower.alpha() } else { 0.0 },
            step_seconds: self.step as f64 * 1e-9,
            ticks: frame.ticks,
            latest_burst: self.latest_burst,
        };
        let (blend, seen) = match self.game.drawing {
            Drawing::Measured(motion) => (motion.blend, self.sight(&motion, trace, frame)),
            Drawing::Stated(presentation) => {
                let blend = Blend::of(presentation);
                (Some(blend), Some(Moment { amount: blend.amount(inputs), margin: 0.0 }))
            }
            Drawing::Unknown => (None, None),
        };
        // Where nothing shows the drawn moment, the lag is the lost time alone.
        let fitted = blend.unwrap_or(Blend::Extrapolate).amount(inputs);
        let margin_before = self.moment.margin;
        let Some(seen) = seen else {
            self.set_moment(Moment { amount: fitted, margin: 0.0 });
            self.errors = ErrorMeter::default();
            return;
        };
        // Of the moments that round to the drawn position, the fitted blend's is the likeliest.
        let is_as_fitted = blend.is_some() && (fitted - seen.amount).abs() <= seen.margin;
        self.set_moment(if is_as_fitted { Moment { amount: fitted, ..seen } } else { seen });
        let is_exact = std::mem::replace(&mut self.was_as_fitted, is_as_fitted) && is_as_fitted;
        let doubt = if is_exact { learned.abs() } else { ((margin_before + seen.margin) * self.step as f64) as Nanos };

        if !is_as_fitted && matches!(blend, Some(Blend::Interpolate | Blend::Extrapolate)) {
            // A steady tick count hides the phase, but a sound blend shows it.
            let beyond_margin =
                seen.amount.clamp(fitted - 1.0, fitted + 1.0) - fitted - seen.margin.copysign(seen.amount - fitted);
            self.follower.suggest((beyond_margin * self.step as f64) as Nanos);
            self.pending = self.follower.pending();
        }

        frame.state_age = Some(self.pending + self.trailing);
        let gap = trace.display(frame.index).map(|display| self.behind + self.trailing + display);
        let shift = gap.and_then(|gap| Some(gap - self.errors.previous_gap.replace(gap)?));
        let error = shift.map(|shift| self.beyond_change_of_speed(shift, frame.dt) - doubt);
        frame.error = error.map(|error| if error > ROUNDING { error } else { 0 });
    }

    /// A game that scales its time falls behind evenly. No policy does that, and `dropped` already accounts for it.
    #[inline]
    fn beyond_change_of_speed(&mut self, shift: Nanos, dt: Nanos) -> Nanos {
        if self.game.stepping != Stepping::UnknownRule {
            return shift.abs();
        }
        let slip_before = std::mem::replace(&mut self.slip, shift as f64 / dt.max(1) as f64);
        shift.abs().min((shift - (slip_before * dt as f64) as Nanos).abs())
    }

    #[inline(always)]
    fn sight(&mut self, motion: &Motion, trace: &Trace, frame: &LaneFrame) -> Option<Moment> {
        let sighting = self.watcher.look(&trace.frames, frame.index, frame.ticks)?;
        let stride = sighting.stride().length();
        let is_travelling = motion.is_travelling(stride, self.latest_stride);
        if is_travelling || frame.ticks > 0 && stride < self.latest_stride {
            self.latest_stride = stride;
        }
        motion.moment(&sighting, stride, self.latest_burst).filter(|_| is_travelling)
    }

    #[inline]
    fn set_moment(&mut self, moment: Moment) {
        self.moment = moment;
        self.trailing = ((1.0 - moment.amount) * self.step as f64) as Nanos;
    }

    pub fn totals(&self) -> Totals {
        self.totals
    }

    pub fn tick_seconds(&self) -> f64 {
        if self.game.stepping == Stepping::Accumulator {
            1.0 / self.game.policy.rate().as_hz()
        } else {
            self.step as f64 / 1e9
        }
    }

    pub fn blend(&self) -> f64 {
        if matches!(self.game.drawing, Drawing::Unknown) { self.follower.alpha() } else { self.moment.amount }
    }
}
