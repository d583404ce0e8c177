//! How a column spells its numbers: the decimal mark, thousands separators, a unit after each, or a time of day.

use super::{cell, split::Separator};
use crate::{timestep::Nanos, trace::Unit};

/// The decimal mark. The other of point and comma may then separate thousands.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Mark {
    Point,
    Comma,
    /// Nothing has shown which, so a point is decimal, and a comma is too unless it can separate thousands.
    #[default]
    Either,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Notation {
    pub mark: Mark,
    /// The unit that a cell such as `16ms` is converted to. Without one, that cell is no number.
    pub unit: Option<Unit>,
    /// Cells such as `14:03:22.5`, which are read as seconds.
    pub is_time_of_day: bool,
}

impl Notation {
    /// Works out a column's notation from its first cells. `elsewhere` is the mark that other columns show.
    pub(super) fn of(cells: &[&str], elsewhere: Mark, separator: Separator) -> Self {
        let is_most = |count: usize| 2 * count > cells.len();
        if is_most(cells.iter().filter(|cell| time_of_day(cell).is_some()).count()) {
            return Self { unit: Some(Unit::S), is_time_of_day: true, ..Self::default() };
        }
        let (numerals, units): (Vec<&str>, Vec<Option<Unit>>) = cells.iter().map(|cell| split_unit(cell)).unzip();
        let units: Vec<Unit> = units.into_iter().flatten().collect();
        let mark = Mark::shown_by(numerals.iter().copied()).or_else(|| likely_mark(&numerals, elsewhere, separator));
        let unit = is_most(units.len()).then(|| units[units.len() / 2]);
        Self { mark: mark.unwrap_or(elsewhere), unit, is_time_of_day: false }
    }

    #[must_use]
    pub fn in_unit(self, unit: Unit) -> Self {
        if self.is_time_of_day { self } else { Self { unit: Some(unit), ..self } }
    }

    /// The notation in which `16,374` is in thousands, if none of the cells rules that out.
    pub fn in_thousands<'a>(self, cells: impl Iterator<Item = &'a str>, separator: Separator) -> Option<Self> {
        let numerals: Vec<&str> = cells.map(|cell| split_unit(cell).0).filter(|it| is_number(it)).collect();
        let mark = match self.mark {
            Mark::Comma => Mark::Point,
            // Programs print decimal points everywhere, so only a spreadsheet's may separate thousands.
            _ if separator == Separator::Byte(b';') => Mark::Comma,
            _ => return None,
        };
        numerals.iter().all(|numeral| mark.parse(numeral).is_some()).then_some(Self { mark, ..self })
    }

    /// The number in a trimmed cell.
    pub fn parse(self, cell: &str) -> Option<f64> {
        if self.is_time_of_day {
            return time_of_day(cell);
        }
        let (numeral, unit) = split_unit(cell);
        let value = self.mark.parse(numeral)?;
        match unit {
            Some(unit) => Some(value * unit.nanos() / self.unit?.nanos()),
            None => Some(value),
        }
    }

    /// The nanoseconds in a trimmed cell that is only digits and a decimal mark, with no float's rounding.
    pub fn exact_nanos(self, cell: &[u8], unit: Unit) -> Option<Nanos> {
        let (numeral, own_unit) = split_unit(str::from_utf8(cell).ok()?);
        let scale = own_unit.unwrap_or(unit).nanos();
        let (whole, decimals) = numeral.split_once(char::from(self.mark_byte())).unwrap_or((numeral, "0"));
        let share = decimals.parse::<u64>().ok()? as f64 / 10_f64.powi(decimals.len() as i32);
        whole.parse::<Nanos>().ok()?.checked_mul(scale as Nanos)?.checked_add((share * scale).round() as Nanos)
    }

    /// The decimal mark of a plain numeral.
    pub(super) fn mark_byte(self) -> u8 {
        if self.mark == Mark::Comma { b',' } else { b'.' }
    }

    /// The number in an untrimmed cell, or NaN.
    #[inline(never)]
    pub(super) fn parse_raw(self, raw: &[u8]) -> f64 {
        let cell = cell::trim(raw);
        let usual = || fast_float2::parse(cell).ok().filter(|_| self.mark != Mark::Comma);
        usual().or_else(|| self.parse(str::from_utf8(cell).ok()?)).unwrap_or(f64::NAN)
    }
}

/// Whether a cell is a number in any notation.
pub fn is_number(cell: &str) -> bool {
    cell.starts_with(|c: char| !c.is_ascii_alphabetic()) && Mark::Either.parse(split_unit(cell).0).is_some()
}

impl Mark {
    /// The mark that most of the numerals prove. `1,234` proves nothing, while `1,23` and `1.234,5` do.
    pub(super) fn shown_by<'a>(numerals: impl Iterator<Item = &'a str>) -> Option<Self> {
        const DECISIVE_LEAD: i32 = 20;
        let mut lead_of_point = 0;
        let with_marks = numerals.filter(|numeral| numeral.bytes().any(|byte| matches!(byte, b'.' | b',')));
        for numeral in with_marks {
            if i32::abs(lead_of_point) == DECISIVE_LEAD {
                break;
            }
            lead_of_point += i32::from(Self::Point.parse(numeral).is_some());
            lead_of_point -= i32::from(Self::Comma.parse(numeral).is_some());
        }
        (lead_of_point != 0).then_some(if lead_of_point > 0 { Self::Point } else { Self::Comma })
    }

    fn parse(self, numeral: &str) -> Option<f64> {
        if !numeral.bytes().any(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let plain = || fast_float2::parse(numeral).ok();
        let with_comma = || ungroup(numeral, ',', '.');
        match self {
            Self::Point => plain().or_else(|| ungroup(numeral, '.', ',')),
            Self::Comma => with_comma(),
            Self::Either => plain().or_else(|| ungroup(numeral, '.', ',')).or_else(with_comma),
        }
    }
}

/// Reads a numeral whose whole part may be written in groups of three.
fn ungroup(numeral: &str, decimal_mark: char, separator: char) -> Option<f64> {
    if !numeral.starts_with(|c: char| c.is_ascii_digit() || "+-−,.".contains(c)) || numeral.ends_with(',') {
        return None;
    }
    let (whole, fraction) = numeral.split_once(decimal_mark).unwrap_or((numeral, ""));
    let mut groups = whole.split([separator, ' ', '\'', '\u{a0}', '\u{202f}']);
    let mut digits = groups.next()?.replace('−', "-");
    let leading = digits.trim_start_matches(['+', '-']);
    let can_lead = (1..=3).contains(&leading.len()) && !leading.starts_with('0');
    for group in groups {
        if !can_lead || group.len() != 3 || !group.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        digits.push_str(group);
    }
    if !fraction.is_empty() {
        digits.push('.');
        digits.push_str(fraction);
    }
    fast_float2::parse(digits).ok()
}

/// For numerals such as `1,234`, which prove nothing. The mark is decimal, unless that puts them far from the column's
/// whole numbers.
fn likely_mark(numerals: &[&str], elsewhere: Mark, separator: Separator) -> Option<Mark> {
    let sorted = |mark: Mark, keep: &dyn Fn(&str) -> bool| {
        let kept = numerals.iter().filter(|numeral| keep(numeral));
        let mut values: Vec<f64> = kept.filter_map(|numeral| mark.parse(numeral)).filter(|&it| it > 0.0).collect();
        values.sort_by(f64::total_cmp);
        values
    };
    let whole = sorted(Mark::Point, &|numeral| !numeral.contains([',', '.']));
    let with_comma = sorted(Mark::Comma, &|numeral| numeral.contains(','));
    let with_point = sorted(Mark::Point, &|numeral| numeral.contains('.'));
    let middle = |values: &[f64]| values.get(values.len() / 2).copied();
    let is_far = |values| middle(values).zip(middle(&whole)).is_some_and(|(a, b)| a.max(b) > 2.0 * a.min(b));
    // Programs print decimal points everywhere, so a point separates thousands only in a spreadsheet's layouts.
    let may_group = matches!(separator, Separator::Byte(b';') | Separator::None) && whole.len() > 9 * with_point.len();
    match (with_comma.is_empty(), with_point.is_empty()) {
        (false, _) if is_far(&with_comma) || (whole.is_empty() && elsewhere == Mark::Point) => Some(Mark::Point),
        (false, _) => Some(Mark::Comma),
        (true, false) if may_group && is_far(&with_point) => Some(Mark::Comma),
        (true, _) => None,
    }
}

pub fn unit_named(word: &str) -> Option<Unit> {
    match word.to_lowercase().as_str() {
        "s" | "sec" | "secs" | "second" | "seconds" => Some(Unit::S),
        "ms" | "msec" | "msecs" | "millis" | "millisecond" | "milliseconds" => Some(Unit::Ms),
        "us" | "µs" | "μs" | "usec" | "usecs" | "micros" | "microsecond" | "microseconds" => Some(Unit::Us),
        "ns" | "nsec" | "nsecs" | "nanos" | "nanosecond" | "nanoseconds" => Some(Unit::Ns),
        _ => None,
    }
}

/// Parts `16.7 ms` into its numeral and its unit.
fn split_unit(cell: &str) -> (&str, Option<Unit>) {
    let cell = cell::uncoloured(cell);
    let numeral = cell.trim_end_matches(char::is_alphabetic);
    if numeral.len() == cell.len() || numeral.is_empty() {
        return (cell, None);
    }
    unit_named(&cell[numeral.len()..]).map_or((cell, None), |unit| (numeral.trim_end(), Some(unit)))
}

/// Seconds since midnight, from `03:22` or `14:03:22.5`, with or without a date before it and a zone after it.
pub(super) fn time_of_day(cell: &str) -> Option<f64> {
    let first_colon = cell.find(':')?;
    let (date, time) = cell.split_at(cell[..first_colon].rfind([' ', 'T']).map_or(0, |at| at + 1));
    let (time, zone) = time.split_at(time.find(['Z', '+', '-', ' ']).unwrap_or(time.len()));
    let is_date = date.chars().all(|c| c.is_ascii_digit() || "-./ T".contains(c));
    let is_zone = matches!(zone.trim(), "" | "Z" | "UTC" | "AM" | "PM") || zone.starts_with(['+', '-']);
    // Some tools put a colon before the milliseconds too.
    let mut parts = time.splitn(3, ':').map(|part| part.replace([',', ':'], ".").parse::<f64>().ok());
    let seconds = parts.try_fold(0.0, |earlier, part| Some(60.0 * earlier + part?))?;
    (is_date && is_zone && seconds.is_finite()).then_some(seconds)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn column(cells: &[&str]) -> Vec<f64> {
        let notation = Notation::of(cells, Mark::Either, Separator::None);
        cells.iter().map(|cell| notation.parse(cell).unwrap()).collect()
    }

    #[test]
    fn a_column_shows_what_its_commas_and_points_mean() {
        assert_eq!(column(&["16", "17", "1,234"]), [16.0, 17.0, 1234.0]);
        assert_eq!(column(&["16,448", "17,500"]), [16.448, 17.5]);
        assert_eq!(column(&["16", "17", "16,500"]), [16.0, 17.0, 16.5]);
        assert_eq!(column(&["16,5", "1,234", "1.234,5"]), [16.5, 1.234, 1234.5]);
        assert_eq!(column(&["16.5", "1,234", "1 234.5"]), [16.5, 1234.0, 1234.5]);
        assert_eq!(column(&["16.666.667", "950.000"]), [16_666_667.0, 950_000.0]);
    }

    #[test]
    fn units_and_times_of_day_are_converted() {
        assert_eq!(column(&["950µs", "16.5 ms", "1.5s"]), [0.95, 16.5, 1500.0]);
        assert_eq!(column(&["01:00:02.5", "2024-1-5 1:00:03", "2024-01-05T01:00:04Z"]), [3602.5, 3603.0, 3604.0]);
    }
}
