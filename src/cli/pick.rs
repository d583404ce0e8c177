//! `tickscope replay` with no trace: offers the ones at hand.

use std::{
    cmp::Reverse,
    fs::{self, File},
    io::{self, IsTerminal, Read, Write},
    path::{Path, PathBuf},
    time::SystemTime,
};

use anyhow::{Result, bail};

use crate::{
    analysis::words::printable,
    trace::{bundled, import},
};

const EXTENSIONS: [&str; 3] = ["csv", "txt", "json"];
/// The newest files that are looked into, and how many of those that hold a trace are listed.
const MOST_EXAMINED: usize = 40;
const MOST_LISTED: usize = 9;
/// Enough for the header and the first rows of any format.
const HEAD_BYTES: u64 = 64 * 1024;

struct Offer {
    /// As `replay` takes it.
    argument: String,
    kind: String,
}

/// Asks on the terminal, and returns the answer as a TRACE argument. With no terminal, the list is in the error.
pub fn ask() -> Result<String> {
    let mut offers = in_folder(Path::new("."));
    offers.extend(bundled::each_name().map(|name| Offer { argument: name.into(), kind: "bundled".into() }));
    let width = offers.iter().map(|offer| offer.argument.chars().count()).max().unwrap_or(0);
    let line = |(number, offer): (usize, &Offer)| {
        format!("{number:>3}  {:width$}  {}\n", printable(&offer.argument), offer.kind)
    };
    let list: String = (1..).zip(&offers).map(line).collect();
    if !(io::stdin().is_terminal() && io::stderr().is_terminal()) {
        bail!(
            "name a trace, as in `tickscope replay {}`. These are at hand:\n{}",
            printable(&offers[0].argument),
            list.trim_end()
        );
    }

    write!(io::stderr(), "Traces at hand, newest first:\n{list}")?;
    loop {
        write!(io::stderr(), "Replay which? A number or a path; Enter takes 1, and q quits: ")?;
        let mut answer = String::new();
        let has_ended = io::stdin().read_line(&mut answer)? == 0;
        let place = match answer.trim() {
            text if has_ended || text == "q" => bail!("no trace was chosen"),
            "" => 1,
            text => match text.parse::<usize>() {
                Ok(place) => place,
                Err(_) => return Ok(text.to_owned()),
            },
        };
        if let Some(offer) = place.checked_sub(1).and_then(|index| offers.get(index)) {
            return Ok(offer.argument.clone());
        }
    }
}

/// The newest files that begin as a trace does.
fn in_folder(folder: &Path) -> Vec<Offer> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut files: Vec<(SystemTime, PathBuf)> = entries.filter_map(|entry| candidate(entry.path())).collect();
    files.sort_by_key(|(modified, path)| (Reverse(*modified), path.clone()));
    let offer = |(_, path): &(SystemTime, PathBuf)| {
        Some(Offer { argument: path.file_name()?.to_str()?.to_owned(), kind: format_of(path)?.to_owned() })
    };
    files.iter().take(MOST_EXAMINED).filter_map(offer).take(MOST_LISTED).collect()
}

fn candidate(path: PathBuf) -> Option<(SystemTime, PathBuf)> {
    let extension = path.extension()?.to_str()?.to_ascii_lowercase();
    // Opening a pipe would wait for its writer.
    let metadata = fs::metadata(&path).ok().filter(fs::Metadata::is_file)?;
    EXTENSIONS.contains(&extension.as_str()).then_some((metadata.modified().ok()?, path))
}

fn format_of(path: &Path) -> Option<&'static str> {
    let mut head = Vec::new();
    File::open(path).ok()?.take(HEAD_BYTES).read_to_end(&mut head).ok()?;
    // Part of a JSON file cannot be parsed.
    if memchr::memmem::find(&head, b"\"CaptureData\"").is_some() {
        return Some("CapFrameX");
    }
    import::read(&head[..], &import::Options::default()).ok().map(|trace| trace.source.format)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_files_that_hold_a_trace_are_offered() {
        let folder = tempfile::tempdir().unwrap();
        let long_trace = format!("# tickscope trace 1\ndt_ns\n{}", "16666667\n".repeat(20_000));
        for (name, text) in [("run.csv", &long_trace[..]), ("notes.txt", "buy milk\n"), ("run.bak", &long_trace)] {
            fs::write(folder.path().join(name), text).unwrap();
        }
        fs::create_dir(folder.path().join("folder.csv")).unwrap();
        let offered: Vec<String> = in_folder(folder.path()).into_iter().map(|offer| offer.argument).collect();
        assert_eq!(offered, ["run.csv"]);
    }
}
