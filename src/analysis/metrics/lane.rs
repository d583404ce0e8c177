//! The metrics of a lane: each of `lanes` in the JSON report.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer, ser::SerializeMap};

use super::metric::{
    Better::{Higher, Lower, NearerTo, Neither},
    Metric,
    Reading::{self, Count, Counts, Number, Spread},
    Unit, metrics, serialize_all,
};
use crate::analysis::{
    distribution::{Dist, Distribution},
    lane_summary::LaneSummary,
    tally::Tally,
};

metrics! { LaneSummary;
    SEGMENT: "segment", "segment", Count, Neither, |lane| Count(Some(lane.segment as u64));
    SEGMENTS: "segments", "segments", Count, Neither, |lane| Count(Some(lane.segments as u64));
    TICK_RATE: "tick_rate", "tick rate", PerSecond, Neither,
        |lane| Number(lane.has_policy().then(|| lane.subject.policy.rate().as_hz()));
    FRAMES: "frames", "frames", Count, Neither, |lane| Count(Some(lane.frames));
    FPS: "fps", "average fps", PerSecond, Higher, |lane| Number(lane.fps);
    LONGEST_FRAME: "longest_frame_ms", "longest frame", Millis, Lower,
        |lane| Number((lane.frames > 0).then_some(lane.longest_frame_ms));
    TICKS: "ticks", "ticks", Count, Neither, |lane| Count(Some(lane.ticks));
    LARGEST_BURST: "largest_burst", "largest burst", Count, Lower, |lane| Count(Some(lane.largest_burst));
    TRIGGERS: "triggers", "triggers", Count, Lower, |lane| Count(lane.has_policy().then_some(lane.triggers));
    TRIGGER_KINDS: "trigger_kinds", "triggers by stage", Count, Lower,
        |lane| Counts(lane.has_policy().then(|| counts(&lane.trigger_kinds)));
    TRIGGER: "trigger_ms", "time lost or deferred by a trigger", Millis, Lower,
        |lane| spread(lane, lane.trigger_ms, |tally| &tally.triggers);
    DROPPED: "dropped_ms", "dropped", Millis, NearerTo(0.0), |lane| Number(Some(lane.dropped_ms));
    SPEED: "speed", "speed", Share, NearerTo(1.0), |lane| Number(lane.speed);
    TICKS_PER_FRAME: "ticks_per_frame", "ticks per frame", Count, Neither,
        |lane| Counts(Some(counts(&lane.ticks_per_frame)));
    LEFTOVER: "leftover_ms", "leftover time", Millis, Neither,
        |lane| spread(lane, lane.leftover_ms, |tally| &tally.leftover);
    PRESENTATION_DELAY: "presentation_delay_ms", "presentation delay", Millis, Lower,
        |lane| spread(lane, lane.presentation_delay_ms, |tally| &tally.delay);
    STATE_AGE: "state_age_ms", "state age", Millis, Lower,
        |lane| spread(lane, lane.state_age_ms, |tally| &tally.state_age);
    TICK_WORK: "tick_work_ms", "tick work", Millis, Lower, |lane| spread(lane, lane.tick_work_ms, |tally| &tally.work);
    OUTPUT_DELAY: "output_delay_ms", "output delay", Millis, Lower,
        |lane| spread(lane, lane.output_delay_ms, |tally| &tally.output);
    OWN_DELAY: "own_delay_ms", "own delay", Millis, Lower, |lane| Number(lane.own_delay_ms());
    ANIMATION_ERROR: "animation_error_ms", "animation error", Millis, Lower,
        |lane| spread(lane, lane.animation_error_ms, |tally| &tally.error);
}

fn spread(lane: &LaneSummary, brief: Option<Dist>, whole: fn(&Tally) -> &Distribution) -> Reading<'_> {
    Spread(brief, lane.tally.as_deref().map(whole))
}

fn counts(map: &BTreeMap<impl ToString, u64>) -> Vec<(String, u64)> {
    map.iter().map(|(key, &count)| (key.to_string(), count)).collect()
}

impl Serialize for LaneSummary {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("policy", &self.subject.spelling())?;
        map.serialize_entry("observed", &self.subject.is_observed())?;
        map.serialize_entry("origin", &self.subject.origin)?;
        serialize_all(ALL, self, &mut map)?;
        map.end()
    }
}
