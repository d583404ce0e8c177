//! Results as documents and files.
//!
//! `analysis`, `diff`, `tuning` and `catalogue` say what a document holds; `text`, `markdown` and `html` write any.

pub mod analysis;
pub mod catalogue;
pub mod diff;
mod document;
pub mod export;
pub mod html;
pub mod markdown;
pub mod text;
pub mod timeline;
pub mod tuning;

pub use document::Block;

pub use crate::engines::love as lua;
