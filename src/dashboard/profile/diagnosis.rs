//! The findings of a whole trace.

use std::sync::Arc;

use super::job::{Job, is_due_again, take_result};
use crate::{
    analysis::{Analysis, findings::Finding},
    lanes::Plan,
    trace::Trace,
};

#[derive(Default)]
pub struct Diagnosis {
    pub findings: Option<Vec<Finding>>,
    /// The frames that the latest analysis covers. Zero once that was for another plan.
    analysed: usize,
    /// An analysis cannot be stopped, so one that is out of date still runs to its end before the next starts.
    job: Option<Job<Vec<Finding>>>,
}

impl Diagnosis {
    pub fn is_working(&self) -> bool {
        self.job.is_some()
    }

    /// The plan has changed.
    pub fn discard(&mut self) {
        self.findings = None;
        self.analysed = 0;
    }

    pub fn start_if_due(&mut self, trace: &Arc<Trace>, plan: &Plan, is_growing: bool) {
        let frames = trace.frames.len();
        if self.job.is_none() && is_due_again(self.analysed, frames, is_growing) {
            let (trace, plan) = (Arc::clone(trace), plan.clone());
            self.analysed = frames;
            self.job = Some(Job::start(frames, move |reporter| {
                reporter.send(Analysis::new(&trace, &plan, |_| {}).account.findings);
            }));
        }
    }

    /// Returns whether an analysis has ended.
    pub fn collect(&mut self) -> bool {
        let was_working = self.is_working();
        while let Some(findings) = take_result(&mut self.job) {
            self.findings = (self.analysed > 0).then_some(findings);
        }
        was_working && !self.is_working()
    }
}
