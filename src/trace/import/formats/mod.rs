//! A file for each format. Each recognises its own first lines, and reads its own rows.

mod fraps;
pub mod json;
mod layout;
mod mangohud;
mod native;
mod plain;
mod presentmon;
mod presents;
mod refusal;
mod unreal;

pub use layout::{Format, Layout, Verdict};

use super::{options::Options, table::Head};
use crate::trace::Error;

type Recogniser = fn(&Head, &Options) -> Result<Option<Layout>, Error>;

/// Whatever none of these claims is read as a plain list or table.
const RECOGNISERS: [Recogniser; 6] = [
    native::recognise,
    presentmon::recognise,
    mangohud::recognise,
    unreal::recognise,
    fraps::recognise,
    refusal::recognise,
];

pub fn recognise(head: &Head, options: &Options) -> Result<Layout, Error> {
    let known = RECOGNISERS.iter().find_map(|recognise| recognise(head, options).transpose());
    known.unwrap_or_else(|| plain::recognise(head, options))
}
