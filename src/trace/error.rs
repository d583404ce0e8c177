//! Why a source cannot be read.

use std::io;

/// A cause and its remedy, with the line where there is one. The caller knows the file.
#[derive(Debug, thiserror::Error)]
#[error("{}: {message}", line.map_or(String::new(), |line| format!(" line {line}")))]
pub struct Error {
    line: Option<usize>,
    message: String,
}

impl Error {
    pub(super) fn new(message: impl Into<String>) -> Self {
        Self { line: None, message: message.into() }
    }

    /// For text that was made from the file, whose lines the user has never seen.
    pub(super) fn without_line(self) -> Self {
        Self { line: None, ..self }
    }

    pub(super) fn at(line: usize, message: impl Into<String>) -> Self {
        Self { line: Some(line), message: message.into() }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::new(error.to_string())
    }
}
