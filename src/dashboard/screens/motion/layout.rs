//! Where the motion screen's panels go.

use ratatui::layout::{
    Constraint::{Fill, Length},
    Layout, Rect,
};

use crate::dashboard::panels::{axes::GUTTER, histograms};

/// From this height on, the scene fits under the loupe.
const STACKING_HEIGHT: u16 = 20;
/// The top border, two dividers, the ticks and the bottom border.
const ROWS_WITHOUT_CURVES: u16 = 5;

pub struct Areas {
    pub status: Rect,
    pub explanation: Rect,
    pub loupe: Rect,
    pub scene: Rect,
    pub charts: Charts,
    pub histograms: Rect,
}

/// The plots that share a frame and a time axis. Each but the ticks has its title in the row above.
pub struct Charts {
    pub frame: Rect,
    pub position: Rect,
    pub motion: Rect,
    pub frame_time: Rect,
    pub ticks: Rect,
}

impl Areas {
    pub fn new(area: Rect) -> Self {
        let histogram_height = if area.height < 22 {
            histograms::SQUEEZED_HEIGHT
        } else {
            (area.height / 4).clamp(histograms::LEAST_HEIGHT, 12)
        };
        let [status, explanation, middle, histograms] =
            Layout::vertical([Length(2), Length(1), Fill(1), Length(histogram_height)]).areas(area);
        let (loupe, charts, scene);
        if middle.height >= STACKING_HEIGHT {
            let side;
            [side, charts] = Layout::horizontal([Fill(7), Fill(13)]).areas(middle);
            [loupe, scene] = Layout::vertical([Fill(5), Fill(3)]).areas(side);
        } else {
            [loupe, charts, scene] = Layout::horizontal([Fill(27), Fill(39), Fill(14)]).areas(middle);
        }
        Self { status, explanation, loupe, scene, charts: Charts::new(charts), histograms }
    }
}

impl Charts {
    fn new(frame: Rect) -> Self {
        let rows = frame.height - ROWS_WITHOUT_CURVES;
        let frame_time_rows = (rows / 7).clamp(1, 3);
        let motion_rows = (rows - frame_time_rows) * 3 / 7;
        let position_rows = rows - frame_time_rows - motion_rows;
        let plot = |y, height| Rect::new(frame.x + 1 + GUTTER, y, frame.width - 2 - GUTTER, height);
        let position = plot(frame.y + 1, position_rows);
        let motion = plot(position.bottom() + 1, motion_rows);
        let frame_time = plot(motion.bottom() + 1, frame_time_rows);
        Self { frame, position, motion, frame_time, ticks: plot(frame_time.bottom(), 1) }
    }

    pub fn title_of(&self, plot: Rect) -> Rect {
        Rect { y: plot.y - 1, height: 1, ..self.frame }
    }
}
