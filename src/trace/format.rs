//! Writes format 1. `import::formats::native` reads it.

use std::fmt;

use super::{Event, Route, Setup};
use crate::timestep::{Nanos, Rate, spell_duration};

pub const SIGNATURE: &str = "tickscope trace";
pub const VERSION: u32 = 1;

/// The lines above the rows. They name no host, user, address or path.
#[derive(Debug)]
pub struct Header<'a> {
    pub date: &'a str,
    pub terminal: &'a str,
    pub size: (u16, u16),
    pub route: &'a Route,
    pub setup: &'a Setup,
    pub tick_cost: Nanos,
    pub burn: bool,
    pub fps: Rate,
    pub pace: &'a str,
}

impl fmt::Display for Header<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let yes_or_no = |flag| if flag { "yes" } else { "no" };
        let policies: Vec<String> = self.setup.policies.iter().map(ToString::to_string).collect();
        // $TERM can hold anything; a separator or a line break would spoil the file.
        let terminal = self.terminal.replace(|c: char| !c.is_ascii_alphanumeric() && !"-._".contains(c), "_");
        writeln!(f, "# {SIGNATURE} {VERSION}")?;
        writeln!(f, "# date: {}", self.date)?;
        writeln!(f, "# terminal: {terminal}")?;
        writeln!(f, "# size: {}x{}", self.size.0, self.size.1)?;
        writeln!(f, "# ssh: {}", yes_or_no(self.route.ssh))?;
        writeln!(f, "# multiplexer: {}", self.route.multiplexer.as_deref().unwrap_or("none"))?;
        writeln!(f, "# policy: {}", policies.join(" "))?;
        writeln!(f, "# scene: {}", self.setup.scene.name())?;
        writeln!(f, "# tick-cost: {}", spell_duration(self.tick_cost))?;
        writeln!(f, "# burn: {}", yes_or_no(self.burn))?;
        writeln!(f, "# fps: {}", self.fps)?;
        writeln!(f, "# pace: {}", self.pace)?;
        writeln!(f, "dt_ns,draw_ns,ack_ns,bytes,ticks,events")
    }
}

#[derive(Debug, Clone, Default)]
pub struct Row {
    pub dt: Nanos,
    /// From the end of the ticks to the write.
    pub draw: Nanos,
    /// From the write to the reply.
    pub ack: Option<Nanos>,
    pub bytes: usize,
    /// Of the first lane.
    pub ticks: u64,
    /// What happened just before this frame.
    pub events: Vec<Event>,
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ack = self.ack.map_or(String::new(), |ack| ack.to_string());
        let events: Vec<String> = self.events.iter().map(ToString::to_string).collect();
        writeln!(f, "{},{},{ack},{},{},{}", self.dt, self.draw, self.bytes, self.ticks, events.join(" "))
    }
}
