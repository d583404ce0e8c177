//! The causes that lie in the frames themselves: hitches and an uneven display.

use std::ops::Range;

use super::{Cause, Evidence, Finding, START_UP_FRAMES};
use crate::{
    analysis::{
        LaneSummary, millis,
        words::{count, duration, percent},
    },
    timestep::{MILLISECOND, Nanos},
    trace::{Column, DisplayBasis, Table, Trace},
};

/// A hitch is judged against the median of this many frames on either side.
const NEIGHBOURS: usize = 8;
/// Filters spread a hitch over about this many later frames.
const AFTERMATH: usize = 10;
/// Display time that moves by less than this against the frame start goes unseen.
const VISIBLE_SHIFT: Nanos = 2 * MILLISECOND;

pub struct Survey<'a> {
    pub(super) trace: &'a Trace,
    /// Each hitch's index, and how much longer than its neighbours it is.
    hitches: Vec<(usize, Nanos)>,
}

impl<'a> Survey<'a> {
    pub fn new(trace: &'a Trace) -> Self {
        let indices = START_UP_FRAMES..trace.frames.len();
        Self { trace, hitches: indices.filter_map(|index| Some((index, excess(&trace.frames, index)?))).collect() }
    }

    /// The next stretch, from this frame on, that start-up or a hitch already explains.
    pub(super) fn next_explained(&self, index: usize) -> Range<usize> {
        if index < START_UP_FRAMES {
            return 0..START_UP_FRAMES;
        }
        let next = self.hitches.partition_point(|&(hitch, _)| hitch + AFTERMATH <= index);
        self.hitches.get(next).map_or(usize::MAX..usize::MAX, |&(hitch, _)| hitch..hitch + AFTERMATH)
    }

    /// The median frame time, from a sample.
    pub(super) fn typical_dt(&self, frames: Range<usize>) -> Nanos {
        // An odd stride does not fall in step with frames that alternate.
        let stride = (frames.len() / 1000) | 1;
        median(self.trace.frames.dts(frames).step_by(stride))
    }

    /// Adds its own findings to the lanes', and puts the one that explains most first.
    pub fn rank(&self, lanes: &[LaneSummary], mut findings: Vec<Finding>) -> Vec<Finding> {
        findings.extend(self.hitch(lanes));
        findings.extend(self.uneven_display(lanes));
        findings.sort_by(|a, b| b.impact_ms.total_cmp(&a.impact_ms));
        findings
    }

    fn hitch(&self, lanes: &[LaneSummary]) -> Option<Finding> {
        self.hitches.first()?;
        let mut evidence = Evidence::default();
        self.hitches.iter().for_each(|&(index, excess)| evidence.add(index, excess));
        let (excess, worst) = evidence.worst;
        let longest = self.trace.frames.dt(worst);
        let summary = format!(
            "{} far longer than the frames around, {} too long in all; the worst took {} among frames of {}.{}{}",
            count(evidence.count, "frame"),
            duration(evidence.total),
            duration(longest),
            duration(longest - excess),
            self.rhythm()
                .filter(|&gap| gap > 2 * longest)
                .map_or(String::new(), |gap| format!(" They come about every {}.", duration(gap))),
            self.blame().unwrap_or_default(),
        );
        let mut advice = "No policy hides a freeze: find what runs in these frames (loading, garbage collection, \
                          shader compilation) and spread it out."
            .to_owned();
        if lanes.iter().any(|lane| lane.triggers > 0 && lane.dropped_ms > 0.0) {
            advice += " Meanwhile a higher limit would keep the time that the game now drops.";
        }
        Some(evidence.into_finding(Cause::Hitch, self.trace.first_frame, summary, advice))
    }

    /// The time between hitches, if it is steady.
    fn rhythm(&self) -> Option<Nanos> {
        let between = |pair: &[(usize, Nanos)]| self.trace.frames.dts(pair[0].0..pair[1].0).sum();
        let gaps: Vec<Nanos> = self.hitches.windows(2).take(100).map(between).collect();
        let (least, most) = (*gaps.iter().min()?, *gaps.iter().max()?);
        (gaps.len() >= 2 && most - least < most / 5).then_some(least.midpoint(most))
    }

    /// Where the time went, if the game timed its own work.
    fn blame(&self) -> Option<String> {
        let (mut update, mut draw, mut whole) = (0.0, 0.0, 0.0);
        for &(index, _) in &self.hitches {
            // A frame's dt holds the work of the frame before it.
            update += self.trace.frames.get(Column::Update, index - 1)?;
            draw += self.trace.frames.get(Column::Draw, index - 1)?;
            whole += self.trace.frames.dt(index) as f64;
        }
        let elsewhere = (whole - update - draw).max(0.0);
        let places = [
            (update, "in update"),
            (draw, "in draw"),
            (elsewhere, "outside update and draw (present, events, the system)"),
        ];
        let (time, place) = places.into_iter().max_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(format!(" {} of their time was spent {place}.", percent(time / whole)))
    }

    fn uneven_display(&self, lanes: &[LaneSummary]) -> Option<Finding> {
        if self.trace.basis.display == DisplayBasis::FrameStart {
            return None;
        }
        let (mut evidence, mut shown, mut previous, mut explained) = (Evidence::default(), 0, None, 0..0);
        for index in 0..self.trace.frames.len() {
            let Some(display) = self.trace.display(index) else { continue };
            let shift = (display - previous.replace(display).unwrap_or(display)).abs();
            shown += 1;
            if index >= explained.end {
                explained = self.next_explained(index);
            }
            if shift >= VISIBLE_SHIFT && index < explained.start {
                evidence.add(index, shift);
            }
        }
        // A policy that snaps or averages may already hide it.
        let errors = lanes.iter().filter_map(|lane| lane.animation_error_ms);
        let suffered = errors.map(|error| error.mean * f64::from(shown)).fold(0.0, f64::max);
        let share = evidence.count as f64 / f64::from(shown);
        if evidence.count < 5 || share < 0.05 || suffered < millis(evidence.total) / 2.0 {
            return None;
        }
        let summary = format!(
            "In {} of the frames shown, the time from frame start to display changes by 2 ms or more ({} on average), \
             so evenly simulated motion is shown unevenly.",
            percent(share),
            duration(evidence.mean()),
        );
        let advice = "Interpolation cannot mend this. Use vsync or variable refresh with a frame rate that the game \
                      holds; if the display is steady and the clock is noisy, `tickscope tune` finds a filter.";
        let finding = evidence.into_finding(Cause::UnevenDisplay, self.trace.first_frame, summary, advice.into());
        Some(Finding { impact_ms: finding.impact_ms.min(suffered), ..finding })
    }
}

/// How much longer than its neighbours a frame is, if it is a hitch.
#[inline]
fn excess(frames: &Table, index: usize) -> Option<Nanos> {
    let dt = frames.dt(index);
    // It must stand out, and last long enough to be seen: the longer it lasts, the less it need stand out.
    let ceiling = (dt * 2 / 5).min(dt - 12 * MILLISECOND).max((dt / 2).min(dt - 30 * MILLISECOND));
    let is_short = |at: usize| at < frames.len() && frames.dt(at) <= ceiling;
    // Three glances rule out nearly every frame: a run of long ones has a short frame this near one of its ends.
    let before = index.saturating_sub(NEIGHBOURS);
    if ceiling < 0 || !(is_short(index - 1) || is_short(before) || is_short(index + NEIGHBOURS)) {
        return None;
    }
    let around = frames.dts(before..frames.len().min(index + NEIGHBOURS + 1));
    let short = around.clone().filter(|&dt| dt <= ceiling).count();
    (2 * short > around.len()).then(|| dt - median(around))
}

fn median(frames: impl Iterator<Item = Nanos>) -> Nanos {
    let mut times: Vec<Nanos> = frames.collect();
    let middle = times.len() / 2;
    *times.select_nth_unstable(middle).1
}
