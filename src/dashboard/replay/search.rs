//! Questions about a whole trace.

use std::sync::Arc;

use super::task::Task;
use crate::{
    analysis::{Analysis, findings::Finding},
    lanes::{Cursor, Plan},
    trace::Trace,
};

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

pub fn ask(question: Question, trace: &Arc<Trace>, plan: &Plan) -> Task<Answer> {
    let plan = plan.clone();
    Task::start(trace, move |trace| answer(question, trace, &plan))
}

fn answer(question: Question, trace: &Trace, plan: &Plan) -> Answer {
    match question {
        Question::NextTrigger { from, lane } => Answer::NextTrigger(next_trigger(trace, plan, from, lane)),
        Question::LongestFrame => {
            Answer::LongestFrame((0..trace.frames.len()).rev().max_by_key(|&index| trace.frames.dt(index)).unwrap_or(0))
        }
        Question::Findings => Answer::Findings(Analysis::new(trace, plan, |_| {}).account.findings),
    }
}

fn next_trigger(trace: &Trace, plan: &Plan, from: usize, lane: usize) -> Option<usize> {
    let segments = plan.segments(trace.frames.len());
    segments.iter().filter(|segment| segment.frames.end > from).find_map(|segment| {
        let mut cursor = Cursor::new(trace, segment.lanes.get(lane).unwrap_or(&segment.lanes[0]));
        cursor.frames(trace).find(|frame| frame.index >= from && frame.trigger.is_some()).map(|frame| frame.index)
    })
}
