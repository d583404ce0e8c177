//! `tickscope diff`.

use anyhow::{Result, ensure};

use super::{
    Verdict,
    args::DiffArgs,
    input,
    options::LaneOptions,
    output,
    report::{analyse, announce},
};
use crate::{
    analysis::diff::Diff,
    report::diff::{self, Pictures},
};

pub fn run(args: &DiffArgs) -> Result<Verdict> {
    ensure!(args.before != "-" || args.after != "-", "only one of the two traces can be standard input");
    ensure!(args.lanes.policy.len() <= 1, "diff runs one policy on each side; use --before-policy and --after-policy");
    // One after the other, so that only one trace is in memory.
    let side = |name: &str, trace: &str, policy: &Option<String>| -> Result<_> {
        let policy = policy.iter().chain(&args.lanes.policy).take(1).cloned().collect();
        let (trace, plan) = input::load(trace, &LaneOptions { policy, ..args.lanes.clone() }, &args.file)?;
        let analysis = analyse(&trace, &plan);
        Ok((Pictures::new(&trace, &analysis, name), analysis))
    };
    let (pictures_before, before) = side("before", &args.before, &args.before_policy)?;
    let (pictures_after, after) = side("after", &args.after, &args.after_policy)?;
    let diff = Diff::new(before, after);
    let breaches = args.gates.breaches(&diff.after)?;
    output::print_as(args.format, &diff, || {
        diff::document(&diff, [pictures_before, pictures_after], args.format.into())
    })?;
    Ok(announce(&breaches))
}
