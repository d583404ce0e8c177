//! What lies between tickscope and the user's screen, and how that colours an acknowledgement.

use std::ops::Range;

use crate::timestep::{MILLISECOND, Nanos};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Route {
    pub ssh: bool,
    /// A program that answers queries itself: tmux, screen, zellij or mosh.
    pub multiplexer: Option<String>,
}

impl Route {
    /// Why acknowledgements on this route may not be the round trip to the user's terminal.
    pub fn caveat(&self, pattern: &ReplyPattern) -> Option<String> {
        match &self.multiplexer {
            Some(name) => Some(format!("ack covers only the hop to {name}")),
            None => (self.ssh && pattern.is_bunched()).then(|| "ack likely delayed by SSH keystroke obscuring".into()),
        }
    }
}

/// Watches for OpenSSH's keystroke obscuring, which releases replies in bunches 20 ms apart.
#[derive(Debug, Clone, Default)]
pub struct ReplyPattern {
    previous: Option<Nanos>,
    together: u32,
    on_beat: u32,
    elsewhere: u32,
}

impl ReplyPattern {
    const TOGETHER: Nanos = 2 * MILLISECOND;
    /// The client adds up to 10% of fuzz. VTE's bunches, 16.7 ms apart, fall outside.
    const BEAT: Range<Nanos> = 18 * MILLISECOND..24 * MILLISECOND;

    pub fn observe(&mut self, arrival: Nanos) {
        let Some(previous) = self.previous.replace(arrival) else { return };
        match arrival - previous {
            ..Self::TOGETHER => self.together += 1,
            gap if Self::BEAT.contains(&gap) => self.on_beat += 1,
            _ => self.elsewhere += 1,
        }
    }

    /// At 50 fps replies are on the beat anyway, so some must also arrive together.
    fn is_bunched(&self) -> bool {
        self.on_beat >= 25 && self.on_beat > 3 * self.elsewhere && self.together > self.on_beat / 10
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_bunches_20_ms_apart_look_like_obscuring() {
        for (period, released_every, expected) in [
            (6_944_444, 20_000_000, true),
            (16_666_667, 20_000_000, true),
            (6_944_444, 16_666_667, false),
            (20_000_000, 1, false),
        ] {
            let mut pattern = ReplyPattern::default();
            (0..300).for_each(|frame| pattern.observe(frame * period / released_every * released_every));
            let caveat = Route { ssh: true, multiplexer: None }.caveat(&pattern);
            assert_eq!(caveat.is_some(), expected, "{period} {released_every}");
        }
    }
}
