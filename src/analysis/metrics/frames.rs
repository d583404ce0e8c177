//! The metrics of the frames themselves: `frames` in the JSON report.

use serde::{Serialize, Serializer, ser::SerializeMap};

use super::metric::{
    Better::{Higher, Lower, Neither},
    Metric,
    Reading::{Count, Number, Spread},
    Unit, metrics, serialize_all,
};
use crate::analysis::frame_stats::FrameStats;

metrics! { FrameStats;
    COUNT: "count", "frames", Count, Neither, |stats| Count(Some(stats.count as u64));
    TOTAL: "total_ms", "length", Millis, Neither, |stats| Number(Some(stats.total_ms));
    INTERVAL: "interval_ms", "frame interval", Millis, Lower, |stats| Spread(stats.interval_ms, Some(&stats.intervals));
    AVERAGE: "average_fps", "average fps", PerSecond, Higher, |stats| Number(stats.average_fps);
    LOW_1: "low_1_percent_fps", "1% low fps", PerSecond, Higher, |stats| Number(stats.low_1_percent_fps);
    LOW_0_1: "low_0_1_percent_fps", "0.1% low fps", PerSecond, Higher, |stats| Number(stats.low_0_1_percent_fps);
    STUTTERS: "stutters", "stutters", Count, Lower, |stats| Count(Some(stats.stutters as u64));
}

impl Serialize for FrameStats {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        serialize_all(ALL, self, &mut map)?;
        map.end()
    }
}
