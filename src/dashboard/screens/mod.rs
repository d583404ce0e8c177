//! The screens. The current one owns its state, gets the keys first, and lays out its own panels.

mod compare;
mod motion;
mod readings;
mod switch;
mod timeline;

use ratatui::layout::{Rect, Size};
use termina::event::{KeyCode, MouseEvent};

pub use self::switch::{Handled, Switch};
use self::{compare::Compare, motion::Motion, timeline::Timeline};
use super::{
    keys::GroupHelp, measures::Coverage, model::Model, painter::Painting, popups::Term, text_field::TextField,
};

/// Of the terminal. A screen gets all of it but the row of hints.
pub const SMALLEST: Size = Size::new(64, 20);

pub enum Screen {
    Motion(Motion),
    Compare(Compare),
    Timeline(Box<Timeline>),
}

impl Screen {
    pub fn opening(model: &mut Model) -> Self {
        Self::new(if model.simulation.lanes.len() > 1 { Switch::Compare } else { Switch::Motion }, model)
    }

    pub fn new(kind: Switch, model: &mut Model) -> Self {
        match kind {
            Switch::Motion => Self::Motion(Motion::default()),
            Switch::Compare => Self::Compare(Compare::new(model)),
            Switch::Timeline => Self::Timeline(Box::new(Timeline::new(model))),
        }
    }

    pub fn kind(&self) -> Switch {
        match self {
            Self::Motion(_) => Switch::Motion,
            Self::Compare(_) => Switch::Compare,
            Self::Timeline(_) => Switch::Timeline,
        }
    }

    /// A screen of one lane gives way to one that shows them all.
    pub fn show_added_lane(&mut self, model: &mut Model) {
        if self.kind() == Switch::Motion {
            *self = Self::new(Switch::Compare, model);
        }
    }

    pub fn keys(&self) -> Option<GroupHelp> {
        match self {
            Self::Motion(_) => None,
            Self::Compare(_) => Some(compare::KEYS.describe()),
            Self::Timeline(timeline) => Some(timeline.keys()),
        }
    }

    /// What the help says about the screen's panels and marks.
    pub fn terms(&self) -> &'static [Term] {
        match self {
            Self::Motion(_) => motion::TERMS,
            Self::Compare(_) => compare::TERMS,
            Self::Timeline(_) => timeline::TERMS,
        }
    }

    pub fn coverage(&self) -> Coverage {
        match self {
            Self::Motion(_) | Self::Timeline(_) => Coverage::FocusedLane,
            Self::Compare(_) => Coverage::AllLanes,
        }
    }

    pub fn press(&mut self, key: KeyCode, model: &mut Model) -> Handled {
        match self {
            Self::Motion(_) => Handled::No,
            Self::Timeline(timeline) => timeline.press(key, model),
            Self::Compare(compare) => compare.press(key),
        }
    }

    /// The field that the user is typing in, if the screen has one open.
    pub fn text_field(&mut self) -> Option<&mut TextField> {
        if let Self::Timeline(timeline) = self { timeline.text_field() } else { None }
    }

    pub fn wants_mouse(&self) -> bool {
        self.kind() == Switch::Timeline
    }

    pub fn point(&mut self, mouse: MouseEvent, model: &mut Model) {
        if let Self::Timeline(timeline) = self {
            timeline.point(mouse, model);
        }
    }

    /// Works out what the next paint needs.
    pub fn refresh(&mut self, model: &mut Model) {
        match self {
            Self::Motion(motion) => motion.refresh(model),
            Self::Compare(compare) => compare.refresh(model),
            Self::Timeline(timeline) => timeline.refresh(model),
        }
    }

    pub fn paint(&self, model: &Model, area: Rect, painting: &mut Painting) {
        match self {
            Self::Motion(motion) => motion.paint(model, area, painting),
            Self::Compare(compare) => compare.paint(model, area, painting),
            Self::Timeline(timeline) => timeline.paint(model, area, painting),
        }
    }
}
