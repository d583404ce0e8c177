//! A loop in Lua that ticks exactly as a policy does.

use crate::timestep::{Filter, Overload, Policy, Presentation};

/// The loop for a policy of the stages that `tune` searches: `max-dt`, `snap`, `mean`, and a limit in ticks.
pub fn game_loop(policy: &Policy) -> String {
    let rate = policy.exact_rate();
    let (mut state, mut body) = (Vec::new(), Vec::new());
    for (index, filter) in policy.rule().filters().iter().enumerate() {
        match *filter {
            Filter::MaxDt(limit) => body.push(format!("delta = math.min(delta, {limit} * SCALE) -- max-dt")),
            Filter::Snap(refresh) => {
                let period = i128::from(refresh.nanos()) * i128::from(rate.cycles()) / i128::from(refresh.cycles());
                body.extend([
                    format!("local snapped = {period} * math.max(1, math.min(8, math.floor(delta / {period} + 0.5))) -- snap"),
                    "if math.abs(delta - snapped) < 200000 * SCALE then delta = snapped end".into(),
                ]);
            }
            Filter::Mean { frames, .. } => {
                let mean = if state.is_empty() { "mean".into() } else { format!("mean{index}") };
                let history = vec!["STEP"; frames as usize].join(", ");
                state.push(format!("local {mean} = {{ {history}, sum = {frames} * STEP, remainder = 0 }}"));
                body.extend([
                    format!("{mean}.sum = {mean}.sum + delta - table.remove({mean}, 1) -- mean"),
                    format!("table.insert({mean}, delta)"),
                    format!("delta = math.floor(({mean}.sum + {mean}.remainder) / {frames})"),
                    format!("{mean}.remainder = {mean}.sum + {mean}.remainder - delta * {frames}"),
                ]);
            }
            Filter::Outlier(_) | Filter::Smooth => {}
        }
    }
    body.push(match policy.rule().overload() {
        Overload::Clamp(steps) => format!("accumulator = math.min(accumulator + delta, {steps} * STEP) -- clamp"),
        _ => "accumulator = accumulator + delta".into(),
    });
    body.push(match policy.rule().overload() {
        Overload::Carry(steps) => format!("local due = math.min(math.floor(accumulator / STEP), {steps}) -- carry"),
        _ => "local due = math.floor(accumulator / STEP)".into(),
    });
    body.push("accumulator = accumulator - due * STEP".into());
    body.push(match policy.rule().overload() {
        Overload::Drop(steps) => format!("for _ = 1, math.min(due, {steps}) do fixedUpdate(TICK_SECONDS) end -- drop"),
        _ => "for _ = 1, due do fixedUpdate(TICK_SECONDS) end".into(),
    });
    body.push(match policy.presentation() {
        Presentation::Interpolate => "alpha = math.min(accumulator / STEP, 1)".into(),
        Presentation::Extrapolate => "alpha = 1 + math.min(accumulator / STEP, 1)".into(),
        Presentation::Raw => "alpha = 1".into(),
    });

    format!(
        "-- A fixed-timestep loop for LÖVE. Put it below your fixedUpdate(dt), in place of love.update,\n\
         -- and in love.draw use previous + (current - previous) * alpha.\n\
         TICKSCOPE_POLICY = \"{policy}\" -- the recorder writes this into its traces\n\
         alpha = 0\n\
         \n\
         -- Time is kept in whole numbers (nanoseconds times SCALE): with seconds, a limit can come one tick short.\n\
         local SCALE, STEP = {}, {}\n\
         local TICK_SECONDS = STEP / SCALE / 1e9\n\
         local accumulator = 0\n{}\
         \n\
         function love.update(dt)\n  local delta = math.floor(dt * 1e9 + 0.5) * SCALE\n  {}\nend\n",
        rate.cycles(),
        rate.nanos(),
        state.into_iter().map(|line| line + "\n").collect::<String>(),
        body.join("\n  "),
    )
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;
    use crate::{testing::installed, timestep::Stepper, trace::synth};

    #[test]
    fn under_luajit_the_loop_ticks_and_blends_as_its_policy_does() {
        if installed("luajit").is_none() {
            return;
        }
        let recipes =
            ["60hz,jitter=0.15ms,hitch=300ms/1s,for=5s", "75hz,for=2s", "50hz,for=2s", "12hz,jitter=30ms,for=5s"];
        let frames: Vec<i64> = recipes
            .iter()
            .map(|recipe| synth::generate(recipe).unwrap().frames)
            .flat_map(|frames| frames.dts(0..frames.len()).collect::<Vec<_>>())
            .collect();
        let seconds: Vec<String> = frames.iter().map(|&dt| (dt as f64 / 1e9).to_string()).collect();
        let file = tempfile::NamedTempFile::new().unwrap();
        // At 25, 50, 75, 90 and 100 Hz a clamp written in seconds gives four ticks for five.
        for rate in ["25", "50", "59.94", "60", "75", "90", "100"] {
            for rule in ["clamp:5", "snap:60+mean:4+drop:8", "max-dt:100ms+mean:3+carry:2", "mean:2+mean:3", "bevy"] {
                let policy: Policy = format!("{rule}@{rate}").parse().unwrap();
                let program = format!(
                    "love, ticks = {{}}, 0\nfunction fixedUpdate() ticks = ticks + 1 end\n{}\n\
                     for _, dt in ipairs({{{}}}) do ticks = 0; love.update(dt); print(ticks, alpha) end",
                    game_loop(&policy),
                    seconds.join(",")
                );
                std::fs::write(file.path(), program).unwrap();
                let output =
                    String::from_utf8(Command::new("luajit").arg(file.path()).output().unwrap().stdout).unwrap();
                assert_eq!(output.lines().count(), frames.len(), "{policy}");
                let mut stepper = Stepper::new(&policy);
                for (line, &dt) in output.lines().zip(&frames) {
                    let (ticks, alpha) = line.split_once('\t').unwrap();
                    assert_eq!(ticks, stepper.advance_nanos(dt).ticks.to_string(), "{policy}");
                    assert!((alpha.parse::<f64>().unwrap() - stepper.blend()).abs() < 1e-9, "{policy}");
                }
            }
        }
    }
}
