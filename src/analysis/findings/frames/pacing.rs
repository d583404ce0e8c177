//! `uneven-pacing`: frame lengths that alternate or scatter.

use super::{
    blame::Blame,
    grid::vsync,
    lengths::{jump, mean_length},
    slow::{Late, SlowFrames},
};
use crate::{
    analysis::{
        findings::{
            cause::Cause,
            finding::{Evidence, Finding},
            nearby::Nearby,
            visible,
        },
        words::{count, duration, percent},
    },
    timestep::{MILLISECOND, Nanos},
    trace::{DisplayBasis, Table, Trace, Vsync},
};

/// Frames that start up to a millisecond early or late, as a sleep leaves them, differ by less than this.
const LEAST_JUMP: Nanos = 4 * MILLISECOND;
/// Nor is a change of under a tenth of the frame seen.
const LEAST_JUMP_ONE_IN: Nanos = 10;
/// Shorter frames all fit within one refresh of nearly any display.
const LEAST_LONGER: Nanos = 8 * MILLISECOND;
/// A loop takes about this many frames to get back in step after a long one.
const RECOVERY_FRAMES: usize = 2;
/// A change over this many frames is still seen as uneven, and not as a new frame rate.
const WAVE_FRAMES: usize = 4;
/// Fewer short frames than this may be chance.
const LEAST_SHORT_FRAMES: u64 = 3;

#[derive(Debug, Default)]
pub struct Pacing {
    /// Each frame with half its jump, which is how far it is from even.
    uneven: Evidence,
    /// The sums of the shorter and the longer frame of each jump.
    shorter: Nanos,
    longer: Nanos,
    /// Lone frames far shorter than those around, each with the time that it lacks.
    short: Evidence,
    short_time: Nanos,
    /// Frames whose length has changed visibly over a few frames, each with half of that change.
    waves: Evidence,
}

impl Pacing {
    pub fn new(trace: &Trace, slow: &SlowFrames, accounted_for: &[usize]) -> Self {
        let frames = &trace.frames;
        let mut pacing = Self { waves: waves(trace, slow, accounted_for), ..Self::default() };
        let mut explained = Nearby::new(accounted_for, 0, RECOVERY_FRAMES);
        let mut lengths = slow.judged.clone().zip(frames.dts(slow.judged.clone()));
        let mut previous = lengths.next().map_or(0, |(_, dt)| dt);
        for (index, dt) in lengths {
            let (shorter, longer) = (previous.min(dt), previous.max(dt));
            previous = dt;
            let jump = longer - shorter;
            let is_visible = jump > LEAST_JUMP && jump * LEAST_JUMP_ONE_IN >= longer && longer >= LEAST_LONGER;
            if !is_visible || explained.covers(index) {
                continue;
            }
            let is_in_slowdown = slow.slowdown_at(index).or(slow.slowdown_at(index - 1)).is_some();
            if is_in_slowdown || !reaches_the_display(trace, index) {
                continue;
            }
            pacing.uneven.add(index, jump / 2);
            pacing.shorter += shorter;
            pacing.longer += longer;
            if let Some(lack) = lack_of_lone_short_frame(frames, index) {
                pacing.short.add(index, lack);
                pacing.short_time += dt;
            }
        }
        pacing
    }

    /// The lone short frames and their mean length, if there are enough to matter.
    pub fn short_frames(&self) -> Option<(&Evidence, Nanos)> {
        (self.short.count >= LEAST_SHORT_FRAMES).then(|| (&self.short, self.short_time / self.short.count as Nanos))
    }

    /// The frames that jump, up to a thousand.
    pub fn frames(&self) -> &[usize] {
        if self.uneven.is_empty() { &self.waves.frames } else { &self.uneven.frames }
    }

    pub fn finding(&self, trace: &Trace, slow: &SlowFrames) -> Option<Finding> {
        let judged = slow.judged.len() as u64;
        let finding = |evidence, summary, advice: &str| {
            Some(Finding::new(Cause::UnevenPacing, evidence, trace, summary, advice.into()))
        };
        // Each lone short frame makes two jumps.
        let short = self.short_frames().filter(|(short, _)| 3 * short.count >= self.uneven.count);
        let is_frequent = self.uneven.is_frequent(judged);
        if let Some((short, length)) = short.or(self.short_frames().filter(|_| !is_frequent))
            && slow.timer.is_none()
        {
            let (deltas, usual) = (count(short.count, "delta"), duration(slow.median));
            let summary = format!("{deltas} of only {} came among frames of {usual}.", duration(length));
            let advice = "Such a frame is shown for as long as the others, but moves the game far less. Find what lets \
                          it skip its wait or reset the clock, or smooth the delta.";
            return finding(short, summary, advice);
        }
        let is_crowded = !slow.crowded.is_empty();
        if !is_frequent && (self.waves.is_frequent(judged) || (is_crowded && self.uneven.is_empty())) {
            self.waves.frames.first()?;
            let summary = format!(
                "Frame lengths rise and fall in waves: in {} of the frames, by about {} within {WAVE_FRAMES} frames.",
                percent(self.waves.share(judged)),
                duration(2 * self.waves.mean()),
            );
            return finding(&self.waves, summary, advice(trace, slow));
        }
        if self.uneven.is_empty() || (!is_frequent && !is_crowded) {
            return None;
        }
        let mean = |sum: Nanos| duration(sum / self.uneven.count as Nanos);
        let summary = format!(
            "Frame lengths jump between about {} and {} in {} of the frames.{}",
            mean(self.shorter),
            mean(self.longer),
            percent(self.uneven.share(judged)),
            slow.timer.map_or(String::new(), timer_sentence),
        );
        let rises = self.frames().iter().filter(|&&index| trace.frames.dt(index) > trace.frames.dt(index - 1));
        let blame = Blame::of(trace, rises.map(|&index| Late { index, excess: jump(&trace.frames, index) }));
        let summary = blame.added_to(summary);
        finding(&self.uneven, summary, advice(trace, slow))
    }
}

fn waves(trace: &Trace, slow: &SlowFrames, accounted_for: &[usize]) -> Evidence {
    let (frames, judged) = (&trace.frames, slow.judged.clone());
    let mut explained = Nearby::new(accounted_for, 0, WAVE_FRAMES + RECOVERY_FRAMES);
    let mut crowded = Nearby::new(&slow.crowded, 0, 0);
    let later = (judged.start + WAVE_FRAMES).min(judged.end)..judged.end;
    let changes = frames.dts(later.clone()).zip(frames.dts(judged)).map(|(dt, earlier)| (dt - earlier).abs());
    let mut evidence = Evidence::default();
    for (index, change) in later.zip(changes) {
        let is_large = change >= visible::JOLT && change * LEAST_JUMP_ONE_IN >= 2 * frames.dt(index);
        if !(is_large || crowded.covers(index)) || explained.covers(index) || trace.has_generated_frames {
            continue;
        }
        let is_in_slowdown = slow.slowdown_at(index).or(slow.slowdown_at(index - WAVE_FRAMES)).is_some();
        if !is_in_slowdown && reaches_the_display(trace, index) {
            evidence.add(index, change.max(visible::JOLT) / 2);
        }
    }
    evidence
}

pub fn timer_sentence(tick: Nanos) -> String {
    format!(" The frame lengths are multiples of {}, the mark of a coarse timer.", duration(tick))
}

pub const TIMER_ADVICE: &str = "Read a high-resolution clock, and do not pace frames with a plain sleep. On Windows, \
                                call timeBeginPeriod(1) or wait on a high-resolution timer.";

fn advice(trace: &Trace, slow: &SlowFrames) -> &'static str {
    match vsync(trace) {
        _ if slow.timer.is_some() => TIMER_ADVICE,
        Vsync::On => {
            "Vsync is already on. Even out the work between frames, or cap the frame rate at a fraction of the refresh \
             rate that the game can hold."
        }
        _ => {
            "Even out the work between frames, and pace them: wait for a deadline that advances by one period each \
             frame, at a rate that the game can hold."
        }
    }
}

/// Where the display is known, a jump that it does not show is the clock's noise, and `display` reports it.
fn reaches_the_display(trace: &Trace, index: usize) -> bool {
    if trace.basis.display == DisplayBasis::FrameStart {
        return true;
    }
    let shown = |back: usize| trace.shown_at(index.checked_sub(back)?);
    let shown_jump = || Some((shown(0)? - 2 * shown(1)? + shown(2)?).abs());
    shown_jump().is_some_and(|shown| 2 * shown >= jump(&trace.frames, index).max(LEAST_JUMP))
}

/// What a frame lacks, if it is under half as long as the steady frames on both sides, which do not make up for it.
fn lack_of_lone_short_frame(frames: &Table, index: usize) -> Option<Nanos> {
    if index < 3 || index + 3 >= frames.len() {
        return None;
    }
    let norm = mean_length(frames, index - 3..index);
    let lack = norm - frames.dt(index);
    let is_steady = || (index - 3..=index + 3).all(|at| at == index || (frames.dt(at) - norm).abs() < norm / 5);
    (lack >= visible::JOLT && 2 * lack >= norm && is_steady()).then_some(lack)
}
