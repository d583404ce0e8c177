//! Where each panel goes.

use ratatui::layout::{
    Constraint::{Fill, Length},
    Layout, Rect, Size,
};

use super::{Dashboard, panels::Panel};

pub const SMALLEST: Size = Size::new(64, 20);

pub fn arrange(dashboard: &Dashboard, screen: Rect) -> Vec<(Panel, Rect)> {
    if screen.width < SMALLEST.width || screen.height < SMALLEST.height {
        return vec![(Panel::TooSmall, screen)];
    }
    let is_comparing = dashboard.view.is_comparing;
    let histogram_height =
        if is_comparing { (screen.height / 4).clamp(6, 12) } else { (screen.height / 3).clamp(7, 14) };
    let [status, middle, histograms, hints] =
        Layout::vertical([Length(2), Fill(1), Length(histogram_height), Length(1)]).areas(screen);
    let [ticks, leftover, triggers, delay] = Layout::horizontal([19, 19, 19, 23].map(Fill)).areas(histograms);

    let mut panels = vec![(Panel::Status, status), (Panel::Hints, hints)];
    panels.extend(if is_comparing { lanes(dashboard, middle) } else { alone(middle) });
    panels.extend([
        (Panel::Ticks, ticks),
        (Panel::Leftover, leftover),
        (Panel::Triggers, triggers),
        (Panel::Delay, delay),
    ]);
    panels
}

fn alone(area: Rect) -> Vec<(Panel, Rect)> {
    let (charts, loupe, scene);
    if area.height >= 24 {
        let side;
        [charts, side] = Layout::horizontal([Fill(5), Fill(3)]).areas(area);
        [loupe, scene] = Layout::vertical([Fill(1), Fill(1)]).areas(side);
    } else {
        [charts, loupe, scene] = Layout::horizontal([Fill(19), Fill(12), Fill(9)]).areas(area);
    }
    let [trajectory, motion] = Layout::vertical([Length(charts.height / 2), Fill(1)]).areas(charts);
    let strip = Rect::new(motion.x + 8, motion.bottom() - 1, motion.width - 10, 1);
    vec![
        (Panel::Trajectory, trajectory),
        (Panel::Motion, motion),
        (Panel::FocusedStrip, strip),
        (Panel::Loupe, loupe),
        (Panel::Scene, scene),
    ]
}

fn lanes(dashboard: &Dashboard, area: Rect) -> Vec<(Panel, Rect)> {
    let count = dashboard.simulation.lanes.len() as u16;
    let caption = u16::from(dashboard.view.scenario.is_some());
    let [caption, table, charts] = Layout::vertical([Length(caption), Length(count + 1), Fill(1)]).areas(area);
    let [lanes, lag] = Layout::horizontal([Fill(3), Fill(2)]).areas(charts);
    let mut panels =
        vec![(Panel::Caption, caption), (Panel::Table, table), (Panel::LaneFrame, lanes), (Panel::Lag, lag)];

    // If not all fit at two rows each, show those around the focus; the table still has them all.
    let inside = Rect::new(lanes.x + 1, lanes.y + 1, lanes.width - 2, lanes.height.saturating_sub(1));
    let shown = count.min(inside.height / 2);
    let first = (dashboard.view.focus as u16 + 1).saturating_sub(shown);
    for slot in 0..shown {
        let (lane, height) = (usize::from(first + slot), inside.height / shown);
        let row = Rect { y: inside.y + slot * height, height, ..inside };
        let [side, _, trajectory] =
            Layout::horizontal([Length((row.width * 2 / 5).min(28)), Length(1), Fill(1)]).areas(row);
        let top = side.y + (side.height - 2) / 2;
        panels.extend([
            (Panel::LaneName(lane), Rect::new(side.x, top, side.width, 1)),
            (Panel::Strip(lane), Rect::new(side.x + 2, top + 1, side.width - 2, 1)),
            (Panel::LaneTrajectory(lane), trajectory),
        ]);
    }
    panels
}
