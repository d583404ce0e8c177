//! Which of a trace's lanes a report counts together.

use std::{cmp::Reverse, collections::HashMap};

use crate::lanes::{LaneSpec, Segment};

/// Beyond this many segments nobody reads them one by one, so those of each policy are pooled.
const MOST_SEGMENTS: usize = 12;
const MOST_POOLS: usize = 24;

pub struct Pools<'a> {
    /// Each holds the segments of one lane of the report: usually one.
    pub lanes: Vec<Vec<&'a LaneSpec>>,
    pub omitted_lanes: usize,
    pub notices: Vec<String>,
}

impl<'a> Pools<'a> {
    pub fn new(segments: &'a [Segment]) -> Self {
        let specs = segments.iter().flat_map(|segment| &segment.lanes);
        if segments.len() <= MOST_SEGMENTS {
            return Self { lanes: specs.map(|spec| vec![spec]).collect(), omitted_lanes: 0, notices: Vec::new() };
        }
        let mut pools = pool_by_policy(specs);
        let mut notices =
            vec![format!("the trace has {} segments, so those of each policy are pooled", segments.len())];
        let omitted_lanes = pools.len().saturating_sub(MOST_POOLS);
        if omitted_lanes > 0 {
            notices.push(format!(
                "only the {MOST_POOLS} most used of its {} policies are analysed; --policy runs one over every frame",
                pools.len()
            ));
            pools.truncate(MOST_POOLS);
        }
        Self { lanes: pools, omitted_lanes, notices }
    }
}

pub fn frames_of(pool: &[&LaneSpec]) -> usize {
    pool.iter().map(|spec| spec.frames.len()).sum()
}

/// The pool with the most frames comes first, but after an observed game's.
fn pool_by_policy<'a>(specs: impl Iterator<Item = &'a LaneSpec>) -> Vec<Vec<&'a LaneSpec>> {
    let mut pools: Vec<Vec<&LaneSpec>> = Vec::new();
    let mut places = HashMap::new();
    for spec in specs {
        let subject = &spec.subject;
        let place = *places.entry((subject.origin as u8, subject.spelling())).or_insert(pools.len());
        if place == pools.len() {
            pools.push(Vec::new());
        }
        // Two lanes of one segment that run the same policy would count its frames twice.
        if pools[place].last().is_none_or(|last| last.segment != spec.segment) {
            pools[place].push(spec);
        }
    }
    pools.sort_by_cached_key(|pool| (!pool[0].subject.is_observed(), Reverse(frames_of(pool))));
    pools
}
