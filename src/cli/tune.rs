//! `tickscope tune`.

use anyhow::{Result, bail, ensure};

use super::{
    Verdict,
    args::{Language, TuneArgs},
    output,
};
use crate::{
    analysis::tune::{Goal, TuneError, is_simple, tune},
    engines::love,
    report::tuning,
};

pub fn run(args: &TuneArgs) -> Result<Verdict> {
    const STEPS: f64 = 1e6;
    ensure!(args.input.lanes.policy.len() <= 1, "--policy names the game's current policy here; give it once");
    let (trace, plan) = args.input.load()?;
    let goal = Goal { max_delay: args.max_delay, tick_rates: args.tick_rates.clone() };
    let bar = output::progress("searching", STEPS as u64);
    let result = tune(&trace, &plan, &goal, |share| bar.inc((share * STEPS) as u64));
    drop(bar);
    let found = match result {
        Ok(found) => found,
        Err(error @ TuneError::DelayOutOfReach(_)) => {
            output::say(&format!("failed: {error}"));
            return Ok(Verdict::Failed);
        }
        Err(error) => bail!("{}: {error}", trace.source.name),
    };

    match args.emit {
        None => output::print_as(args.format, &found, || tuning::document(&trace, &found))?,
        Some(Language::Lua) => {
            // An engine's rule that is worth keeping may need stages that a short loop lacks; the runner-up does not.
            let simple =
                found.candidates.iter().map(|lane| &lane.subject.policy).find(|policy| is_simple(policy.rule()));
            let policy = simple.unwrap_or(&found.recommended.subject.policy);
            output::say(&format!("note: this loop runs {policy}. {}", found.reason));
            for note in &found.notes {
                output::say(&format!("note: {note}"));
            }
            output::print(&love::game_loop(policy))?;
        }
    }
    Ok(Verdict::Done)
}
