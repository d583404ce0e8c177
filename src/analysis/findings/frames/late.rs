//! The findings on frames that are too long: `hitch`, `slowdown` and `missed-refresh`.

use std::ops::Range;

use super::{
    blame::Blame,
    grid::vsync,
    lengths::mean_length,
    slow::{Late, SlowFrames},
};
use crate::{
    analysis::{
        findings::{
            cause::Cause,
            finding::{Evidence, Finding},
        },
        words::{count, duration, fps, percent},
    },
    rank::median,
    timestep::Nanos,
    trace::{Table, Trace, Vsync},
};

/// The game time that a policy gives up in hitches. Each sentence starts with a space.
#[derive(Debug)]
pub struct HitchLoss {
    pub summary: String,
    pub advice: String,
}

fn evidence(frames: &[Late]) -> Evidence {
    frames.iter().map(|late| (late.index, late.excess)).collect()
}

fn blamed(finding: Finding, blame: Blame) -> Finding {
    Finding { summary: blame.added_to(finding.summary), blame: blame.culprit, ..finding }
}

pub fn hitch(trace: &Trace, hitches: &[Late], loss: Option<&HitchLoss>) -> Option<Finding> {
    hitches.first()?;
    let evidence = evidence(hitches);
    let lengths = || hitches.iter().map(|late| trace.frames.dt(late.index));
    let (shortest, longest) = (lengths().min()?, lengths().max()?);
    let norm = duration(median(hitches.iter().map(|late| trace.frames.dt(late.index) - late.excess))?);
    let took = match (duration(shortest), duration(longest)) {
        (shortest, longest) if shortest == longest => longest,
        (shortest, longest) => format!("{shortest} to {longest}"),
    };
    let rhythm = rhythm(&trace.frames, hitches).filter(|&gap| gap > 2 * longest);
    let summary = format!(
        "{} took {took} among frames of {norm}: {} too long in all.{}",
        count(evidence.count, "frame"),
        duration(evidence.total),
        rhythm_sentence(rhythm),
    );
    let blame = Blame::of(trace, hitches.iter().copied());
    let fallback =
        "Find what runs in these frames (loading, garbage collection, shader compilation) and spread it out.";
    let mut advice = format!("No policy hides a freeze. {}", blame.remedy.as_deref().unwrap_or(fallback));
    advice.extend(loss.map(|loss| loss.advice.as_str()));
    let mut finding = blamed(Finding::new(Cause::Hitch, &evidence, trace, summary, advice), blame);
    finding.summary.extend(loss.map(|loss| loss.summary.as_str()));
    Some(finding)
}

/// The time between late frames, if it is steady.
fn rhythm(frames: &Table, late: &[Late]) -> Option<Nanos> {
    let gaps: Vec<Nanos> =
        late.array_windows().take(100).map(|[one, next]| frames.time(next.index) - frames.time(one.index)).collect();
    let usual = median(gaps.iter().copied())?;
    let steady = gaps.iter().filter(|&&gap| (gap - usual).abs() <= usual / 8).count();
    (steady >= 2 && 5 * steady >= 4 * gaps.len()).then_some(usual)
}

fn rhythm_sentence(gap: Option<Nanos>) -> String {
    gap.map_or(String::new(), |gap| format!(" They come about every {}.", duration(gap)))
}

/// The hitches within the stretches count only as far as the stretch's own pace.
pub fn slowdown(trace: &Trace, slow: &SlowFrames, stretches: &[Range<usize>]) -> Option<Finding> {
    let frames = &trace.frames;
    let worst = stretches.iter().max_by_key(|&stretch| {
        (mean_length(frames, stretch.clone()) - slow.usual_at(stretch.start)).saturating_mul(stretch.len() as Nanos)
    })?;
    let late = stretches.iter().cloned().flatten().map(|index| {
        let hitch = slow.hitches.binary_search_by_key(&index, |late| late.index).ok();
        let claimed = hitch.map_or(0, |at| slow.hitches[at].excess);
        Late { index, excess: (frames.dt(index) - claimed - slow.usual_at(index)).max(0) }
    });
    let evidence: Evidence = late.clone().map(|late| (late.index, late.excess)).collect();
    let length = |stretch: &Range<usize>| frames.time_of_first(stretch.end) - frames.time_of_first(stretch.start);
    let mut summary = format!(
        "The frame rate falls from {} to {} fps for {} ({}), from {} into the trace.",
        fps(slow.usual_at(worst.start)),
        fps(mean_length(frames, worst.clone())),
        duration(length(worst)),
        count(worst.len() as u64, "frame"),
        duration(trace.first_time + frames.time_of_first(worst.start)),
    );
    if stretches.len() > 1 {
        let total = duration(stretches.iter().map(length).sum());
        summary = format!("{summary} That is the worst of {} slow stretches, which last {total}.", stretches.len());
    }
    // What ran in a hitch says nothing of the frames around it.
    let is_hitch = |index: usize| slow.hitches.binary_search_by_key(&index, |late| late.index).is_ok();
    let blame = Blame::of(trace, late.filter(|late| !is_hitch(late.index)));
    let fallback = "Profile that stretch: find what the game does there that it does not do elsewhere.";
    let advice = blame.remedy.clone().unwrap_or(fallback.into());
    Some(blamed(Finding::new(Cause::Slowdown, &evidence, trace, summary, advice), blame))
}

pub fn missed_refresh(trace: &Trace, misses: &[Late], refresh: Nanos) -> Option<Finding> {
    misses.first()?;
    let evidence = evidence(misses);
    let is_known = vsync(trace) == Vsync::On;
    let summary = format!(
        "{} ({}) lasted an extra refresh of {}, {} in all.{}{}",
        count(evidence.count, "frame"),
        percent(evidence.share(trace.frames.len() as u64)),
        duration(refresh),
        duration(evidence.total),
        rhythm_sentence(rhythm(&trace.frames, misses)),
        if is_known { "" } else { " The refresh is inferred from the frame lengths." },
    );
    let advice = format!(
        "These frames were not ready in time. Trim their work to fit {}, or use variable refresh, which shows a late \
         frame as soon as it is ready.",
        duration(trace.frames.dt(evidence.worst_frame).saturating_sub(evidence.worst).max(refresh)),
    );
    let finding = Finding::new(Cause::MissedRefresh, &evidence, trace, summary, advice);
    Some(blamed(finding, Blame::of(trace, misses.iter().copied())))
}
