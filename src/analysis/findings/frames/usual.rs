//! The pace at which a game runs when it runs well, however much of the trace is slower.

use std::ops::Range;

use super::lengths::{NEIGHBOURS, mean_length};
use crate::{
    rank::median,
    timestep::{MILLISECOND, Nanos, SECOND},
    trace::Table,
};

/// A longer trace is sampled in this many windows.
const MOST_WINDOWS: usize = 16_384;
/// A window counts as if it were no faster than this, or a second in a menu would outweigh a minute of play.
const FASTEST_COUNTED: Nanos = SECOND / 144;
/// Faster frames may be a menu, so they set the pace only where they are a tenth of the trace.
const FASTEST_PLAY: Nanos = FASTEST_COUNTED * 9 / 10;
/// Frames that outrun any display are a menu or a loading screen, unless they are most of the trace.
const RACING: Nanos = SECOND / 330;
/// Windows that last this long in all set the pace, however uneven their frames.
const SUSTAINED: Nanos = SECOND * 3 / 4;
/// So do this many steady frames in a row, a fifth of a second at 60 fps. Fewer come by chance among uneven ones.
const BRIEF_FRAMES: usize = 12;
/// A limiter that makes up for a stall is done within about this many frames.
const CATCH_UP_FRAMES: usize = 64;
/// From 144 fps to 91. Smaller changes are a scene's ordinary ups and downs.
const LEAST_SLOWDOWN: Nanos = 4 * MILLISECOND;

/// How much longer than `usual` frames must be to look slower: by a quarter too, as from 60 fps to 48.
pub fn least_slowdown(usual: Nanos) -> Nanos {
    LEAST_SLOWDOWN.max(usual / 4)
}

/// The mean frame length in the fastest tenth of the frames, or in a shorter time that is plainly faster.
pub fn usual_length(frames: &Table, judged: Range<usize>) -> Nanos {
    let window = (judged.len() / 4).clamp(NEIGHBOURS, 3 * NEIGHBOURS).min(judged.len());
    let stride = window.max(judged.len() / MOST_WINDOWS);
    let starts = (judged.start..=judged.end - window).step_by(stride);
    let mut means: Vec<Nanos> = starts.map(|start| mean_length(frames, start..start + window)).collect();
    means.sort_unstable();
    let racing = means.partition_point(|&mean| mean < RACING);
    if means[..racing].iter().sum::<Nanos>() < means[racing..].iter().sum() {
        means.drain(..racing);
    }
    // The tenth is the steadiest figure, so the others stand in only where it is slower.
    let tenth = fastest_tenth(&means);
    let sustained = fastest_sustained(&means, stride).filter(|&mean| mean < tenth - tenth / 20).unwrap_or(tenth);
    brief_pace(frames, judged, tenth).filter(|&mean| mean < sustained - sustained / 20).unwrap_or(sustained)
}

fn fastest_tenth(sorted_means: &[Nanos]) -> Nanos {
    let weight = |mean: Nanos| mean.min(FASTEST_COUNTED);
    let mut to_pass = sorted_means.iter().copied().map(weight).sum::<Nanos>() / 10;
    let reached = sorted_means.iter().copied().find(|&mean| {
        to_pass -= weight(mean);
        to_pass < 0
    });
    reached.unwrap_or(0)
}

/// Each mean stands for `stride` frames.
fn fastest_sustained(sorted_means: &[Nanos], stride: usize) -> Option<Nanos> {
    let mut to_last = SUSTAINED;
    sorted_means.iter().copied().filter(|&mean| mean >= FASTEST_PLAY).find(|&mean| {
        to_last -= mean.saturating_mul(stride as Nanos);
        to_last <= 0
    })
}

/// The pace of a few steady frames beside which even the fastest `tenth` is a slowdown.
fn brief_pace(frames: &Table, judged: Range<usize>, tenth: Nanos) -> Option<Nanos> {
    let pace_from = |start: usize| {
        let window = start..start + BRIEF_FRAMES;
        let mean = mean_length(frames, window.clone());
        if mean < FASTEST_PLAY || mean + least_slowdown(mean) > tenth {
            return None;
        }
        let is_steady = frames.dts(window).all(|dt| (dt - mean).abs() <= mean / 8);
        let time_saved = (tenth - mean) * BRIEF_FRAMES as Nanos;
        let before = start.saturating_sub(CATCH_UP_FRAMES).max(judged.start)..start;
        let is_catching_up = || frames.dts(before).any(|dt| dt - tenth >= time_saved / 2);
        (is_steady && !is_catching_up()).then_some(mean)
    };
    let last_start = judged.end.checked_sub(BRIEF_FRAMES)?;
    let starts = (judged.start..=last_start).step_by(judged.len().div_ceil(MOST_WINDOWS));
    median(starts.filter_map(pace_from))
}
