//! What a recording of the dashboard says about its terminal.

use super::distribution::{Dist, Distribution};
use crate::trace::{Column, ReplyPattern, Trace};

#[derive(Debug, Clone)]
pub struct TerminalStats {
    pub acks: Distribution,
    pub ack_ms: Option<Dist>,
    pub lost_acks: usize,
    pub bytes: u64,
    pub caveat: Option<String>,
}

impl TerminalStats {
    pub fn new(trace: &Trace) -> Option<Self> {
        let frames = &trace.frames;
        if !frames.has(Column::Bytes) {
            return None;
        }
        let acks: Distribution = frames.values(Column::Ack).map(|ack| ack as i64).collect();
        let mut pattern = ReplyPattern::default();
        for index in 0..frames.len() {
            if let Some(output) = trace.output(index) {
                pattern.observe(frames.time(index) + output);
            }
        }
        Some(Self {
            ack_ms: acks.brief(),
            lost_acks: frames.len() - acks.count() as usize,
            bytes: frames.values(Column::Bytes).sum::<f64>() as u64,
            caveat: trace.route.caveat(&pattern).filter(|_| acks.count() > 0),
            acks,
        })
    }
}
