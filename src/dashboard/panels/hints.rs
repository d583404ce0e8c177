//! The bottom line: the most useful keys, or a notice in their place.

use ratatui::{layout::Size, style::Style};

use crate::{
    analysis::words,
    dashboard::{
        keys::GroupHelp,
        model::{Notice, NoticeKind},
        surface::{Surface, clipped},
        theme::{FAINT, STRONG},
    },
};

pub fn keys(surface: &mut Surface, groups: &[GroupHelp], has_several_lanes: bool) {
    let area = surface.area;
    let lines = groups.iter().flat_map(|group| &group.lines);
    let mut hints: Vec<_> = lines.filter_map(|line| Some((line.label, line.hint?))).collect();
    hints.retain(|(_, hint)| has_several_lanes || !hint.needs_several_lanes);
    hints.sort_by_key(|(_, hint)| hint.rank);
    let mut x = area.x;
    for (label, hint) in hints {
        let end = x + (label.chars().count() + 1 + hint.word.len()) as u16;
        if end > area.right() {
            break;
        }
        surface.text(x, area.y, label, STRONG);
        surface.text_before(end, area.y, hint.word, FAINT);
        x = end + 2;
    }
}

pub fn notice(surface: &mut Surface, notice: &Notice) {
    let area = surface.area;
    let style = if notice.kind == NoticeKind::Warning { surface.theme.alert() } else { STRONG };
    surface.text(area.x, area.y, &clipped(&words::printable(&notice.text), area.width), style);
}

pub fn too_small(surface: &mut Surface, smallest: Size) {
    let message =
        format!("Too small: tickscope needs {smallest}, and this is {}. Press q to quit.", surface.area.as_size());
    for (y, line) in (0..surface.area.height).zip(textwrap::wrap(&message, usize::from(surface.area.width))) {
        surface.text(0, y, &line, Style::new());
    }
}
