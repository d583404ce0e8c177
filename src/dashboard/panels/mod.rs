//! The panels. Each draws what it is given into an area, and changes nothing.

pub mod axes;
pub mod curves;
pub mod hints;
pub mod histograms;
pub mod loupe;
mod naming;
pub mod position;
pub mod scene;
pub mod status;
pub mod strips;
pub mod table;

pub use naming::{lane_ink, lane_style};
