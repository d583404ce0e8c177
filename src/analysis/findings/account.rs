//! Puts the account together: the frames, each lane and the loop's mistakes, with nothing claimed twice.

use std::ops::Range;

use serde::Serialize;

use super::{
    cause::Cause,
    coverage::{self, Unchecked},
    finding::Finding,
    frames::{self, Evenness, LaneClaims, SlowCounts, SlowFrames},
    lane::{Explained, Watch, remedies, update_spiral_finding, update_spirals},
    visible,
};
use crate::{
    analysis::{
        lane_summary::LaneSummary,
        mistakes::{Diagnosis, Kind, Mistake},
        words::{count, duration},
    },
    lanes::Subject,
    timestep::Nanos,
    trace::Trace,
};

const REPORT_ON_A_PART: &str = "Report on the frames with unexplained motion alone, with --from and --until.";

#[derive(Debug, Clone, Serialize)]
pub struct Account {
    /// About the game, with the one that explains most first.
    pub findings: Vec<Finding>,
    /// What other policies would do on an observed game's frames.
    pub what_ifs: Vec<Finding>,
    pub unchecked: Vec<Unchecked>,
    /// Causes that are there, each with the graver one whose finding holds them. They must not read as cleared.
    #[serde(skip)]
    pub included: Vec<(Cause, Cause)>,
    pub slow_frames: SlowCounts,
}

/// The slow frames, which are found first since they claim whatever a lane loses in them.
pub struct Survey<'a> {
    trace: &'a Trace,
    game: Option<&'a Subject>,
    slow: SlowFrames,
    hitches: Vec<usize>,
    update_spirals: Vec<Range<usize>>,
}

impl<'a> Survey<'a> {
    /// `game` is the game's own loop, if anything says what it is.
    pub fn new(trace: &'a Trace, game: Option<&'a Subject>) -> Self {
        let slow = SlowFrames::new(trace);
        let hitches = slow.hitches.iter().map(|late| late.index).collect();
        Self { trace, game, slow, hitches, update_spirals: update_spirals(trace, game.map(|game| &game.policy)) }
    }

    pub fn evenness(&self) -> Evenness {
        Evenness::new(self.trace, &self.slow)
    }

    pub fn watch(&self, subject: &Subject) -> Watch<'_> {
        Watch::new(self.trace, &self.slow, &self.hitches, &self.update_spirals, subject)
    }

    /// Says so if leaving out start-up hides a long frame.
    pub fn start_up_notice(&self) -> Option<String> {
        let start_ups = &self.slow.start_ups;
        let longest = start_ups.frames().map(|index| self.trace.frames.dt(index)).max()?;
        (!self.slow.judged.is_empty() && longest - self.slow.median >= visible::LOST_TIME).then(|| {
            let frames = count(start_ups.frames().count() as u64, "frame");
            let left_out = match start_ups.runs() {
                1 if start_ups.contains(0) => format!("the first {frames} as start-up"),
                runs => format!("{frames} as the start-up of {}", count(runs as u64, "run")),
            };
            format!("the findings leave out {left_out}; the longest took {}", duration(longest))
        })
    }

    pub fn account(&self, evenness: &Evenness, lanes: &[(&LaneSummary, &Watch)], diagnosis: &Diagnosis) -> Account {
        let (what_ifs, games): (Vec<_>, Vec<_>) =
            lanes.iter().copied().partition(|(lane, _)| lane.subject.is_what_if());
        let kinds = || diagnosis.mistakes.iter().map(|mistake| mistake.kind);
        let by_mistakes = Explained {
            lost_time: kinds().any(Kind::explains_lost_time),
            error: kinds().any(Kind::explains_animation_error),
            ..Explained::default()
        };

        let claims = self.claims(&games, by_mistakes);
        let mut findings = frames::findings(self.trace, &self.slow, evenness, &claims);
        let by_frames =
            Explained { frames: !findings.is_empty(), short_deltas: evenness.short_deltas(), ..Explained::default() };
        findings.extend(update_spiral_finding(self.trace, &self.update_spirals, remedies(self.trace, self.game)));
        findings.extend(diagnosis.mistakes.iter().map(|mistake| self.mistake(mistake)));
        let by_both = Explained { lost_time: by_mistakes.lost_time, error: by_mistakes.error, ..by_frames };
        findings.extend(games.iter().flat_map(|(lane, watch)| watch.findings(lane, by_both)));
        for spiral in findings.iter_mut().filter(|finding| finding.cause == Cause::Spiral) {
            spiral.blame = frames::culprit(self.trace, &claims.spirals);
        }
        findings.sort_by(|a, b| b.impact_ms.total_cmp(&a.impact_ms));

        let games: Vec<&LaneSummary> = games.iter().map(|&(lane, _)| lane).collect();
        let has_unexplained = findings.iter().any(|finding| finding.cause == Cause::Unexplained);
        let mut unchecked = self.unchecked(&games, diagnosis, has_unexplained);
        unchecked.retain(|unchecked| findings.iter().all(|finding| finding.cause != unchecked.cause));
        let what_ifs = what_ifs.iter().flat_map(|(lane, watch)| watch.findings(lane, by_frames)).collect();
        let included = self.included(&findings, &games);
        unchecked.retain(|unchecked| included.iter().all(|&(cause, _)| cause != unchecked.cause));
        Account { findings, what_ifs, unchecked, included, slow_frames: SlowCounts::of(&self.slow) }
    }

    fn included(&self, findings: &[Finding], games: &[&LaneSummary]) -> Vec<(Cause, Cause)> {
        let has = |cause: Cause| findings.iter().any(|finding| finding.cause == cause);
        let is_slow = games.iter().filter_map(|lane| lane.speed).any(|speed| speed < 1.0 - visible::SPEED_ERROR);
        let candidates = [
            (Cause::Slowdown, Cause::Spiral, !self.slow.slowdowns.is_empty()),
            (Cause::TickBudget, Cause::Spiral, true),
            (Cause::SlowMotion, Cause::Spiral, is_slow),
            (Cause::SlowMotion, Cause::LostRemainder, is_slow),
            (Cause::SlowMotion, Cause::FrameLocked, is_slow),
        ];
        let applying = candidates.into_iter().filter(|&(cause, graver, applies)| applies && has(graver) && !has(cause));
        applying.map(|(cause, graver, _)| (cause, graver)).collect()
    }

    fn claims(&self, games: &[(&LaneSummary, &Watch)], explained: Explained) -> LaneClaims {
        let observed = games.iter().filter(|(lane, _)| lane.subject.is_observed());
        let mut spirals = self.update_spirals.clone();
        spirals.extend(observed.flat_map(|(_, watch)| watch.spirals().iter().cloned()));
        let total_error =
            |lane: &LaneSummary| lane.animation_error_ms.map(|error| error.mean * error.count as f64 * 1e6);
        LaneClaims {
            spirals,
            hitch_loss: games.iter().find_map(|(lane, watch)| watch.hitch_loss(lane)).filter(|_| !explained.lost_time),
            error: games.iter().filter_map(|(lane, _)| total_error(lane)).map(|error| error as Nanos).max(),
        }
    }

    fn mistake(&self, mistake: &Mistake) -> Finding {
        let evidence = mistake.frames.iter().copied().collect();
        let (summary, advice) = (mistake.evidence.clone(), mistake.remedy.clone());
        Finding {
            policy: self.game.and_then(Subject::spelling),
            ..Finding::new(mistake.kind.into(), &evidence, self.trace, summary, advice)
        }
    }

    fn unchecked(&self, games: &[&LaneSummary], diagnosis: &Diagnosis, has_unexplained: bool) -> Vec<Unchecked> {
        // The blend is fitted to most of a run, so a wrong one may be what spoils the rest.
        let blend_may_vary = has_unexplained && games.iter().any(|lane| lane.measures_motion());
        let is_blend = |cause| matches!(cause, Cause::ReversedBlend | Cause::StalePrevious | Cause::UnscaledBlend);
        let lack = |cause: Cause| {
            let of_mistake = diagnosis.unchecked.iter().find(|&&(kind, _)| cause == kind.into());
            of_mistake
                .map(|&(_, remedy)| remedy)
                .or_else(|| coverage::lack(cause, self.trace, &self.slow, games))
                .or((blend_may_vary && is_blend(cause)).then_some(REPORT_ON_A_PART))
        };
        Cause::ALL.iter().filter_map(|&cause| Some(Unchecked { cause, remedy: lack(cause)? })).collect()
    }
}

impl From<Kind> for Cause {
    fn from(kind: Kind) -> Self {
        match kind {
            Kind::VariableStep => Self::VariableStep,
            Kind::FrameLocked => Self::FrameLocked,
            Kind::LostRemainder => Self::LostRemainder,
            Kind::ReversedBlend => Self::ReversedBlend,
            Kind::StalePrevious => Self::StalePrevious,
            Kind::UnscaledBlend => Self::UnscaledBlend,
            Kind::CameraJudder => Self::CameraJudder,
            Kind::MovedOutsideTick => Self::MovedOutsideTick,
            Kind::PolicyDiffers => Self::PolicyDiffers,
        }
    }
}

impl Cause {
    /// Whether it is a mistake in the game's loop that spoils its motion under any policy.
    pub fn is_motion_mistake(self) -> bool {
        Kind::ALL.into_iter().any(|kind| kind.explains_animation_error() && self == kind.into())
    }
}

impl Account {
    /// The causes that were looked for and not found.
    pub fn cleared(&self) -> impl Iterator<Item = Cause> {
        Cause::ALL.iter().copied().filter(|&cause| !self.has(self.reported_as(cause)) && self.lack(cause).is_none())
    }

    /// The cause whose finding would hold this one: usually itself.
    pub fn reported_as(&self, cause: Cause) -> Cause {
        self.included.iter().find(|&&(included, _)| included == cause).map_or(cause, |&(_, graver)| graver)
    }

    pub fn has(&self, cause: Cause) -> bool {
        self.findings.iter().any(|finding| finding.cause == cause)
    }

    /// What to record so that an unchecked cause can be checked.
    pub fn lack(&self, cause: Cause) -> Option<&'static str> {
        self.unchecked.iter().find(|unchecked| unchecked.cause == cause).map(|unchecked| unchecked.remedy)
    }

    /// The outcome in a sentence or two.
    pub fn verdict(&self) -> String {
        let mut found: Vec<&str> = Vec::new();
        for name in self.findings.iter().map(|finding| finding.cause.name()) {
            if !found.contains(&name) {
                found.push(name);
            }
        }
        let checked = count((Cause::ALL.len() - self.unchecked.len()) as u64, "cause");
        let outcome = match found.as_slice() {
            [] if self.unchecked.len() == Cause::ALL.len() => return "The trace is too short to check.".into(),
            [] => format!("Nothing found in the {checked} checked."),
            names => format!("Found: {}.", names.join(", ")),
        };
        match self.unchecked.len() {
            0 => outcome,
            unchecked => format!("{outcome} This trace cannot show {}.", count(unchecked as u64, "other cause")),
        }
    }
}
