//! What a screen answers to a key.

/// A screen to go to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Switch {
    Motion,
    Compare,
    Timeline,
}

/// Whether a screen took a key.
pub enum Handled {
    Yes(Option<Switch>),
    No,
}
