//! The screens. The current one owns its state, gets the keys first, and lays out its own panels.

mod compare;
mod motion;

use ratatui::layout::{Rect, Size};
use termina::event::{KeyCode, MouseEvent};

use self::{compare::Compare, motion::Motion};
use super::{keys::GroupHelp, measures::Coverage, model::Model, painter::Painting, popups::Term};
use crate::timestep::Nanos;

/// Of the terminal. A screen gets all of it but the row of hints.
pub const SMALLEST: Size = Size::new(64, 20);

pub enum Screen {
    Motion(Motion),
    Compare(Compare),
}

/// A screen to go to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Switch {
    Motion,
    Compare,
}

/// Whether a screen took a key.
pub enum Handled {
    Yes(Option<Switch>),
    No,
}

impl Screen {
    pub fn opening(model: &mut Model) -> Self {
        Self::new(if model.simulation.lanes.len() > 1 { Switch::Compare } else { Switch::Motion }, model)
    }

    fn new(kind: Switch, model: &mut Model) -> Self {
        match kind {
            Switch::Motion => Self::Motion(Motion::default()),
            Switch::Compare => Self::Compare(Compare::new(model)),
        }
    }

    pub fn kind(&self) -> Switch {
        match self {
            Self::Motion(_) => Switch::Motion,
            Self::Compare(_) => Switch::Compare,
        }
    }

    pub fn switch(&mut self, kind: Switch, model: &mut Model) {
        *self = Self::new(kind, model);
    }

    /// A screen of one lane gives way to one that shows them all.
    pub fn show_added_lane(&mut self, model: &mut Model) {
        if self.kind() == Switch::Motion {
            self.switch(Switch::Compare, model);
        }
    }

    pub fn keys(&self) -> Option<GroupHelp> {
        match self {
            Self::Motion(_) => None,
            Self::Compare(_) => Some(compare::KEYS.describe()),
        }
    }

    /// What the help says about the screen's panels and marks.
    pub fn terms(&self) -> &'static [Term] {
        match self {
            Self::Motion(_) => motion::TERMS,
            Self::Compare(_) => compare::TERMS,
        }
    }

    pub fn coverage(&self) -> Coverage {
        match self {
            Self::Motion(_) => Coverage::FocusedLane,
            Self::Compare(_) => Coverage::AllLanes,
        }
    }

    pub fn press(&mut self, key: KeyCode, _model: &mut Model) -> Handled {
        match self {
            Self::Motion(_) => Handled::No,
            Self::Compare(_) => match compare::KEYS.action(key) {
                Some(compare::Action::Leave) => Handled::Yes(Some(Switch::Motion)),
                None => Handled::No,
            },
        }
    }

    pub fn wants_mouse(&self) -> bool {
        match self {
            Self::Motion(_) | Self::Compare(_) => false,
        }
    }

    pub fn point(&mut self, _mouse: MouseEvent, _model: &mut Model) -> Option<Switch> {
        match self {
            Self::Motion(_) | Self::Compare(_) => None,
        }
    }

    /// Works out what the next paint needs.
    pub fn refresh(&mut self, model: &mut Model, _now: Nanos) {
        match self {
            Self::Motion(motion) => motion.refresh(model),
            Self::Compare(compare) => compare.refresh(model),
        }
    }

    pub fn paint(&self, model: &Model, area: Rect, painting: &mut Painting) {
        match self {
            Self::Motion(motion) => motion.paint(model, area, painting),
            Self::Compare(compare) => compare.paint(model, area, painting),
        }
    }
}
