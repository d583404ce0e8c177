//! What is known of an observed game's loop. `analysis::fit` works it out.

use crate::timestep::{Policy, Presentation};

#[derive(Debug, Clone)]
pub struct GameLoop {
    pub policy: Policy,
}

impl GameLoop {
    pub fn spelling(&self) -> Option<String> {
        Some(self.policy.to_string())
    }

    pub fn presentation(&self) -> Option<Presentation> {
        Some(self.policy.presentation)
    }
}
