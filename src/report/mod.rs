//! Results as documents and files.
//!
//! `analysis`, `diff`, `tuning` and `catalogue` say what a document holds; `text`, `markdown` and `html` write any.

mod account;
pub mod analysis;
pub mod catalogue;
mod charts;
pub mod diff;
mod document;
pub mod export;
pub mod html;
pub mod json;
pub mod lanes;
pub mod markdown;
mod plot;
pub mod text;
pub mod tuning;

pub use document::{Block, Medium};
