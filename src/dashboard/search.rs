//! Questions about a whole trace. On a long one they are answered on another thread, so that frames go on.

use std::{
    sync::{
        Arc,
        mpsc::{self, Receiver},
    },
    thread,
};

use crate::{
    analysis::{Analysis, findings::Finding, play},
    trace::{Script, Segment, Trace},
};

/// Up to this many frames, even eight lanes are analysed within a redraw or so.
const QUICK: usize = 50_000;

#[derive(Debug, Clone, Copy)]
pub enum Question {
    NextTrigger { from: usize, lane: usize },
    LongestFrame,
    Findings,
}

pub enum Answer {
    NextTrigger(Option<usize>),
    LongestFrame(usize),
    Findings(Vec<Finding>),
}

pub fn ask(question: Question, trace: &Arc<Trace>, script: &Script) -> Receiver<Answer> {
    let (sender, receiver) = mpsc::channel();
    let is_quick = trace.frames.len() <= QUICK;
    let (trace, script) = (Arc::clone(trace), script.clone());
    let reply = move || drop(sender.send(answer(question, &trace, &script)));
    if is_quick {
        reply();
    } else {
        thread::spawn(reply);
    }
    receiver
}

fn answer(question: Question, trace: &Trace, script: &Script) -> Answer {
    match question {
        Question::NextTrigger { from, lane } => Answer::NextTrigger(next_trigger(trace, script, from, lane)),
        Question::LongestFrame => {
            Answer::LongestFrame((0..trace.frames.len()).rev().max_by_key(|&index| trace.frames[index].dt).unwrap_or(0))
        }
        Question::Findings => Answer::Findings(Analysis::new(trace, script, |_| {}).findings),
    }
}

fn next_trigger(trace: &Trace, script: &Script, from: usize, lane: usize) -> Option<usize> {
    let segments = script.segments(trace.frames.len());
    segments.into_iter().filter(|segment| segment.frames.end > from).find_map(|Segment { frames, setup }| {
        let (policy, mut found) = (setup.policies.get(lane).unwrap_or(&setup.policies[0]), None);
        play(trace, script, frames, policy, |index, step, _| {
            found = found.or((index >= from && step.trigger.is_some()).then_some(index));
        });
        found
    })
}
