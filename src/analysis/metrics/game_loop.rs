//! The metrics of the game's own loop: the figures of `loop` in the JSON report.

use super::metric::{
    Better::{Lower, Neither},
    Metric,
    Reading::{Number, Spread},
    Unit, metrics,
};
use crate::analysis::fit::LoopReport;

metrics! { LoopReport;
    MATCH: "match", "frames that the policy reproduces", Share, Neither, |game| Number(game.matched);
    TICK_COST: "tick_cost_ms", "tick cost", Millis, Lower, |game| Spread(game.tick_cost_ms, Some(&game.tick_costs));
    LOAD: "load", "load", Share, Lower, |game| Number(game.load);
    PAUSED: "paused_ms", "time paused", Millis, Neither, |game| Number(game.paused_ms);
}
