//! Chooses among the streams of a capture, at first and again as it grows.

use std::cmp::Reverse;

use super::stream::Stream;
use crate::trace::Error;

/// How many frames a stream of a growing capture needs before it is followed.
pub const FRAMES_TO_SETTLE: usize = 30;
/// A rival must be longer by this factor, so that two streams at one frame rate do not take turns.
const CLEAR_LEAD: f64 = 1.1;

/// How well a stream suits the user. The fields are in order of weight.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Suitability {
    is_named_exactly: bool,
    is_game: bool,
}

/// None if the stream does not match `--stream`.
fn suitability(stream: &Stream, wanted: Option<&str>) -> Option<Suitability> {
    let is_game = !stream.is_compositor();
    let Some(wanted) = wanted.map(str::to_lowercase) else {
        return Some(Suitability { is_named_exactly: false, is_game });
    };
    let name = stream.key.join(" ").to_lowercase();
    let is_named_exactly = format!(" {name} ").contains(&format!(" {wanted} "));
    name.contains(&wanted).then_some(Suitability { is_named_exactly, is_game })
}

/// The longest stream that matches `--stream`, or that is not the compositor; the first of equals. None if no stream
/// has a frame.
pub fn longest(all: &[Stream], wanted: Option<&str>) -> Result<Option<usize>, Error> {
    let streams = || all.iter().enumerate().filter(|(_, stream)| stream.length() > 0);
    let rank = |(index, stream)| Some((suitability(stream, wanted)?, Stream::length(stream), Reverse(index)));
    if let Some((.., Reverse(index))) = streams().filter_map(rank).max() {
        return Ok(Some(index));
    }
    let names: Vec<String> = streams().map(|(_, stream)| stream.name_among(all)).take(30).collect();
    match names.as_slice() {
        [] => Ok(None),
        [only] if only.is_empty() => Err(Error::new("it has no streams to choose from; leave out --stream")),
        _ => Err(Error::new(format!("no stream matches {:?}; the streams are {names:?}", wanted.unwrap_or_default()))),
    }
}

/// The stream that has outgrown the followed one, or that suits the user better.
pub fn rival(all: &[Stream], followed: usize, wanted: Option<&str>) -> Option<usize> {
    let index = longest(all, wanted).ok()?.filter(|&index| index != followed)?;
    let (rival, followed) = (&all[index], &all[followed]);
    // A game that has just restarted is as long as all its runs.
    let runs = all.iter().filter(|run| run.key[0] == followed.key[0] && run.key != rival.key);
    let is_longer = rival.length() as f64 > CLEAR_LEAD * runs.map(Stream::length).sum::<usize>() as f64;
    let suits_better = suitability(rival, wanted) > suitability(followed, wanted);
    let is_running = rival.latest_at > followed.began_at && rival.frames.len() >= FRAMES_TO_SETTLE;
    (is_running && (is_longer || suits_better)).then_some(index)
}

/// The latest stream of the same program that began after the followed one's last frame. That is how a capture shows
/// a restart, with a new process id, or a new window, with a new swap chain.
pub fn successor(all: &[Stream], followed: usize, wanted: Option<&str>) -> Option<usize> {
    let followed = &all[followed];
    all.iter().rposition(|stream| {
        let is_next_run = stream.key[0] == followed.key[0] && stream.began_at >= followed.latest_at;
        is_next_run
            && stream.frames.len() >= FRAMES_TO_SETTLE
            && stream.key != followed.key
            && suitability(stream, wanted) >= suitability(followed, wanted)
    })
}
