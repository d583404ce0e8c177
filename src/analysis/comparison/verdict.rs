//! Which lane to choose, and why.

use super::flaw::{self, Flaw};
use crate::{
    analysis::{
        findings::{Finding, visible},
        lane_summary::LaneSummary,
        millis,
        words::{number, span},
    },
    timestep::Presentation,
};

/// Speeds that differ by less look the same in the table.
const SHOWN_SPEED: f64 = 0.005;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Choice {
    Lane(usize),
    /// No lane is ahead of another by enough to matter.
    Any,
    /// What is needed is not among the lanes.
    NoneOfThem,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Verdict {
    pub choice: Choice,
    /// At most 76 columns, without the lane's name.
    pub reason: String,
    /// One for each lane, likewise.
    pub sentences: Vec<String>,
}

/// How a lane ranks: each field decides only where those before it tie.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent tie-breakers, in order")]
struct Rank {
    flaw: Option<(Flaw, f64)>,
    is_unlimited: bool,
    /// Overshooting at every collision is worse than a step of delay.
    extrapolates: bool,
    is_slower: bool,
    drops_more: bool,
    is_later: bool,
}

/// `findings` are the game's own. Every what-if is free of its mistakes, and must not get the credit for that.
pub fn verdict(lanes: &[LaneSummary], findings: &[Finding]) -> Verdict {
    let has_game = lanes.iter().any(|lane| lane.subject.is_observed());
    let mistake = findings.iter().map(|finding| finding.cause).find(|cause| has_game && cause.is_motion_mistake());
    let ranks = ranks(lanes);
    let describe = |(lane, rank): (&LaneSummary, &Rank)| match mistake {
        Some(mistake) if lane.subject.is_observed() => format!("Its motion is spoilt by {mistake}."),
        _ => sentence(lane, rank.flaw.map(|(flaw, _)| flaw)),
    };
    let sentences = lanes.iter().zip(&ranks).map(describe).collect();
    let (choice, reason) = match mistake {
        Some(mistake) => {
            (Choice::NoneOfThem, format!("Mend {mistake} first: no policy mends this mistake in your loop."))
        }
        None => choose(lanes, &ranks),
    };
    Verdict { choice, reason, sentences }
}

fn choose(lanes: &[LaneSummary], ranks: &[Rank]) -> (Choice, String) {
    // The first of equals, so that an observed game keeps its place against a what-if that is no better.
    let best = (0..lanes.len()).reduce(|best, next| if ranks[next] < ranks[best] { next } else { best });
    let runner_up = best.and_then(|best| {
        let behind = ranks.iter().filter(|&&rank| rank > ranks[best]);
        behind.copied().reduce(|nearest, next| if next < nearest { next } else { nearest })
    });
    let (Some(best), Some(runner_up)) = (best, runner_up) else {
        return (Choice::Any, "No difference that a player could see.".into());
    };
    if ranks[best].is_unlimited && ranks.iter().any(|rank| !rank.is_unlimited) {
        return (
            Choice::NoneOfThem,
            "The lane that does best has no limit on its debt; try a high limit instead.".into(),
        );
    }
    let is_outrun = lanes.iter().any(|lane| flaw::speed_error(lane) + SHOWN_SPEED < flaw::speed_error(&lanes[best]));
    let reason = match runner_up.flaw {
        Some((Flaw::WrongSpeed | Flaw::Drift, _)) if is_outrun && runner_up.flaw != ranks[best].flaw => {
            "Lanes nearer to full speed have graver flaws"
        }
        _ => reason(ranks[best], runner_up),
    };
    let ties = ranks.iter().filter(|&&rank| rank == ranks[best]).count() > 1;
    (Choice::Lane(best), format!("{reason}{}.", if ties { "; another does as well" } else { "" }))
}

fn ranks(lanes: &[LaneSummary]) -> Vec<Rank> {
    let flaws: Vec<_> = lanes.iter().map(|lane| flaw::gravest(lane, lanes)).collect();
    let rank = |(lane, &flaw): (&LaneSummary, &Option<(Flaw, f64)>)| {
        let equals = || lanes.iter().zip(&flaws).filter(|&(_, &other)| other == flaw).map(|(other, _)| other);
        let delay = |lane: &LaneSummary| lane.own_delay_ms().unwrap_or(f64::MAX);
        let is_known = lane.own_delay_ms().is_some();
        Rank {
            flaw,
            is_unlimited: flaw::is_unlimited(lane),
            extrapolates: lane.subject.presentation() == Some(Presentation::Extrapolate),
            is_slower: equals().any(|other| other.fps.zip(lane.fps).is_some_and(|(other, own)| own < 0.9 * other)),
            drops_more: equals().any(|other| lane.dropped_ms - other.dropped_ms >= millis(visible::LOST_TIME)),
            is_later: is_known && equals().any(|other| delay(lane) - delay(other) >= millis(visible::DELAY)),
        }
    };
    lanes.iter().zip(&flaws).map(rank).collect()
}

fn reason(best: Rank, next: Rank) -> &'static str {
    match next.flaw.filter(|_| next.flaw != best.flaw) {
        Some((Flaw::Spiral | Flaw::Crawl, _)) => "It keeps frames coming under this load",
        Some((Flaw::UnfixedStep, _)) => "Its physics are the same at any frame rate",
        Some((Flaw::WrongSpeed | Flaw::Drift, _)) => "It stays nearest to full speed",
        Some((Flaw::Judder, _)) => "It has the smoothest motion",
        Some((Flaw::Unlimited, _)) => "It limits the catch-up after a stall",
        None if next.is_unlimited && !best.is_unlimited => "It limits the catch-up after a stall",
        None if next.extrapolates && !best.extrapolates => "It is as smooth, and never overshoots",
        None if next.is_slower && !best.is_slower => "It has the highest frame rate",
        None if next.drops_more && !best.drops_more => "It loses the least game time",
        None => "It is as smooth, with the least delay",
    }
}

fn sentence(lane: &LaneSummary, flaw: Option<Flaw>) -> String {
    let says = |measured, modelled| if lane.subject.is_observed() { measured } else { modelled };
    let fps = number(lane.fps.unwrap_or(0.0));
    let speed = format!("{:.0}%", 100.0 * flaw::speed(lane).unwrap_or(0.0));
    let error = flaw::error_ms(lane).map_or_default(span);
    match flaw {
        Some(Flaw::Spiral) => {
            format!(
                "{}: frames grow to {}, and nothing stops them.",
                says("Spiralled", "Would spiral"),
                span(lane.longest_frame_ms)
            )
        }
        Some(Flaw::Crawl) => format!("{} at {fps} fps and {speed} speed.", says("Crawled", "Would crawl")),
        Some(Flaw::UnfixedStep) => "Its physics change with the frame rate; its zeros are by construction.".into(),
        Some(Flaw::WrongSpeed | Flaw::Drift) => format!("{} at {speed} speed and {fps} fps.", says("Ran", "Would run")),
        Some(Flaw::Judder) => format!("{}: motion is off by {error} a frame.", says("Juddered", "Would judder")),
        Some(Flaw::Unlimited) => {
            format!("{} up here, but nothing limits its debt after a stall.", says("Kept", "Would keep"))
        }
        None => sound(lane, says("Ran", "Would run")),
    }
}

fn sound(lane: &LaneSummary, runs: &str) -> String {
    let pace = if lane.dropped_ms >= millis(visible::LOST_TIME) {
        format!("near full speed, losing {}", span(lane.dropped_ms))
    } else {
        "at full speed".into()
    };
    match lane.own_delay_ms() {
        _ if lane.subject.presentation() == Some(Presentation::Extrapolate) => {
            format!("{runs} {pace}; overshoots at collisions.")
        }
        Some(delay) => format!("{runs} {pace}, drawn {} late.", span(delay)),
        None => format!("{runs} {pace}."),
    }
}
