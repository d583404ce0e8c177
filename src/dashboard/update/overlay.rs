//! Keys while the help or a list is open.

use termina::event::KeyCode;

use crate::{
    dashboard::{
        Dashboard,
        scenarios::{choices, parse_all},
        state::Overlay,
    },
    trace::MAX_LANES,
};

impl Dashboard {
    pub(super) fn open_policies(&mut self, adds: bool) {
        if adds && self.simulation.lanes.len() == MAX_LANES {
            return self.notify(format!("{MAX_LANES} lanes is the most; d removes one"));
        }
        let current = self.setup().policies[self.view.focus].short_name();
        let stage = |name: &str| name.split([':', '@', '/']).next().map(String::from);
        let selected = choices().iter().position(|(name, _)| stage(name) == stage(&current)).unwrap_or(0);
        self.view.overlay = Some(Overlay::Policies { selected, adds });
    }

    /// Returns whether the overlay took the key. Any other key closes it and then does its usual work.
    pub(super) fn press_in_overlay(&mut self, key: KeyCode) -> bool {
        let Some(mut overlay) = self.view.overlay.take() else { return false };
        self.revision += 1;
        let (selected, length) = match &mut overlay {
            Overlay::Help => return matches!(key, KeyCode::Escape | KeyCode::Enter | KeyCode::Char('?')),
            Overlay::Policies { selected, .. } => (selected, choices().len()),
            Overlay::Findings { selected, findings } => (selected, findings.len()),
        };
        *selected = match key {
            KeyCode::Down | KeyCode::Tab | KeyCode::Char('j') => (*selected + 1) % length,
            KeyCode::Up | KeyCode::BackTab | KeyCode::Char('k') => (*selected + length - 1) % length,
            KeyCode::PageDown => (*selected + 10).min(length - 1),
            KeyCode::PageUp => selected.saturating_sub(10),
            KeyCode::Enter => {
                self.choose(overlay);
                return true;
            }
            _ => return matches!(key, KeyCode::Escape | KeyCode::Char('p' | 'a' | 'i')),
        };
        self.view.overlay = Some(overlay);
        true
    }

    fn choose(&mut self, overlay: Overlay) {
        match overlay {
            Overlay::Help => {}
            Overlay::Policies { selected, adds } => {
                let mut policy = parse_all(&[choices()[selected].0]).remove(0);
                let focused = &self.setup().policies[self.view.focus];
                if policy.preset.is_none() && focused.preset.is_none() {
                    (policy.rate, policy.presentation) = (focused.rate, focused.presentation);
                }
                self.change_policies(
                    |policies, focus| if adds { policies.push(policy) } else { policies[focus] = policy },
                );
                if adds {
                    (self.view.is_comparing, self.view.focus) = (true, self.simulation.lanes.len() - 1);
                }
            }
            Overlay::Findings { selected, findings } => {
                let (finding, first) = (&findings[selected], self.playback().map_or(0, |it| it.trace().first_frame));
                self.jump_to(finding.worst_frame - first, finding.cause.name());
            }
        }
    }
}
