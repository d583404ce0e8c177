//! What opens in front of a screen and takes its keys: the help, the policy field and the findings.

mod drawer;
mod findings;
mod help;
mod policy;

pub use drawer::Reply;
pub use findings::FindingList;
pub use help::{Help, Term};
pub use policy::{Destination, PolicyField};
use ratatui::layout::Rect;
use termina::event::KeyCode;

use super::painter::Painting;
use crate::{analysis::findings::Finding, timestep::Policy};

pub enum Popup {
    Help(Help),
    Policy(PolicyField),
    Findings(FindingList),
}

pub enum Choice {
    Policy(Destination, Policy),
    Finding(Finding),
}

impl Popup {
    pub fn press(&mut self, key: KeyCode) -> Reply<Choice> {
        match self {
            Self::Help(help) => help.press(key),
            Self::Policy(field) => field.press(key).map(|policy| Choice::Policy(field.destination, policy)),
            Self::Findings(list) => list.press(key).map(Choice::Finding),
        }
    }

    /// The rows that it would like.
    pub fn height(&self, screen_width: u16) -> u16 {
        match self {
            Self::Help(_) => u16::MAX,
            Self::Policy(_) => policy::HEIGHT,
            Self::Findings(list) => list.height(screen_width),
        }
    }

    pub fn paint(&self, area: Rect, painting: &mut Painting) {
        match self {
            Self::Help(help) => painting.still(area, help.page, |surface| help.draw(surface)),
            Self::Policy(field) => painting.still(area, field.key(), |surface| field.draw(surface)),
            Self::Findings(list) => painting.still(area, list.selected, |surface| list.draw(surface)),
        }
    }
}
