//! What the user said about a file.

use crate::{
    timestep::Rate,
    trace::{Unit, UnitFrom},
};

#[derive(Debug, Clone, Default)]
pub struct Options {
    pub stream: Option<String>,
    pub column: Option<String>,
    pub unit: Option<Unit>,
    pub display_hz: Option<Rate>,
}

impl Options {
    /// The unit that was given, or else this one.
    pub(super) fn unit_or(&self, unit: Unit, from: UnitFrom) -> (Unit, UnitFrom) {
        self.unit.map_or((unit, from), |given| (given, UnitFrom::Flag))
    }
}
