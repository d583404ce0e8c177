//! Says why a policy was picked, and what the figures leave out.

use super::{
    candidates::is_bounded,
    situation::{CostBasis, Situation},
};
use crate::{
    analysis::{
        findings::visible,
        lane_summary::LaneSummary,
        mistakes::{self, Kind},
        words::{count, duration, number, percent, span},
    },
    lanes::{GameLoop, Pacing, Plan, Stepping},
    timestep::Presentation,
    trace::{DisplayBasis, Trace},
};

pub struct Reasoning<'a> {
    pub trace: &'a Trace,
    pub situation: &'a Situation,
    /// The game as it is, if its policy is known.
    pub now: Option<&'a LaneSummary>,
    /// The best candidate, even if the current policy is kept.
    pub pick: &'a LaneSummary,
    pub keeps: bool,
}

/// A lane's figures as the end of a sentence, leaving out what is unknown.
fn figures(lane: &LaneSummary) -> String {
    let mut text =
        format!("at {} fps and {} speed", number(lane.fps.unwrap_or(0.0)), percent(lane.speed.unwrap_or(0.0)));
    let error = lane.animation_error_ms.map(|error| format!("a mean animation error of {}", span(error.mean)));
    let delay = lane.presentation_delay_ms.map(|delay| format!("a presentation delay (p99) of {}", span(delay.p99)));
    let parts: Vec<String> = error.into_iter().chain(delay).collect();
    if !parts.is_empty() {
        text = format!("{text}, with {}", parts.join(" and "));
    }
    text
}

impl Reasoning<'_> {
    fn game(&self) -> Option<&GameLoop> {
        self.situation.current.as_ref()?.subject.game()
    }

    pub fn reason(&self) -> String {
        let (pick, would) = (&self.pick.subject.policy, figures(self.pick));
        let Some(now) = self.now else {
            return format!(
                "The game's own policy is unknown, so there is nothing to compare with. This one would run {would}."
            );
        };
        let is = if now.subject.is_observed() { "The game ran" } else { "The current policy would run" };
        let now = format!("{is} {}.", figures(now));
        let sentences = match (self.keeps, *pick == self.situation.base) {
            (true, true) => vec!["No other policy would be visibly better.".into(), now],
            (true, false) => vec![
                "No other policy would be visibly better.".into(),
                now,
                format!("The best found, {pick}, would run {would}."),
            ],
            (false, _) => vec![now, format!("This one would run {would}.")],
        };
        self.overload()
            .into_iter()
            .chain(sentences)
            .chain(self.foreign_error())
            .chain(self.missing_limit())
            .collect::<Vec<_>>()
            .join(" ")
    }

    fn overload(&self) -> Option<String> {
        let (cost, fitting) = self.situation.cost.zip(self.situation.fitting_rate)?;
        let rate = self.situation.base.rate();
        let evidence = match cost.basis {
            CostBasis::Update | CostBasis::Frame => "Going by the time spent in update, a tick costs up to",
            CostBasis::Given => "As given, a tick costs",
            CostBasis::Measured => "Under load a tick costs",
        };
        Some(format!(
            "{evidence} {}, more than its step of {}, so no limit helps: a higher one only makes frames longer. \
             Make ticks cheaper, or tick at {fitting} Hz, where they would take {} of the time.",
            duration(cost.time),
            duration(rate.period()),
            percent(cost.load(fitting)),
        ))
    }

    fn foreign_error(&self) -> Option<String> {
        let error = |lane: &LaneSummary| lane.animation_error_ms.map_or(0.0, |error| error.mean);
        let is_foreign = self.keeps && self.game().is_some() && error(self.now?) > error(self.pick) + 1.0;
        is_foreign.then(|| "The rest of the game's error lies in how it draws, not in its policy.".into())
    }

    fn missing_limit(&self) -> Option<String> {
        let is_fixed = self.situation.base.rule().count().is_fixed();
        let sentence = match self.game() {
            _ if self.keeps || is_bounded(&self.situation.base) => return None,
            Some(game) if game.stepping == Stepping::Accumulator && !game.reached_limit => {
                "No frame met a limit, so the trace cannot show whether the loop has one. If it has, keep it."
            }
            Some(game) if !game.stepping.has_policy() => return None,
            _ if is_fixed => "It also limits what a long overload can pile up, which the current policy does not.",
            _ => "Its results also would not depend on the frame rate.",
        };
        Some(sentence.into())
    }

    pub fn notes(&self, plan: &Plan) -> Vec<String> {
        let chosen = if self.keeps { &self.situation.base } else { &self.pick.subject.policy };
        let is_fixed = chosen.rule().count().is_fixed();
        let workload = self.game().and_then(|game| game.workload);
        let is_faster = self.now.is_some_and(|now| self.pick.fps > now.fps.map(|fps| 1.5 * fps));
        let notes = [
            (self.now.is_none(), "To have the game's own policy fitted, record it with `tickscope recorder`."),
            (
                self.trace.basis.display == DisplayBasis::FrameStart
                    && self.situation.engine.is_none_or(|engine| engine.settings(chosen).is_none()),
                "This trace has no display times, so filters cannot be judged and were not tried. If the game ran \
                 under vsync, pass --display-hz.",
            ),
            (
                is_fixed && chosen.presentation() == Presentation::Raw,
                "It draws raw, which judders wherever the frame rate does not divide the tick rate.",
            ),
            (
                self.keeps && self.game().is_some_and(|game| game.presentation().is_none()),
                "How the game draws is unknown. These figures hold if it interpolates.",
            ),
            (
                !self.keeps && chosen.presentation() == Presentation::Extrapolate,
                "Interpolation does not fit --max-delay. Extrapolation overshoots at collisions, which these figures \
                 do not show.",
            ),
            (
                !self.keeps && is_faster && workload.is_some_and(|workload| workload.pacing == Pacing::Nothing),
                "The trace shows no frame limiter and no vsync. If the game has one, it will cap that frame rate.",
            ),
            (
                self.situation.fitting_rate.is_some()
                    && self.situation.cost.is_some_and(|cost| cost.basis == CostBasis::Update),
                "The figures keep the recorded frames, which fewer ticks would shorten. The current recorder times \
                 the ticks, and gives a forecast.",
            ),
        ];
        let general = notes.into_iter().filter(|&(applies, _)| applies).map(|(_, note)| note.to_owned());
        self.mistakes(plan).chain(self.slow_motion()).chain(general).collect()
    }

    /// Those that lie in the game's code, which no policy changes.
    fn mistakes(&self, plan: &Plan) -> impl Iterator<Item = String> {
        let is_beyond_a_policy =
            |kind| !matches!(kind, Kind::VariableStep | Kind::FrameLocked | Kind::LostRemainder | Kind::PolicyDiffers);
        let found = mistakes::diagnose(self.trace, plan).mistakes.into_iter();
        let in_this_run = found
            .filter(|mistake| mistake.frames.last().is_some_and(|(index, _)| self.situation.frames.contains(index)));
        in_this_run
            .filter(move |mistake| is_beyond_a_policy(mistake.kind))
            .map(|mistake| format!("`tickscope report` finds a mistake that no policy mends. {}", mistake.remedy))
    }

    fn slow_motion(&self) -> Option<String> {
        if self.pick.speed >= Some(1.0 - visible::SPEED_ERROR) || self.situation.fitting_rate.is_some() {
            return None;
        }
        let is_measured =
            self.situation.cost.is_some_and(|cost| matches!(cost.basis, CostBasis::Given | CostBasis::Measured));
        Some(match self.situation.ceiling {
            Some(ticks) if !is_measured => format!(
                "The trace keeps needing over {} in a frame, and does not show that ticks are cheap. If they are not, \
                 a higher limit would only make frames longer, so none was tried. Time them with `tickscope recorder`, \
                 or give --tick-cost.",
                count(ticks as u64, "tick")
            ),
            Some(_) => "Ticks take most of their step, so a higher limit would only make frames longer. Make them \
                        cheaper, or try lower rates with --tick-rates."
                .into(),
            None => "Some frames are too long for any limit that was tried, since catching up much more than 250 ms looks like a \
                     jump. If they are a loading screen, cut them out with --from or --until."
                .into(),
        })
    }
}
