//! Whose loop a lane shows, and how that is known.

use std::sync::Arc;

use serde::Serialize;

use super::game::GameLoop;
use crate::timestep::{Policy, Presentation};

/// Where a policy came from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(into = "&str")]
pub enum Origin {
    /// On the command line, or with the dashboard's keys.
    Given,
    /// To the game's recorded ticks.
    Fitted,
    /// In the trace.
    Declared,
    /// Nothing says how the game ticks.
    Assumed,
}

impl Origin {
    pub fn name(self) -> &'static str {
        match self {
            Self::Given => "given",
            Self::Fitted => "fitted",
            Self::Declared => "declared",
            Self::Assumed => "assumed",
        }
    }
}

impl From<Origin> for &str {
    fn from(origin: Origin) -> Self {
        origin.name()
    }
}

#[derive(Debug, Clone)]
pub enum Role {
    /// The game's own ticks and positions: "ran".
    Observed(Arc<GameLoop>),
    /// The policy that the user or the trace says the game runs, over the game's frames.
    Modelled,
    /// A policy that is assumed, or that runs beside an observed game: "would run". It says nothing of the game.
    WhatIf,
}

#[derive(Debug, Clone)]
pub struct Subject {
    /// For an observed game, show [`Self::spelling`] instead: parts of this may be stand-ins.
    pub policy: Policy,
    pub origin: Origin,
    pub role: Role,
}

impl Subject {
    /// A policy that the user chose for frames that are not an observed game's.
    pub fn given(policy: &Policy) -> Self {
        Self { policy: policy.clone(), origin: Origin::Given, role: Role::Modelled }
    }

    /// The default policy, where nothing says how the game ticks.
    pub fn assumed() -> Self {
        Self { policy: Policy::default(), origin: Origin::Assumed, role: Role::WhatIf }
    }

    pub fn game(&self) -> Option<&GameLoop> {
        match &self.role {
            Role::Observed(game) => Some(game),
            Role::Modelled | Role::WhatIf => None,
        }
    }

    pub fn is_observed(&self) -> bool {
        self.game().is_some()
    }

    pub fn is_what_if(&self) -> bool {
        matches!(self.role, Role::WhatIf)
    }

    /// As `--policy` takes it, leaving out what is unknown. None for a game that no policy fits.
    pub fn spelling(&self) -> Option<String> {
        self.game().map_or_else(|| Some(self.policy.to_string()), GameLoop::spelling)
    }

    /// A few characters for a table or a legend.
    pub fn name(&self) -> String {
        if self.is_observed() { "your game".into() } else { self.policy.short_name() }
    }

    /// How frames are drawn, if that is known and is one of the three presentations.
    pub fn presentation(&self) -> Option<Presentation> {
        self.game().map_or(Some(self.policy.presentation()), GameLoop::presentation)
    }
}
