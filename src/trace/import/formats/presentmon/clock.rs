//! Finds a capture's own clock, which gives away rows that were sorted or left out.

use std::collections::HashMap;

use crate::{
    rank::quantile,
    trace::{
        Unit,
        import::{
            formats::presents::Timing,
            table::{Head, Line, plain},
        },
    },
};

const PRESENT_CLOCKS: &[&str] = &["timeinseconds", "timeinms", "timeinqpc", "timeindatetime", "qpctime"];
const START_CLOCKS: &[&str] = &[
    "cpustarttime",
    "cpustarttimeinms",
    "cpustarttimeinseconds",
    "cpustartqpc",
    "cpustartqpctime",
    "cpustartqpctimeinms",
    "cpustartdatetime",
];

/// By preference, the clock that is read where the frame times start and end.
pub fn find(header: &Line, timing: Timing) -> Option<usize> {
    let names = match timing {
        Timing::BetweenPresents => [PRESENT_CLOCKS, START_CLOCKS],
        Timing::FromFrameStart => [START_CLOCKS, PRESENT_CLOCKS],
    };
    names.into_iter().flatten().find_map(|name| header.column(name))
}

/// How many nanoseconds the clock counts in. Its name does not tell: versions differ, and so do performance counters.
pub fn tick(head: &Head, header: usize, clock: usize, interval: &[usize], key: [Option<usize>; 3]) -> Option<f64> {
    /// Nearly every machine's performance counter runs at 10 MHz.
    const USUAL_COUNTER_TICK: f64 = 100.0;
    let [clock_notation, notation] = [clock, interval[0]].map(|column| head.notation(header + 1, column));
    let mut latest = HashMap::new();
    let ticks = head.rows(header + 1).filter_map(|row| {
        let now = clock_notation.parse(row.cell(clock))?;
        let dt = interval.iter().map(|&at| notation.parse(row.cell(at))).sum::<Option<f64>>().filter(|&dt| dt > 0.0)?;
        let (then, earlier) = latest.insert(key.map(|at| at.map(|at| row.cell(at))), (now, dt))?;
        Some([earlier, dt].map(|dt| dt * Unit::Ms.nanos() / (now - then).abs()))
    });
    // A clock that stood still gives no measure.
    let ticks: Vec<[f64; 2]> = ticks.filter(|[tick, _]| tick.is_finite()).collect();
    let quartiles = |which: usize| [0.25, 0.5, 0.75].map(|share| quantile(ticks.iter().map(|it| it[which]), share));
    let is_counter = plain(head.lines[header].cell(clock)).contains("qpc");
    for which in 0..2 {
        if let [Some(low), Some(tick), Some(high)] = quartiles(which) {
            // Rows that were thinned evenly also give a steady figure, but a whole fraction of the usual one.
            let thinning = USUAL_COUNTER_TICK / tick;
            if is_counter && high < low * 1.001 && (thinning < 0.9 || (thinning - thinning.round()).abs() > 0.01) {
                return Some(tick);
            }
        }
    }
    let measured = quartiles(0)[1]?;
    let distance = |tick: &f64| (tick / measured).ln().abs();
    [Unit::S.nanos(), Unit::Ms.nanos(), USUAL_COUNTER_TICK]
        .into_iter()
        .min_by(|a, b| distance(a).total_cmp(&distance(b)))
}
