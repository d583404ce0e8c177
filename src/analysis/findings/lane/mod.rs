//! The causes that depend on the loop: its policy, and the cost of its ticks.

mod context;
mod episode;
mod judder;
mod lost_time;
mod spiral;
mod tick_budget;
mod update_spiral;
mod watch;

pub use self::{
    context::remedies,
    update_spiral::{update_spiral_finding, update_spirals},
    watch::{Explained, Watch},
};
