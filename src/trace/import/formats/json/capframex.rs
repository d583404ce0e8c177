//! CapFrameX's JSON: parallel arrays, and a stream for each run.

use serde::Deserialize;

use crate::trace::{
    Error, Source, Unit, UnitFrom,
    import::{
        capture::Capture,
        formats::presents::{Present, Presenter, Timing, trace_of, vsync_of},
        options::Options,
        table::cell,
    },
};

/// These versions store PresentMon 2.2's `FrameTime` and `DisplayLatency` under the older names.
const VERSIONS_FROM_FRAME_START: [[&str; 3]; 2] = [["1", "7", "4"], ["1", "7", "5"]];

pub struct Session {
    pub info: Option<Info>,
    pub runs: Vec<Run>,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "PascalCase")]
pub struct Info {
    process_name: Option<String>,
    app_version: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Run {
    capture_data: Option<CaptureData>,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "PascalCase", default)]
struct CaptureData {
    ms_between_presents: Series,
    ms_until_displayed: Series,
    #[serde(rename = "MsInPresentAPI")]
    ms_in_present_api: Series,
    dropped: Series,
    sync_interval: Series,
    cpu_active: Series,
    gpu_active: Series,
}

/// An array that may be null, as may each of its values.
#[derive(Deserialize, Default)]
struct Series(Option<Vec<Number>>);

/// NaN for null. `Dropped` is written as booleans or as 0 and 1.
struct Number(f64);

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = serde_json::Value::deserialize(deserializer)?;
        let number = value.as_f64().or(value.as_bool().map(f64::from)).or_else(|| value.as_str()?.parse().ok());
        Ok(Self(number.unwrap_or(f64::NAN)))
    }
}

impl Series {
    fn get(&self, index: usize) -> Option<f64> {
        Some(self.0.as_ref()?.get(index)?.0).filter(|value| !value.is_nan())
    }

    /// Arrays that a version does not fill are all zeros.
    fn time(&self, index: usize) -> Option<i64> {
        cell::span(self.get(index)?, Unit::Ms).filter(|&time| time > 0)
    }
}

impl Session {
    pub fn into_capture(self, options: &Options) -> Result<Capture, Error> {
        let info = self.info.unwrap_or_default();
        let version: Vec<&str> = info.app_version.as_deref().unwrap_or("").split('.').take(3).collect();
        let is_from_frame_start = VERSIONS_FROM_FRAME_START.iter().any(|known| known[..] == version);
        let timing = if is_from_frame_start { Timing::FromFrameStart } else { Timing::BetweenPresents };

        let mut capture =
            Capture::new(trace_of(Source::table("CapFrameX JSON", "", Unit::Ms, UnitFrom::Format)), options);
        let process = info.process_name.unwrap_or_default();
        let are_several = self.runs.len() > 1;
        for (number, run) in self.runs.into_iter().enumerate() {
            let label = if are_several { format!("run {number}") } else { String::new() };
            let column = format!("Runs[{number}].CaptureData.MsBetweenPresents");
            capture.select([process.as_bytes(), label.as_bytes(), &[]]).map_err(Error::new)?;
            let added = run.capture_data.unwrap_or_default().add_to(&mut capture, timing);
            added.map_err(|message| Error::new(format!("in {column}, {message}")))?;
            capture.stream().column = Some(column);
        }
        Ok(capture)
    }
}

impl CaptureData {
    fn add_to(&self, capture: &mut Capture, timing: Timing) -> Result<(), String> {
        let mut presenter = Presenter::default();
        for (index, &Number(millis)) in self.ms_between_presents.0.iter().flatten().enumerate() {
            let complain = || cell::complain(millis.to_string().as_bytes(), Some(millis), Unit::Ms, "frame time");
            let is_dropped = self.dropped.get(index).is_some_and(|dropped| dropped != 0.0);
            let present = Present {
                interval: cell::span(millis, Unit::Ms).ok_or_else(complain)?,
                delay: self.ms_until_displayed.time(index).filter(|_| !is_dropped),
                in_present_call: self.ms_in_present_api.time(index),
                cpu_busy: self.cpu_active.time(index),
                gpu_busy: self.gpu_active.time(index),
                vsync: vsync_of(self.sync_interval.get(index)),
                clock: None,
            };
            presenter.add(&present, timing, capture)?;
        }
        Ok(())
    }
}
