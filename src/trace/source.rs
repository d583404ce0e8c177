//! What was read, in words for the user.

use std::{fmt, path::Path};

use serde::{Serialize, Serializer};

/// The file, and the choices that were made in reading it.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Source {
    pub name: String,
    pub format: &'static str,
    pub stream: Option<String>,
    pub other_streams: Vec<String>,
    pub column: Option<String>,
    pub unit: Option<Unit>,
    pub unit_from: Option<UnitFrom>,
}

/// What starts the name of a generator.
pub(super) const GENERATOR_PREFIX: &str = "synth:";

impl Source {
    pub(super) fn table(format: &'static str, column: &str, unit: Unit, unit_from: UnitFrom) -> Self {
        Self {
            format,
            column: Some(column.to_owned()),
            unit: Some(unit),
            unit_from: Some(unit_from),
            ..Self::default()
        }
    }

    /// Keeps only the last part of a path, since reports get shared and folders name people.
    pub fn set_name(&mut self, name: &str) {
        let file = Path::new(name).file_name().filter(|_| !name.starts_with(GENERATOR_PREFIX));
        self.name = file.map_or(name.into(), |file| file.to_string_lossy().into());
    }
}

/// The unit of a column of times.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Unit {
    S,
    Ms,
    Us,
    Ns,
}

impl Unit {
    pub const ALL: [Self; 4] = [Self::S, Self::Ms, Self::Us, Self::Ns];

    pub fn name(self) -> &'static str {
        match self {
            Self::S => "s",
            Self::Ms => "ms",
            Self::Us => "us",
            Self::Ns => "ns",
        }
    }

    #[inline]
    pub fn nanos(self) -> f64 {
        match self {
            Self::S => 1e9,
            Self::Ms => 1e6,
            Self::Us => 1e3,
            Self::Ns => 1.0,
        }
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// What gave the unit away.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum UnitFrom {
    Format,
    Flag,
    Header,
    /// It is written beside each number.
    Cells,
    Size,
    /// The file has a frame rate beside each time.
    FrameRate,
}

impl fmt::Display for UnitFrom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Format => "the format",
            Self::Flag => "--unit",
            Self::Header => "the header",
            Self::Cells => "the cells",
            Self::Size => "the size of the median",
            Self::FrameRate => "fps x frametime",
        })
    }
}

impl Serialize for UnitFrom {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
