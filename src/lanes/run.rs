//! The runs of a game that a trace holds: one, unless the game restarted while it was recorded.

use std::ops::Range;

use crate::{
    timestep::Policy,
    trace::{Event, Trace},
};

pub struct Run<'a> {
    pub frames: Range<usize>,
    pub declared: Option<&'a Policy>,
}

impl<'a> Run<'a> {
    pub fn all(trace: &'a Trace) -> Vec<Self> {
        let end = trace.frames.len();
        let mut runs = Vec::new();
        let mut run = Self { frames: 0..end, declared: None };
        for (at, event) in &trace.events {
            match event {
                Event::Restart => {
                    run.frames.end = end.min(*at);
                    runs.push(std::mem::replace(&mut run, Self { frames: *at..end, declared: None }));
                }
                Event::Segment(setup) if *at == run.frames.start => run.declared = setup.policies.first(),
                _ => {}
            }
        }
        runs.push(run);
        runs.retain(|run| !run.frames.is_empty());
        runs
    }
}
