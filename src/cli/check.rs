//! `tickscope check`.

use anyhow::Result;

use super::{Verdict, args::CheckArgs, options, output};
use crate::{
    scene::check,
    timestep::{Policy, Rate},
};

pub fn run(args: &CheckArgs) -> Result<Verdict> {
    let mut policies = options::policies(&args.policy, args.tick_rate)?;
    if policies.is_empty() {
        policies.push(Policy::default().with_rate(args.tick_rate.unwrap_or(Rate::DEFAULT)));
    }
    let (mut lines, mut verdict) = (Vec::new(), Verdict::Done);
    for policy in &policies {
        lines.push(format!("{policy}\n"));
        for check in check::run(policy) {
            lines.push(format!("{}  {}: {}", if check.passed { "pass" } else { "FAIL" }, check.name, check.claim));
            lines.extend(check.evidence.iter().map(|evidence| format!("      {evidence}")));
            lines.push(String::new());
            verdict = if check.passed { verdict } else { Verdict::Failed };
        }
    }
    output::print(&lines.join("\n"))?;
    Ok(verdict)
}
