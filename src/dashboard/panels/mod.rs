//! The panels. Each draws what it is given into an area, and changes nothing.

pub mod axes;
pub mod charts;
pub mod hints;
pub mod histograms;
pub mod lag;
pub mod lanes;
pub mod loupe;
pub mod scene;
pub mod status;
pub mod strip;
pub mod table;
