//! `tickscope report`.

use anyhow::{Context, Result};

use super::{
    Verdict,
    args::{Format, ReportArgs},
    options::GateOptions,
    output,
};
use crate::{
    analysis::{Analysis, gate::Gate},
    lanes::Plan,
    report::{Medium, analysis},
    trace::Trace,
};

pub fn run(args: &ReportArgs) -> Result<Verdict> {
    let (trace, plan) = args.input.load()?;
    let analysis = analyse(&trace, &plan);
    let breaches = args.gates.breaches(&analysis)?;
    output::print_as(args.format, &analysis, || analysis::document(&trace, &plan, &analysis, args.format.into()))?;
    Ok(announce(&breaches))
}

pub fn analyse(trace: &Trace, plan: &Plan) -> Analysis {
    const STEPS: f64 = 1e6;
    let bar = output::progress("analysing", STEPS as u64);
    Analysis::new(trace, plan, |share| bar.inc((share * STEPS) as u64))
}

impl From<Format> for Medium {
    fn from(format: Format) -> Self {
        match format {
            Format::Text => Self::Terminal,
            Format::Json | Format::Markdown => Self::Page,
            Format::Html => Self::IllustratedPage,
        }
    }
}

impl GateOptions {
    pub fn breaches(&self, analysis: &Analysis) -> Result<Vec<String>> {
        let judge = |gate: &Gate| gate.breaches(analysis).with_context(|| format!("--fail-if '{gate}'"));
        let by_gate: Result<Vec<_>> = self.fail_if.iter().map(judge).collect();
        Ok(by_gate?.concat())
    }
}

pub fn announce(breaches: &[String]) -> Verdict {
    for breach in breaches {
        output::say(&format!("failed: {breach}"));
    }
    if breaches.is_empty() { Verdict::Done } else { Verdict::Failed }
}
