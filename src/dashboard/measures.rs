//! Figures and scales that are worked out twice a second, so that the panels only draw.

use super::{
    simulation::{LaneState, Simulation},
    state::{View, Window},
};
use crate::{
    analysis::{
        LaneSummary, Tally,
        comparison::{self, Cell},
        histograms::{Scales, round_up},
        millis,
    },
    lanes::{Subject, Totals},
    timestep::{Nanos, SECOND},
    trace::OutputBasis,
};

const EVERY: Nanos = SECOND / 2;
const RATE_WINDOW: Nanos = 3 * SECOND;

#[derive(Debug, Clone, Copy)]
pub struct Rates {
    pub source_fps: f64,
    /// Of the frames that the lane took.
    pub fps: f64,
    pub ticks_per_second: f64,
    pub speed: f64,
}

#[derive(Default)]
pub struct Measures {
    taken: Option<(Nanos, u64)>,
    segment: u64,
    /// The focused lane's, over the chosen window.
    pub tally: Tally,
    pub scales: Option<Scales>,
    pub rates: Option<Rates>,
    pub table: Vec<[Cell; 8]>,
    /// The tops of the two charts whose range depends on the run, in pixels and in milliseconds.
    pub motion_top: f64,
    pub lag_top: f64,
}

impl Measures {
    /// Returns whether a chart's scale has changed, so that it must be drawn again.
    pub fn refresh(
        &mut self,
        simulation: &Simulation,
        view: &View,
        output: OutputBasis,
        (now, revision): (Nanos, u64),
    ) -> bool {
        let is_new_segment = std::mem::replace(&mut self.segment, simulation.segments) != simulation.segments;
        if !is_new_segment && self.taken.is_some_and(|(at, seen)| seen == revision && now - at < EVERY) {
            return false;
        }
        let focused = &simulation.lanes[view.focus];
        let shown = if view.is_comparing { &simulation.lanes[..] } else { std::slice::from_ref(focused) };
        let recent: Vec<_> =
            shown.iter().filter(|_| view.window == Window::Recent).map(|lane| recent(lane, simulation.clock)).collect();
        let windowed = |index: usize| {
            recent.get(index).map_or((&shown[index].tally, shown[index].totals()), |(tally, totals)| (tally, *totals))
        };

        self.tally.clone_from(windowed(if view.is_comparing { view.focus } else { 0 }).0);
        self.scales =
            Some(Scales::covering(shown.iter().enumerate().map(|(index, lane)| (&lane.policy, windowed(index).0))));
        self.rates = rates(focused, simulation.clock);
        if view.is_comparing {
            let summary = |(index, lane): (usize, &LaneState)| {
                LaneSummary::new(&Subject::given(&lane.policy), windowed(index).0, windowed(index).1, output)
            };
            self.table = comparison::rows(&shown.iter().enumerate().map(summary).collect::<Vec<_>>());
        }

        let before = (self.motion_top, self.lag_top);
        if is_new_segment {
            (self.motion_top, self.lag_top) = (0.0, 0.0);
        }
        self.rescale(simulation, view);
        let rescaled = is_new_segment || before != (self.motion_top, self.lag_top);
        self.taken = Some((now, revision + u64::from(rescaled)));
        rescaled
    }

    fn rescale(&mut self, simulation: &Simulation, view: &View) {
        let focused = &simulation.lanes[view.focus];
        let step = 1.0 / focused.policy.rate.as_hz();
        let frame = self.rates.map_or(0.0, |rates| 1.0 / rates.fps.max(1.0));
        // Room for a frame with one tick more than usual.
        let longest_move = focused.scene.level().top_speed * if frame < 0.8 * step { step } else { frame + step };
        if !view.is_comparing && !(self.motion_top / 3.0..=self.motion_top * 1.1).contains(&longest_move) {
            self.motion_top = if longest_move > 2.0 { longest_move.ceil() } else { round_up(longest_move) };
        }
        let visible = simulation.lanes.iter().flat_map(|lane| lane.since(simulation.clock - view.lag_sweep()));
        if view.is_comparing {
            let most = millis(visible.map(|sample| sample.lag).max().unwrap_or(0)).max(40.0);
            if !(self.lag_top / 5.0..=self.lag_top).contains(&most) {
                self.lag_top = round_up(1.2 * most);
            }
        }
    }
}

fn recent(lane: &LaneState, clock: Nanos) -> (Tally, Totals) {
    let from = (clock - Window::RECENT).max(lane.baseline.wall);
    let (mut tally, mut start, mut end) = (<Tally>::default(), Totals::default(), Totals::default());
    for sample in lane.since(from) {
        end = sample.totals;
        // The oldest sample only marks the start, unless it is the segment's first.
        if sample.time <= from
            || (tally.frames == 0 && start.wall == 0 && sample.step.is_some_and(|step| step.dt < sample.time))
        {
            start = sample.totals;
        } else if let Some(step) = &sample.step {
            tally.record(step);
            tally.record_delay(step);
        }
    }
    (tally, end.since(start))
}

fn rates(lane: &LaneState, clock: Nanos) -> Option<Rates> {
    let mut samples = lane.since(clock - RATE_WINDOW);
    let (first, last) = (samples.next()?, lane.history.back()?);
    let offered = samples.len();
    let (frames, ticks) =
        samples.filter_map(|sample| sample.step).fold((0, 0), |(frames, ticks), step| (frames + 1, ticks + step.ticks));
    let seconds = (last.time - first.time) as f64 / 1e9;
    (seconds > 0.0).then(|| Rates {
        source_fps: offered as f64 / seconds,
        fps: f64::from(frames) / seconds,
        ticks_per_second: ticks as f64 / seconds,
        speed: (last.totals.simulated - first.totals.simulated) as f64 / 1e9 / seconds,
    })
}
