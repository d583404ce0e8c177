//! JSON: a CapFrameX capture, or an array of frame times or of rows.

mod capframex;
mod limits;

use std::{
    fmt,
    io::{BufReader, Read, Write},
};

use serde::{
    Deserialize, Deserializer,
    de::{self, IgnoredAny, MapAccess, SeqAccess, Visitor},
};
use serde_json::Value;

use crate::trace::{
    Error,
    import::{capture::Capture, options::Options},
};

const CHROME_TRACE: &str = "this is a Chrome or Perfetto trace, whose events are not one for each frame; record the \
                            time between requestAnimationFrame callbacks instead, one a line";
const EXPECTED: &str = "the JSON that tickscope reads is a CapFrameX capture, or an array of frame times";

pub enum Json {
    Capture(Box<Capture>),
    /// An array, written out as a table so that the rules for plain tables apply to it.
    Table(Vec<u8>),
}

/// Whether this starts one JSON document, as opposed to a log whose lines start with a bracket or are each an object.
pub fn is_json(text: &[u8]) -> bool {
    let text = text.trim_ascii_start();
    let mut lines = text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    let first_line = lines.next().unwrap_or_default();
    match text {
        [b'{', rest @ ..] => {
            let is_one_row = first_line.ends_with(b"}") && !first_line.contains(&b'[');
            matches!(rest.trim_ascii_start(), [b'"' | b'}', ..]) && !is_one_row
        }
        [b'[', rest @ ..] => match rest.trim_ascii_start() {
            [b'[' | b'{' | b']', ..] => true,
            rest => {
                let is_in_value = |byte: &&u8| byte.is_ascii_alphanumeric() || b"./+-\"".contains(byte);
                let length = rest.iter().take_while(is_in_value).count();
                let is_log = first_line.contains(&b']') && !first_line.ends_with(b"]");
                length > 0 && rest[length..].trim_ascii_start().starts_with(b",") && !is_log
            }
        },
        _ => false,
    }
}

pub fn read(input: impl Read, options: &Options) -> Result<Json, Error> {
    let document = serde_json::from_reader(BufReader::new(limits::Limited::new(input))).map_err(|error| {
        Error::new(if error.is_eof() {
            "the JSON stops before its end; save it again".into()
        } else {
            format!("{error}; {EXPECTED}")
        })
    })?;
    match document {
        Document::CapFrameX(session) => session.into_capture(options).map(|capture| Json::Capture(Box::new(capture))),
        Document::Table(text) => Ok(Json::Table(text)),
        Document::ChromeTrace => Err(Error::new(CHROME_TRACE)),
        Document::Other => Err(Error::new(format!("it holds no frames; {EXPECTED}"))),
    }
}

enum Document {
    CapFrameX(capframex::Session),
    Table(Vec<u8>),
    ChromeTrace,
    Other,
}

impl<'de> Deserialize<'de> for Document {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(DocumentVisitor)
    }
}

struct DocumentVisitor;

impl<'de> Visitor<'de> for DocumentVisitor {
    type Value = Document;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an array or an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Document, A::Error> {
        let (mut info, mut runs, mut other) = (None, None, Document::Other);
        while let Some(key) = map.next_key::<String>()? {
            match key.to_lowercase().replace('_', "").as_str() {
                "info" => info = map.next_value()?,
                "runs" => runs = Some(map.next_value()?),
                "frames" | "frametimes" | "deltas" | "dt" => other = map.next_value()?,
                name => {
                    map.next_value::<IgnoredAny>()?;
                    if name == "traceevents" {
                        other = Document::ChromeTrace;
                    }
                }
            }
        }
        Ok(runs.map_or(other, |runs| Document::CapFrameX(capframex::Session { info, runs })))
    }

    fn visit_u64<E>(self, _: u64) -> Result<Document, E> {
        Ok(Document::Other)
    }

    /// Numbers become a list, and objects a table with the first one's keys as its header.
    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Document, A::Error> {
        let mut text = Vec::new();
        let mut keys: Vec<String> = Vec::new();
        while let Some(item) = items.next_element::<Value>()? {
            if let (Value::Object(row), true) = (&item, text.is_empty()) {
                if row.contains_key("ph") {
                    while items.next_element::<IgnoredAny>()?.is_some() {}
                    return Ok(Document::ChromeTrace);
                }
                keys = row.keys().cloned().collect();
                write_row(&mut text, keys.iter().map(|key| Value::from(key.as_str()))).map_err(de::Error::custom)?;
            }
            match item {
                Value::Object(mut row) => {
                    write_row(&mut text, keys.iter().map(|key| row.remove(key).unwrap_or_default()))
                }
                Value::Array(cells) => write_row(&mut text, cells.into_iter()),
                cell => write_row(&mut text, [cell].into_iter()),
            }
            .map_err(de::Error::custom)?;
        }
        Ok(if text.is_empty() { Document::Other } else { Document::Table(text) })
    }
}

/// JSON escapes the tabs and line breaks in its strings, so tabs can part the cells.
fn write_row(text: &mut Vec<u8>, cells: impl Iterator<Item = Value>) -> std::io::Result<()> {
    for (index, cell) in cells.enumerate() {
        write!(text, "{}{cell}", if index == 0 { "" } else { "\t" })?;
    }
    writeln!(text)
}
