//! `tickscope report`.

use anyhow::Result;

use super::{
    Verdict,
    args::{Format, ReportArgs},
    options::GateOptions,
    output,
};
use crate::{
    analysis::Analysis,
    lanes::Plan,
    report::{analysis, timeline},
    trace::Trace,
};

pub fn run(args: &ReportArgs) -> Result<Verdict> {
    let (trace, plan) = args.input.load()?;
    let analysis = analyse(&trace, &plan);
    let breaches = args.gates.breaches(&analysis)?;
    output::print_as(args.format, &analysis, || {
        let charts = if args.format == Format::Html { timeline::charts(&trace, &plan) } else { Vec::new() };
        analysis::document(&analysis, charts)
    })?;
    Ok(announce(&breaches))
}

pub fn analyse(trace: &Trace, plan: &Plan) -> Analysis {
    let bar = output::progress("analysing", 1);
    Analysis::new(trace, plan, |lanes| {
        bar.set_length(lanes as u64);
        bar.inc(1);
    })
}

impl GateOptions {
    pub fn breaches(&self, analysis: &Analysis) -> Result<Vec<String>> {
        let by_gate: Result<Vec<_>, _> = self.fail_if.iter().map(|gate| gate.breaches(analysis)).collect();
        Ok(by_gate?.concat())
    }
}

pub fn announce(breaches: &[String]) -> Verdict {
    for breach in breaches {
        output::say(&format!("failed: {breach}"));
    }
    if breaches.is_empty() { Verdict::Done } else { Verdict::Failed }
}
