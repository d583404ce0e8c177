//! Places in a trace as text: what "go to" takes, and how a time is written.

use crate::{
    timestep::{MILLISECOND, Nanos, SECOND, parse_duration},
    trace::Trace,
};

pub const EXAMPLES: &str = "a frame such as 101, a time such as 1.9s or 2:30, or 50%";

/// The index of the frame that some text names.
pub fn parse(text: &str, trace: &Trace) -> Result<usize, String> {
    let (text, frames) = (text.trim(), &trace.frames);
    let numbers = trace.first_frame..trace.first_frame + frames.len();
    if let Ok(number) = text.parse::<usize>() {
        let beyond = || format!("the frames are {} to {}", numbers.start, numbers.end - 1);
        return numbers.contains(&number).then(|| number - numbers.start).ok_or_else(beyond);
    }
    let time = parse_time(text, trace).ok_or_else(|| format!("expected {EXAMPLES}"))?;
    // Times are written to the millisecond, and typing one back must give the same frame.
    let end = trace.first_time + frames.duration();
    if time > end + MILLISECOND / 2 {
        return Err(format!("the trace ends at {}", moment(end, MILLISECOND)));
    }
    Ok(frames.started_by(time - trace.first_time - MILLISECOND / 2 - 1).min(frames.len() - 1))
}

fn parse_time(text: &str, trace: &Trace) -> Option<Nanos> {
    let number = |text: &str| text.trim().parse::<f64>().ok().filter(|number| number.is_finite() && *number >= 0.0);
    if let Some(percent) = text.strip_suffix('%') {
        return Some((trace.first_time as f64 + number(percent)? / 100.0 * trace.frames.duration() as f64) as Nanos);
    }
    let seconds = text.split(':').try_fold(0.0, |seconds, part| Some(60.0 * seconds + number(part)?));
    seconds.map(|seconds| (seconds * 1e9) as Nanos).or_else(|| parse_duration(&text.replace(' ', "")).ok())
}

/// A time on the trace's clock, with the digits that tell it from one `resolution` away.
pub fn moment(time: Nanos, resolution: Nanos) -> String {
    let decimals = (9 - resolution.clamp(MILLISECOND, SECOND).ilog10()) as usize;
    let unit = SECOND / 10_i64.pow(decimals as u32);
    let rounded = (time + unit / 2) / unit * unit;
    let (minutes, seconds) = (rounded / (60 * SECOND), (rounded % (60 * SECOND)) as f64 / 1e9);
    let digits = if decimals == 0 { 2 } else { 3 + decimals };
    match minutes {
        0 => format!("{seconds:.decimals$} s"),
        1..60 => format!("{minutes}:{seconds:0digits$.decimals$}"),
        _ => format!("{}:{:02}:{seconds:0digits$.decimals$}", minutes / 60, minutes % 60),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ten_minutes() -> Trace {
        Trace { frames: (0..36_000).map(|_| 16_666_667).collect(), first_frame: 100, ..Trace::default() }
    }

    #[test]
    fn a_place_is_a_frame_a_time_or_a_share() {
        let trace = ten_minutes();
        for (text, index) in [("101", 1), ("1.5", 89), ("1.5 s", 89), ("500ms", 29), ("2:30", 8999), ("50%", 17_999)] {
            assert_eq!(parse(text, &trace), Ok(index), "{text}");
        }
        assert_eq!(parse("99", &trace), Err("the frames are 100 to 36099".into()));
        assert_eq!(parse("1e30", &trace), Err("the trace ends at 10:00.000".into()));
        assert!(["", "-1", "nan", "soon"].iter().all(|text| parse(text, &trace).unwrap_err().starts_with("expected")));
    }

    #[test]
    fn a_time_as_it_is_shown_leads_back_to_its_frame() {
        let trace = ten_minutes();
        for index in (0..36_000).step_by(7).chain([3599, 35_999]) {
            assert_eq!(parse(&moment(trace.frames.time(index), MILLISECOND), &trace), Ok(index));
        }
        assert_eq!(moment(3725 * SECOND, 5 * SECOND), "1:02:05");
    }
}
