//! JSON that is safe to print: text from a file cannot drive a terminal or reorder a line.

use std::fmt::Write;

use serde::Serialize;

use crate::analysis::words::is_unprintable;

/// On one line.
pub fn compact(value: &impl Serialize) -> serde_json::Result<String> {
    Ok(escape(&serde_json::to_string(value)?))
}

pub fn pretty(value: &impl Serialize) -> serde_json::Result<String> {
    Ok(escape(&serde_json::to_string_pretty(value)?))
}

/// The serializer escapes only what is below a space. The rest can occur only in strings, where an escape reads back
/// as the same character.
fn escape(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    for character in json.chars() {
        if character > ' ' && is_unprintable(character) {
            write!(escaped, "\\u{:04x}", u32::from(character)).ok();
        } else {
            escaped.push(character);
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_and_direction_characters_are_escaped_and_read_back_the_same() {
        let name = "a\x1b\x7f\u{9b}\u{61c}\u{200f}\u{2028}\u{202e}\u{2066}z";
        let json = compact(&name).unwrap();
        assert!(json.bytes().all(|byte| byte.is_ascii_graphic()), "{json}");
        assert_eq!(serde_json::from_str::<String>(&json).unwrap(), name);
    }
}
