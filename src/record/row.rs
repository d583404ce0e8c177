//! A frame's measurements, and their spelling in trace format 1.

use std::{fmt, time::Duration};

pub fn header(engine: &str) -> String {
    format!(
        "# tickscope trace 1\n# source: {}\n\
         dt_ns,update_ns,draw_ns,ticks,sim_ns,tick_ns,x,y,prev_x,prev_y,strayed,drawn_x,drawn_y,screen_x,screen_y\n",
        engine.replace(char::is_control, " ")
    )
}

#[derive(Debug, Clone, Copy)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    pub fn distance_to(self, other: Self) -> f64 {
        (other.x - self.x).hypot(other.y - self.y)
    }
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Ticks {
    pub count: u32,
    pub simulated: Duration,
    pub work: Duration,
}

/// `None` is unknown, and leaves its cells empty.
#[derive(Debug, Clone, Copy, Default)]
pub struct Row {
    pub dt: Duration,
    pub update: Option<Duration>,
    pub draw: Option<Duration>,
    /// Unknown until the first tick: the game may never report any.
    pub ticks: Option<Ticks>,
    pub position: Option<Point>,
    pub previous: Option<Point>,
    pub strayed: Option<f64>,
    pub drawn: Option<Point>,
    pub screen: Option<Point>,
}

impl Row {
    /// The next frame's row, before that frame has done anything.
    pub fn followed_by(&self, dt: Duration) -> Self {
        let ticks = self.ticks.map(|_| Ticks::default());
        Self { dt, ticks, position: self.position, previous: self.previous, ..Self::default() }
    }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.dt.as_nanos())?;
        time_cell(f, self.update)?;
        time_cell(f, self.draw)?;
        cell(f, self.ticks.map(|ticks| ticks.count))?;
        time_cell(f, self.ticks.map(|ticks| ticks.simulated))?;
        time_cell(f, self.ticks.map(|ticks| ticks.work))?;
        point_cells(f, self.position)?;
        point_cells(f, self.previous)?;
        length_cell(f, self.strayed)?;
        point_cells(f, self.drawn)?;
        point_cells(f, self.screen)
    }
}

fn cell(f: &mut fmt::Formatter<'_>, value: Option<impl fmt::Display>) -> fmt::Result {
    f.write_str(",")?;
    value.map_or(Ok(()), |value| value.fmt(f))
}

fn time_cell(f: &mut fmt::Formatter<'_>, time: Option<Duration>) -> fmt::Result {
    cell(f, time.map(|time| time.as_nanos()))
}

fn length_cell(f: &mut fmt::Formatter<'_>, length: Option<f64>) -> fmt::Result {
    cell(f, length.filter(|length| length.is_finite()))
}

fn point_cells(f: &mut fmt::Formatter<'_>, point: Option<Point>) -> fmt::Result {
    length_cell(f, point.map(|point| point.x))?;
    length_cell(f, point.map(|point| point.y))
}
