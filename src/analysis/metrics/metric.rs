//! What a metric is.

use serde::{Serialize, Serializer, ser::SerializeMap};

use crate::analysis::{
    distribution::{Dist, Distribution},
    millis,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    Millis,
    PerSecond,
    /// 1 is 100%.
    Share,
    Count,
}

impl Unit {
    /// What follows a metric's name in a heading.
    pub fn suffix(self) -> &'static str {
        match self {
            Self::Millis => ", ms",
            Self::Share => ", %",
            Self::PerSecond | Self::Count => "",
        }
    }

    /// A value as people read it.
    pub fn shown(self, value: f64) -> f64 {
        if self == Self::Share { 100.0 * value } else { value }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Better {
    Higher,
    Lower,
    NearerTo(f64),
    Neither,
}

impl Better {
    /// A measure by which the best value is the least.
    pub fn badness(self, value: f64) -> f64 {
        match self {
            Self::Higher => -value,
            Self::Lower => value,
            Self::NearerTo(ideal) => (value - ideal).abs(),
            Self::Neither => 0.0,
        }
    }
}

/// A metric of an `Of`, such as a lane.
pub struct Metric<Of> {
    /// In JSON and in gates.
    pub key: &'static str,
    /// For people.
    pub name: &'static str,
    pub unit: Unit,
    pub better: Better,
    pub read: fn(&Of) -> Reading<'_>,
}

/// A metric's value. `None` means not measured.
pub enum Reading<'a> {
    Count(Option<u64>),
    Number(Option<f64>),
    /// In brief and, where it was kept, whole.
    Spread(Option<Dist>, Option<&'a Distribution>),
    /// How often each of several things happened.
    Counts(Option<Vec<(String, u64)>>),
}

/// One number from a reading. A plain number is its own mean.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Statistic {
    Mean,
    Percentile(f64),
    Max,
    Count,
}

impl<Of> Metric<Of> {
    /// None unless it is a distribution that was measured.
    pub fn brief(&self, of: &Of) -> Option<Dist> {
        match (self.read)(of) {
            Reading::Spread(brief, _) => brief,
            _ => None,
        }
    }

    pub fn value(&self, of: &Of, statistic: Statistic) -> Option<f64> {
        match (self.read)(of) {
            Reading::Count(count) => count.map(|count| count as f64),
            Reading::Number(number) => number,
            Reading::Spread(brief, whole) => {
                let brief = brief?;
                Some(match statistic {
                    Statistic::Mean => brief.mean,
                    Statistic::Percentile(percent) => millis(whole?.quantile(percent / 100.0)?),
                    Statistic::Max => brief.max,
                    Statistic::Count => brief.count as f64,
                })
            }
            Reading::Counts(_) => None,
        }
    }
}

impl Serialize for Reading<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Count(count) => count.serialize(serializer),
            Self::Number(number) => number.serialize(serializer),
            Self::Spread(brief, _) => brief.serialize(serializer),
            Self::Counts(Some(counts)) => serializer.collect_map(counts.iter().map(|(key, count)| (key, count))),
            Self::Counts(None) => serializer.serialize_none(),
        }
    }
}

/// Adds each metric to a JSON object.
pub(super) fn serialize_all<Of, M: SerializeMap>(
    metrics: &[&Metric<Of>],
    of: &Of,
    map: &mut M,
) -> Result<(), M::Error> {
    metrics.iter().try_for_each(|metric| map.serialize_entry(metric.key, &(metric.read)(of)))
}

/// Defines a static for each metric of a type, and `ALL`, which lists them in order.
macro_rules! metrics {
    ($of:ty; $($id:ident: $key:literal, $name:literal, $unit:ident, $better:expr, $read:expr;)*) => {
        $(pub static $id: Metric<$of> =
            Metric { key: $key, name: $name, unit: Unit::$unit, better: $better, read: $read };)*

        pub static ALL: &[&Metric<$of>] = &[$(&$id),*];
    };
}
pub(super) use metrics;
