//! Fraps' `frametimes.csv`: a frame number and a running clock.

use super::{layout::Layout, plain};
use crate::trace::{
    Error,
    import::{options::Options, table::Head},
};

/// It reads as any plain table does, and differs only in name. Other tools put frame times under the same header.
pub fn recognise(head: &Head, options: &Options) -> Result<Option<Layout>, Error> {
    if head.header(|line| line.column("frame").is_some() && line.column("timems").is_some()).is_none() {
        return Ok(None);
    }
    let mut layout = plain::recognise(head, options)?;
    if layout.trace.source.column.as_ref().is_some_and(|column| column.starts_with(plain::DIFFERENCE_OF)) {
        layout.trace.source.format = "Fraps";
    }
    Ok(Some(layout))
}
