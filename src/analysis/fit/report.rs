//! What is known of the game's own loop. Serialized, this is `loop` in the JSON report.

use serde::Serialize;

use super::blanks;
use crate::{
    analysis::{
        distribution::{Dist, Distribution},
        millis,
        words::{count, duration, percent},
    },
    lanes::{Drawing, GameLoop, Origin, Pauses, Plan, Stepping, Subject, tick_cost},
    timestep::{Count, MILLISECOND, Nanos, Overload},
    trace::{Column, Trace},
};

#[derive(Debug, Clone, Serialize)]
pub struct LoopReport {
    /// As `--policy` takes it. None if nothing says, or if no policy fits the ticks.
    pub policy: Option<String>,
    pub origin: Origin,
    /// The share of frames whose ticks the fitted policy reproduces.
    #[serde(rename = "match")]
    pub matched: Option<f64>,
    pub tick_cost_ms: Option<Dist>,
    #[serde(skip)]
    pub tick_costs: Distribution,
    /// Tick work over game time: above 1, no policy keeps up.
    pub load: Option<f64>,
    /// The time in which an observed game ran no ticks although they were due. It is left out of its speed.
    pub paused_ms: Option<f64>,
    /// The loop in a sentence, such as "Your loop is drop:4@50/interpolate, on 100% of frames."
    pub summary: String,
    /// What the trace cannot determine, a sentence each, with how to record it.
    pub unknown: Vec<String>,
}

impl LoopReport {
    /// Of the trace's last segment: after a restart, that is the game as it now is.
    pub fn new(trace: &Trace, plan: &Plan) -> Self {
        let segments = plan.segments(trace.frames.len());
        let subject = segments.last().map_or_else(Subject::assumed, |segment| segment.lanes[0].subject.clone());
        let game = subject.game();
        let workload = game.and_then(|game| game.workload);
        let timed = game.filter(|_| workload.is_some()).map_or(0..0, |game| game.start..trace.frames.len());
        let costs: Distribution = timed.filter_map(|index| tick_cost(&trace.frames, index)).collect();
        let paused = game.map(|game| Paused::in_run(trace, game));
        let mut unknown = match game {
            Some(game) => unknown(trace, game),
            None if blanks::are_too_many(&trace.frames) => vec![blanks::TOO_MANY.to_owned()],
            None => vec![NO_TICKS.to_owned()],
        };
        unknown.extend(paused.iter().flat_map(|paused| [paused.sentence(), paused.sentence_on_blanks()]).flatten());
        Self {
            policy: subject.spelling().filter(|_| subject.origin != Origin::Assumed),
            origin: subject.origin,
            matched: game.filter(|game| game.stepping.has_policy()).map(|game| game.matched),
            tick_cost_ms: costs.brief(),
            tick_costs: costs,
            load: workload.map(|workload| workload.load),
            summary: summary(&subject),
            paused_ms: paused.map(|paused| millis(paused.time)),
            unknown,
        }
    }
}

/// Less pausing than this is the frame or two before a game's first tick.
const LEAST_PAUSE: Nanos = 100 * MILLISECOND;

#[derive(Default)]
struct Paused {
    stretches: u64,
    time: Nanos,
    /// Of the whole run.
    share: f64,
    /// The time of the frames whose ticks are unknown, which is no pause.
    blank_time: Nanos,
}

impl Paused {
    fn in_run(trace: &Trace, game: &GameLoop) -> Self {
        let frames = &trace.frames;
        let (mut pauses, mut total) = (Pauses::new(game.step()), Self::default());
        let mut was_paused = false;
        for index in game.start..frames.len() {
            let is_blank = frames.whole(Column::Ticks, index).is_none();
            let is_paused = pauses.ticks(frames, index).is_none() && !is_blank;
            total.blank_time += if is_blank { frames.dt(index) } else { 0 };
            total.stretches += u64::from(is_paused && !was_paused);
            total.time += if is_paused { frames.dt(index) } else { 0 };
            was_paused = is_paused;
        }
        Self { share: total.time as f64 / (frames.duration() - frames.time_of_first(game.start)) as f64, ..total }
    }

    fn sentence_on_blanks(&self) -> Option<String> {
        (self.blank_time >= LEAST_PAUSE).then(|| {
            let time = duration(self.blank_time);
            format!("The ticks of {time} of frames were not recorded, so that time is left out of the speed.")
        })
    }

    fn sentence(&self) -> Option<String> {
        (self.time >= LEAST_PAUSE).then(|| {
            format!(
                "Frames went on without ticks {}, for {} ({} of the run). That is taken as pausing and left out of the \
                 speed. If the game was not meant to pause, it stalled.",
                if self.stretches == 1 { "once".into() } else { count(self.stretches, "time") },
                duration(self.time),
                percent(self.share)
            )
        })
    }
}

const NO_TICKS: &str = "The trace holds none of the game's ticks, so ticks, speed and animation error come from a \
                        model. To measure them, record the game with `tickscope recorder`.";

fn summary(subject: &Subject) -> String {
    let policy = &subject.policy;
    let Some(game) = subject.game() else {
        return match subject.origin {
            Origin::Assumed => format!("The game's policy is unknown. As a what-if, {policy} is assumed."),
            Origin::Declared => format!("The trace declares {policy}."),
            Origin::Given | Origin::Fitted => format!("You gave {policy} as the policy."),
        };
    };
    let rate = policy.rate();
    match game.stepping {
        Stepping::Accumulator | Stepping::Variable => format!("Your loop is {}.", game.describe()),
        Stepping::FrameLocked => {
            format!("Your loop runs the same steps of 1/{rate} s in every frame, which no policy does.")
        }
        Stepping::UnknownRule if game.knows_step => {
            format!("Your loop ticks in steps of 1/{rate} s, by a rule that no policy reproduces.")
        }
        Stepping::UnknownRule => {
            format!("Your loop ticks about {rate} times a second, by a rule that no policy reproduces.")
        }
        Stepping::UnknownVariable => "Your loop's ticks vary in length, by a rule that no policy reproduces.".into(),
    }
}

fn unknown(trace: &Trace, game: &GameLoop) -> Vec<String> {
    let mut sentences = Vec::new();
    let rule = game.policy.rule();
    let largest_burst =
        || (game.start..trace.frames.len()).filter_map(|index| trace.frames.whole(Column::Ticks, index)).max();
    if let Overload::Clamp(limit) = rule.overload()
        && game.stepping == Stepping::Accumulator
        && game.reached_limit
        && largest_burst() == Some(i64::from(limit) - 1)
    {
        sentences.push(format!(
            "The clamp is inferred to be {limit} steps, though no frame ran over {} ticks. In floats, a clamped \
             accumulator often falls just short of its last step, which is harmless.",
            limit - 1
        ));
    }
    if game.stepping == Stepping::Accumulator && !game.reached_limit {
        let most = count(largest_burst().unwrap_or(0) as u64, "tick");
        let has_limit = rule.overload() != Overload::Unbounded || !rule.filters().is_empty();
        let limit = if has_limit { "That limit is untested" } else { "Its limit, if it has one, is unknown" };
        sentences.push(format!("{limit}: none reached, up to {most} in a frame. A longer hitch would show it."));
    }
    if game.stepping == Stepping::Accumulator && !game.rivals.is_empty() {
        let rivals: Vec<String> = game.rivals.iter().take(4).map(|rival| rival.rule().to_string()).collect();
        sentences.push(format!("The ticks fit {} as well. More hitches would tell them apart.", rivals.join(" and ")));
    }
    if game.stepping == Stepping::UnknownRule {
        sentences.push(
            "The game may scale or smooth its delta in a way of its own. If one tick steps the physics several times, \
             name the tick with the recorder's `tick`."
                .into(),
        );
    }
    if !game.knows_step {
        sentences.push(
            "The tick rate is counted, and the speed rests on it. Record each tick's step in seconds (sim_ns).".into(),
        );
    }
    match game.drawing {
        Drawing::Unknown => sentences.push(
            "How it draws is unknown, and so are its animation error and presentation delay. \
             Record positions with `watch` and `drawn`."
                .into(),
        ),
        Drawing::Stated(presentation) if rule.count() != Count::Variable => sentences.push(format!(
            "No positions were recorded, so animation error and presentation delay are modelled as /{}. \
             To measure them, use `watch` and `drawn`.",
            presentation.name()
        )),
        Drawing::Measured(motion) if motion.blend.is_none() => sentences.push(
            "How it draws is unknown: the watched object moved too little to tell, or no known blend gives its drawn positions."
                .into(),
        ),
        _ => {}
    }
    if game.workload.is_none() {
        sentences.push("The ticks were not timed (tick_ns), so what-if lanes take them to be free.".into());
    }
    sentences
}
