//! Keys that act on the source of the frames: the live cadence, or the place in a replay.

use super::{Command, after, lanes::next_rate};
use crate::{
    analysis::{findings, words},
    dashboard::{
        Dashboard, Load,
        keys::{LiveAction, ReplayAction, Way, neighbour},
        search::{Answer, Question},
        state::{Mode, Overlay},
    },
    timestep::{MILLISECOND, Nanos, Rate, SECOND},
    trace::Event,
};

const FRAME_RATES: [f64; 12] = [10.0, 15.0, 24.0, 30.0, 50.0, 60.0, 75.0, 90.0, 120.0, 144.0, 165.0, 240.0];
const JITTERS: [Nanos; 4] = [0, MILLISECOND / 2, 2 * MILLISECOND, 5 * MILLISECOND];
const PERIODIC_HITCH: (Nanos, Nanos) = (100 * MILLISECOND, 2 * SECOND);
const SPEEDS: [f64; 11] = [0.02, 0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 64.0];

impl Dashboard {
    pub(super) fn act_live(&mut self, action: LiveAction) -> Option<Command> {
        if self.controls().is_none() {
            self.notify("that key is for a live run; a replay's frames stay as they were recorded");
            return None;
        }
        let load = self.load();
        match action {
            LiveAction::Hitch => return Some(Command::Hitch),
            LiveAction::Record => return Some(Command::ToggleRecording),
            LiveAction::PeriodicHitches => self.set_load(Load { hitch: load.hitch.xor(Some(PERIODIC_HITCH)), ..load }),
            LiveAction::Jitter => self.set_load(Load { jitter: after(&JITTERS, load.jitter), ..load }),
            LiveAction::FrameRate(way) => self.set_fps(next_rate(&FRAME_RATES, self.fps, way)),
            // A paused game takes a press for its next tick, but a held key must not fill the row with repeats.
            LiveAction::Input(_) if self.controls().is_some_and(|controls| controls.events.len() > 1000) => {}
            LiveAction::Input(input) => self.apply(Event::Input(input)),
        }
        None
    }

    pub(super) fn set_load(&mut self, load: Load) {
        if let Mode::Live(controls) = &mut self.mode {
            controls.load = load;
        }
    }

    pub(super) fn set_fps(&mut self, fps: Rate) {
        self.fps = fps;
        self.apply(Event::FrameRate(fps));
    }

    pub(super) fn step(&mut self) -> Option<Command> {
        self.is_paused = true;
        let Mode::Replay(playback) = &mut self.mode else { return Some(Command::Step) };
        playback.seek_to(&mut self.simulation, playback.destination() + 1);
        None
    }

    pub(super) fn act_in_replay(&mut self, action: ReplayAction) {
        let Mode::Replay(playback) = &mut self.mode else {
            return self.notify("that key is for a replay; r records a trace to replay");
        };
        let simulation = &mut self.simulation;
        let signed = |time: Nanos, way| if way == Way::More { time } else { -time };
        match action {
            ReplayAction::Seek(way) => playback.seek_by(simulation, signed(5 * SECOND, way)),
            ReplayAction::SeekFar(way) => playback.seek_by(simulation, signed(playback.times().1 / 10, way)),
            ReplayAction::SeekToEnd(way) => playback.seek_to(simulation, if way == Way::More { usize::MAX } else { 0 }),
            ReplayAction::Speed(way) => {
                playback.speed = neighbour(&SPEEDS, playback.speed, way);
                playback.is_pinned &= playback.speed >= 1.0;
            }
            ReplayAction::StepBack => {
                playback.seek_to(simulation, playback.destination().saturating_sub(1));
                self.is_paused = true;
            }
            ReplayAction::NextTrigger => {
                playback.ask(Question::NextTrigger { from: playback.destination(), lane: self.view.focus });
            }
            ReplayAction::WorstFrame => playback.ask(Question::LongestFrame),
            ReplayAction::Findings => playback.ask(Question::Findings),
        }
        self.act_on_answer();
    }

    pub(in crate::dashboard) fn act_on_answer(&mut self) {
        let Mode::Replay(playback) = &mut self.mode else { return };
        let Some(answer) = playback.take_answer() else { return };
        self.revision += 1;
        match answer {
            Answer::NextTrigger(Some(frame)) => self.jump_to(frame, "trigger"),
            Answer::NextTrigger(None) => self.notify("no trigger from here on"),
            Answer::LongestFrame(frame) => self.jump_to(frame, "the longest frame"),
            Answer::Findings(findings) if findings.is_empty() => {
                self.notify(findings::NONE);
            }
            Answer::Findings(findings) => self.view.overlay = Some(Overlay::Findings { selected: 0, findings }),
        }
    }

    /// Pauses just after a frame.
    pub(super) fn jump_to(&mut self, index: usize, what: &str) {
        let Mode::Replay(playback) = &mut self.mode else { return };
        playback.seek_to(&mut self.simulation, index + 1);
        let trace = playback.trace();
        let notice = format!(
            "{what}: frame {}, {}; space plays on",
            trace.first_frame + index,
            words::duration(trace.frames.dt(index))
        );
        self.is_paused = true;
        self.notify(notice);
    }
}
