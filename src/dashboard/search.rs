//! Questions about a whole trace. On a long one they are answered on another thread, so that frames go on.

use std::{
    sync::{
        Arc,
        mpsc::{self, Receiver},
    },
    thread,
};

use crate::{
    analysis::{Analysis, findings::Finding},
    lanes::{Cursor, Plan},
    trace::Trace,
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

pub fn ask(question: Question, trace: &Arc<Trace>, plan: &Plan) -> Receiver<Answer> {
    let (sender, receiver) = mpsc::channel();
    let is_quick = trace.frames.len() <= QUICK;
    let (trace, plan) = (Arc::clone(trace), plan.clone());
    let reply = move || drop(sender.send(answer(question, &trace, &plan)));
    if is_quick {
        reply();
    } else {
        thread::spawn(reply);
    }
    receiver
}

fn answer(question: Question, trace: &Trace, plan: &Plan) -> Answer {
    match question {
        Question::NextTrigger { from, lane } => Answer::NextTrigger(next_trigger(trace, plan, from, lane)),
        Question::LongestFrame => {
            Answer::LongestFrame((0..trace.frames.len()).rev().max_by_key(|&index| trace.frames.dt(index)).unwrap_or(0))
        }
        Question::Findings => Answer::Findings(Analysis::new(trace, plan, |_| {}).findings),
    }
}

fn next_trigger(trace: &Trace, plan: &Plan, from: usize, lane: usize) -> Option<usize> {
    let segments = plan.segments(trace.frames.len());
    segments.iter().filter(|segment| segment.frames.end > from).find_map(|segment| {
        let mut cursor = Cursor::new(trace, segment.lanes.get(lane).unwrap_or(&segment.lanes[0]));
        cursor.frames(trace).find(|frame| frame.index >= from && frame.trigger.is_some()).map(|frame| frame.index)
    })
}
