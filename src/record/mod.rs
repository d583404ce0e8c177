//! Records a Rust game's loop as a trace that the `tickscope` command reads.
//!
//! ```no_run
//! use std::time::{Duration, Instant};
//! use tickscope::{record::Recorder, timestep::Stepper};
//!
//! let mut recorder = Recorder::new("rust");
//! let mut stepper = Stepper::new(&"drop:8@60".parse()?);
//! let (mut previous, mut current) = (0.0, 0.0);
//! let mut frame_start = Instant::now();
//!
//! for _ in 0..600 {
//!     let elapsed = frame_start.elapsed();
//!     frame_start += elapsed;
//!     recorder.frame(elapsed);
//!     for _ in 0..stepper.advance(elapsed).ticks {
//!         recorder.begin_tick(Duration::from_secs_f64(stepper.tick_seconds()));
//!         previous = current;
//!         current += 120.0 * stepper.tick_seconds();
//!         recorder.watch(current, 0.0);
//!         recorder.end_tick();
//!     }
//!     recorder.watch(current, 0.0);
//!     recorder.begin_draw();
//!     recorder.drawn(previous + (current - previous) * stepper.blend(), 0.0);
//!     recorder.end_draw();
//!     std::thread::sleep(Duration::from_millis(7));
//! }
//! # Ok::<(), tickscope::timestep::ParseError>(())
//! ```

mod output;
mod row;

use std::{
    env,
    path::Path,
    time::{Duration, Instant},
};

use self::{
    output::Output,
    row::{Point, Row},
};

/// Measures frames, ticks and one object. Only [`frame`](Self::frame) is required; each other call adds columns.
///
/// It never panics, blocks a frame or overwrites a file. When it cannot record, it says so on standard error and does
/// nothing more. Dropping it writes the last frame.
#[derive(Debug)]
pub struct Recorder {
    output: Output,
    row: Row,
    frame_start: Option<Instant>,
    tick_start: Option<Instant>,
    /// Where the watched object was last seen, in a tick or not.
    seen: Option<Point>,
}

impl Recorder {
    /// Records to the path in the environment variable `TICKSCOPE_TRACE`, or else to the current folder.
    ///
    /// `engine` begins with the engine's name, such as `"bevy 0.20"`, or is `"rust"` for a loop of your own.
    #[must_use]
    pub fn new(engine: &str) -> Self {
        Self::to(env::var_os("TICKSCOPE_TRACE").unwrap_or_default(), engine)
    }

    /// Records to a new file, into a folder, to a FIFO, or with `-` to standard output.
    ///
    /// If `run.csv` exists, the trace goes to `run-2.csv`.
    #[must_use]
    pub fn to(destination: impl AsRef<Path>, engine: &str) -> Self {
        Self {
            output: Output::start(destination.as_ref().to_owned(), row::header(engine)),
            row: Row::default(),
            frame_start: None,
            tick_start: None,
            seen: None,
        }
    }

    /// Starts a frame. `elapsed` is the wall time since the last one started, before any limit or smoothing.
    pub fn frame(&mut self, elapsed: Duration) {
        self.send_row();
        self.row = self.row.followed_by(elapsed);
        self.frame_start = self.now();
        self.tick_start = None;
    }

    /// Starts a tick that advances the game by `step`.
    pub fn begin_tick(&mut self, step: Duration) {
        let ticks = self.row.ticks.get_or_insert_default();
        ticks.count = ticks.count.saturating_add(1);
        ticks.simulated = ticks.simulated.saturating_add(step);
        self.row.previous = self.row.position.or(self.seen);
        self.tick_start = self.now();
    }

    /// Ends the tick.
    pub fn end_tick(&mut self) {
        let Some(tick_start) = self.tick_start.take() else { return };
        self.row.ticks.get_or_insert_default().work += tick_start.elapsed();
    }

    /// Notes where the simulation has an object. Call it at the end of each tick, and once more before drawing.
    pub fn watch(&mut self, x: impl Into<f64>, y: impl Into<f64>) {
        let point = Point { x: x.into(), y: y.into() };
        if self.tick_start.is_some() {
            self.row.position = Some(point);
        } else if let Some(seen) = self.seen {
            self.row.strayed = Some(self.row.strayed.unwrap_or(0.0) + seen.distance_to(point));
        }
        self.seen = Some(point);
    }

    /// Notes where that object is drawn, in the same coordinates.
    pub fn drawn(&mut self, x: impl Into<f64>, y: impl Into<f64>) {
        self.row.drawn = Some(Point { x: x.into(), y: y.into() });
    }

    /// Notes where it is drawn after the camera's transform.
    pub fn screen(&mut self, x: impl Into<f64>, y: impl Into<f64>) {
        self.row.screen = Some(Point { x: x.into(), y: y.into() });
    }

    /// Ends the frame's update, which includes its ticks, and starts its drawing.
    pub fn begin_draw(&mut self) {
        self.row.update = self.frame_start.map(|start| start.elapsed());
    }

    /// Ends the drawing. Call it before waiting for the display or a frame limiter.
    pub fn end_draw(&mut self) {
        let started = self.frame_start.zip(self.row.update);
        self.row.draw = started.map(|(frame_start, update)| frame_start.elapsed().saturating_sub(update));
    }

    /// A platform that cannot record, such as the web, may have no clock either.
    fn now(&self) -> Option<Instant> {
        self.output.is_open().then(Instant::now)
    }

    fn send_row(&mut self) {
        if self.frame_start.is_some() {
            self.output.send(self.row);
        }
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        self.send_row();
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    const STEP: Duration = Duration::from_millis(20);

    /// The rows of a recording, without the cells that hold wall time.
    fn record(play: impl FnOnce(&mut Recorder)) -> Vec<String> {
        let folder = tempfile::tempdir().unwrap();
        play(&mut Recorder::to(folder.path(), "rust"));
        let without_wall_time = |line: &str| {
            let cells = line.split(',').enumerate().filter(|(index, _)| ![1, 2, 5].contains(index));
            cells.map(|(_, cell)| cell).collect::<Vec<_>>().join(",")
        };
        let text = fs::read_to_string(folder.path().join("tickscope.csv")).unwrap();
        text.lines().skip(3).map(without_wall_time).collect()
    }

    #[test]
    fn a_row_holds_the_last_two_ticks_and_what_moved_outside_them() {
        let rows = record(|recorder| {
            recorder.frame(Duration::from_millis(5));
            recorder.frame(Duration::from_millis(40));
            for x in [1.0, 2.5] {
                recorder.begin_tick(STEP);
                recorder.watch(x, 0.0);
                recorder.end_tick();
            }
            recorder.watch(5.5, 4.0);
            recorder.drawn(2.0, f64::NAN);
            recorder.frame(Duration::from_millis(5));
        });
        assert_eq!(rows, ["5000000,,,,,,,,,,,", "40000000,2,40000000,2.5,0,1,0,5,2,,,", "5000000,0,0,2.5,0,1,0,,,,,"]);
    }

    #[test]
    fn an_existing_file_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("run.csv");
        fs::write(&path, "precious").unwrap();
        Recorder::to(&path, "rust").frame(STEP);
        assert_eq!(fs::read_to_string(path).unwrap(), "precious");
        assert_eq!(fs::read_to_string(folder.path().join("run-2.csv")).unwrap().lines().count(), 4);
    }

    #[test]
    fn the_game_goes_on_when_nothing_can_be_written() {
        let folder = tempfile::tempdir().unwrap();
        let mut recorder = Recorder::to(folder.path().join("missing/run.csv"), "rust");
        for _ in 0..100_000 {
            recorder.frame(Duration::MAX);
            recorder.begin_tick(Duration::MAX);
            recorder.begin_tick(Duration::MAX);
        }
        assert!(!recorder.output.is_open());
    }
}
