//! Turns the presents that PresentMon and its kin record into frames, whichever kind of file holds them.

use crate::{
    timestep::Nanos,
    trace::{Basis, Column, DisplayBasis, Source, Trace, Vsync, import::capture::Capture},
};

/// Which interval a row's frame time is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Timing {
    /// From the previous Present call to the row's own, at which its delay starts.
    BetweenPresents,
    /// From the start of the row's frame, at which its delay starts too, to the start of the next.
    FromFrameStart,
}

/// One row. Times are in nanoseconds.
#[derive(Debug, Default)]
pub struct Present {
    pub interval: Nanos,
    /// None if it was never shown.
    pub delay: Option<Nanos>,
    pub in_present_call: Option<Nanos>,
    pub cpu_busy: Option<Nanos>,
    pub gpu_busy: Option<Nanos>,
    pub vsync: Vsync,
    pub clock: Option<f64>,
}

/// What a stream's next present needs to know of the one before.
#[derive(Debug, Default)]
pub struct Presenter {
    previous_interval: Option<Nanos>,
    previous_in_present_call: Option<Nanos>,
}

/// What a sync interval, in refreshes, asks for.
pub fn vsync_of(sync_interval: Option<f64>) -> Vsync {
    match sync_interval {
        Some(0.0) => Vsync::Off,
        Some(1.0..) => Vsync::On,
        _ => Vsync::Unknown,
    }
}

/// A trace whose display times come from its presents.
pub fn trace_of(source: Source) -> Trace {
    Trace { source, basis: Basis { display: DisplayBasis::Capture, ..Basis::default() }, ..Trace::default() }
}

impl Presenter {
    /// Adds a present to the capture's current stream.
    #[inline(always)]
    pub fn add(&mut self, present: &Present, timing: Timing, capture: &mut Capture) -> Result<(), String> {
        if capture.is_restarting() {
            *self = Self::default();
        }
        let stream = capture.push(present.interval)?;
        let index = stream.frames.len() - 1;
        stream.set_before(Column::GpuBusy, present.gpu_busy);
        match timing {
            Timing::BetweenPresents => {
                // The frame started when the previous Present call returned.
                let in_call = self.previous_in_present_call.or(present.in_present_call).unwrap_or(0);
                let work = (present.interval - in_call).max(0);
                if let Some(delay) = present.delay {
                    stream.frames.set_whole(Column::Refresh, index, delay);
                    stream.frames.set_whole(Column::Output, index, work + delay);
                }
                stream.set_before(Column::CpuBusy, present.gpu_busy.and(present.in_present_call).map(|_| work));
                stream.clock.observe(present.clock, present.interval);
            }
            Timing::FromFrameStart => {
                stream.set_before(Column::CpuBusy, present.cpu_busy);
                match self.previous_interval {
                    Some(_) => stream.set_before(Column::Output, present.delay),
                    None if index == 0 => stream.lead_in = present.delay,
                    None => {}
                }
                stream.clock.observe(present.clock, self.previous_interval.unwrap_or(0));
            }
        }
        stream.synced += usize::from(present.vsync == Vsync::On);
        stream.unsynced += usize::from(present.vsync == Vsync::Off);
        self.previous_interval = Some(present.interval);
        self.previous_in_present_call = present.in_present_call;
        Ok(())
    }
}
