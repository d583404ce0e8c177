//! The metrics of a terminal that drew the frames: `terminal` in the JSON report.

use serde::{Serialize, Serializer, ser::SerializeMap};

use super::metric::{
    Better::Lower,
    Metric,
    Reading::{Count, Spread},
    Unit, metrics, serialize_all,
};
use crate::analysis::terminal_stats::TerminalStats;

metrics! { TerminalStats;
    ACK: "ack_ms", "acknowledgement", Millis, Lower, |stats| Spread(stats.ack_ms, Some(&stats.acks));
    LOST_ACKS: "lost_acks", "frames without a reply", Count, Lower, |stats| Count(Some(stats.lost_acks as u64));
    BYTES: "bytes", "bytes", Count, Lower, |stats| Count(Some(stats.bytes));
}

impl Serialize for TerminalStats {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        serialize_all(ALL, self, &mut map)?;
        map.serialize_entry("caveat", &self.caveat)?;
        map.end()
    }
}
