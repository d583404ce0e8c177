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
    /// Whether the user listed the tick rates to try.
    pub is_rate_given: bool,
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
            .chain(self.failed_check())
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

    /// A fault of the current policy that this trace's frames may not bring out.
    fn failed_check(&self) -> Option<String> {
        let (check, current) = (self.situation.failed_check?, &self.situation.base);
        if current.rule().count().is_fixed() && current.presentation() == Presentation::Raw {
            let judders =
                "The current policy draws raw, so it judders at any frame rate that does not divide the tick rate.";
            return Some(judders.into());
        }
        is_bounded(current).then(|| format!("The current policy fails `tickscope check` on {check}."))
    }

    pub fn notes(&self, plan: &Plan) -> Vec<String> {
        let chosen = if self.keeps { &self.situation.base } else { &self.pick.subject.policy };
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
        let particular = [self.own_loop(), self.lowered_rate(), self.slow_motion()];
        self.mistakes(plan).chain(particular.into_iter().flatten()).chain(general).collect()
    }

    fn own_loop(&self) -> Option<String> {
        let (engine, pick) = (self.situation.engine?, &self.pick.subject.policy);
        let has_settings = engine.choices(&self.situation.base, pick.rate()).is_some();
        (!self.keeps && has_settings && engine.settings(pick).is_none()).then(|| {
            format!(
                "{}'s usual stepping fails `tickscope check` with any settings, so this policy needs another loop: {}.",
                engine.name, engine.remedies.interpolate
            )
        })
    }

    fn lowered_rate(&self) -> Option<String> {
        let (rate, ceiling) = (self.situation.base.rate(), self.situation.ceiling?);
        let is_lowered = !self.keeps && !self.is_rate_given && self.pick.subject.policy.rate() != rate;
        (is_lowered && self.situation.fitting_rate.is_none()).then(|| {
            format!(
                "At {rate} Hz a limit of {} loses time in any mild dip. Ticks are not known to be cheap enough for a \
                 higher limit, so the tick rate is lower instead.{}",
                count(ceiling as u64, "tick"),
                if self.knows_cost() {
                    ""
                } else {
                    " To keep it, time them with `tickscope recorder`, or give --tick-cost."
                }
            )
        })
    }

    fn knows_cost(&self) -> bool {
        self.situation.cost.is_some_and(|cost| matches!(cost.basis, CostBasis::Given | CostBasis::Measured))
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
        Some(match self.situation.ceiling {
            Some(ticks) if !self.knows_cost() => format!(
                "The trace keeps needing over {} in a frame, and does not show that ticks are cheap. If they are not, \
                 a higher limit would only make frames longer, so none was tried. Time them with `tickscope recorder`, \
                 or give --tick-cost.",
                count(ticks as u64, "tick")
            ),
            Some(_) => "Ticks take most of their step, so a higher limit would only make frames longer. Make them \
                        cheaper, or try lower rates with --tick-rates."
                .into(),
            None => "Some frames are too long for any limit that was tried, since catching up much more than \
                     250 ms looks like a jump. If they are a loading screen, cut them out with --from or --until."
                .into(),
        })
    }
}
