//! Times every feature through the interface that users call, and prints Markdown tables.
//!
//! `cargo bench` runs every section; `cargo bench -- peer links` runs those named. docs/performance.md has the method.

#![expect(clippy::unwrap_used, reason = "a benchmark that cannot run should stop")]
#![expect(
    clippy::cast_possible_truncation,
    clippy::cast_precision_loss,
    clippy::cast_sign_loss,
    reason = "counts become averages"
)]

mod commands;
mod dashboard;
mod forecasts;
mod inputs;
#[path = "../../tests/support/pty.rs"]
#[expect(dead_code, reason = "the tests use the rest")]
mod pty;
mod recorder;
mod stepper;

const SECTIONS: [(&str, fn()); 12] = [
    ("peer", commands::against_polars),
    ("commands", commands::each_command),
    ("importers", commands::each_importer),
    ("forecasts", forecasts::against_real_runs),
    ("stepper", stepper::each_policy),
    ("recorder", recorder::in_love),
    ("views", dashboard::each_view),
    ("links", dashboard::each_link),
    ("replay", dashboard::replay_keys),
    ("exits", dashboard::each_exit),
    ("burn", dashboard::burn_against_model),
    ("memory", dashboard::memory),
];

fn main() {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    for (name, run) in SECTIONS {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            println!("\n## {name}\n");
            run();
        }
    }
}

fn row(name: &str, cells: impl IntoIterator<Item = String>) {
    println!("| {name} | {} |", cells.into_iter().collect::<Vec<_>>().join(" | "));
}

fn heading(name: &str, columns: &[&str]) {
    row(name, columns.iter().map(ToString::to_string));
    row("---", columns.iter().map(|_| "--:".into()));
}

/// The value at the nearest rank.
fn quantile(values: impl IntoIterator<Item = f64>, quantile: f64) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values[((quantile * values.len() as f64).ceil() as usize).max(1) - 1]
}
