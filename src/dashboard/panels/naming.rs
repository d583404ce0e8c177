//! A lane's colour, and what its series are called: the same on every screen.

use ratatui::style::Style;

use crate::{
    dashboard::{canvas::Ink, simulation::Lane, theme::Theme},
    lanes::Subject,
    timestep::Presentation,
};

/// What the series of drawn positions is called, in full and in brief.
pub fn drawn_name(subject: &Subject) -> [&'static str; 2] {
    match subject.presentation() {
        _ if subject.is_observed() || !subject.policy.rule().count().is_fixed() => ["drawn", "drawn"],
        Some(Presentation::Interpolate) => ["interpolated", "interp."],
        Some(Presentation::Extrapolate) => ["extrapolated", "extrap."],
        Some(Presentation::Raw) | None => ["drawn", "drawn"],
    }
}

/// The first raw lane and the first interpolated one have the colours that those words have in the charts.
pub fn lane_ink(lanes: &[Lane], index: usize) -> Ink {
    let first_that_draws = |presentation| {
        let draws = |subject: &Subject| match subject.presentation() {
            Some(own) => own == presentation && subject.policy.rule().count().is_fixed(),
            None => presentation == Presentation::Interpolate,
        };
        lanes.iter().position(|lane| draws(&lane.subject))
    };
    let raw = first_that_draws(Presentation::Raw);
    let interpolated = first_that_draws(Presentation::Interpolate);
    if raw == Some(index) {
        Ink::Raw
    } else if interpolated == Some(index) {
        Ink::Lane(0)
    } else {
        Ink::Lane(1 + (0..index).filter(|&earlier| ![raw, interpolated].contains(&Some(earlier))).count())
    }
}

pub fn lane_style(theme: Theme, lanes: &[Lane], index: usize) -> Style {
    lane_ink(lanes, index).style(theme)
}
