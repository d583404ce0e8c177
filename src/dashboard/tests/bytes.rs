//! What the pictures cost to send.

use super::*;
use crate::terminal::{Link, Screen};

/// The bytes of each frame of ten seconds at 160x48 and 60 fps, after three to settle.
fn frame_sizes(keys: &[KeyCode]) -> Vec<usize> {
    let size = Size::new(160, 48);
    let mut rig = Rig::new(Dashboard::live(&Setup::default(), 0, Load::default(), Rate::hz(60), THEME));
    rig.painter = Painter::new(size);
    rig.press(keys);
    let mut screen = Screen::new(size);
    let mut random = fastrand::Rng::with_seed(1);
    let link = Link::default();
    let mut late_by = 0;
    let sizes = (0..13 * 60).map(|_| {
        // A real terminal's frames start a little late, and never equally so.
        let was_late_by = std::mem::replace(&mut late_by, random.i64(0..MILLISECOND / 5));
        let damage = rig.frame(Rate::hz(60).period() + late_by - was_late_by);
        damage.deferred.into_iter().for_each(|area| screen.defer(area));
        screen.start_frame(rig.painter.grid(), &damage.urgent, link.allowance(0, 0));
        screen.end_frame(link.next_tag(size)).len()
    });
    sizes.collect::<Vec<_>>().split_off(3 * 60)
}

#[test]
fn frames_are_small_and_none_is_much_larger_than_the_rest() {
    for keys in [&[][..], &[Char('c')]] {
        let sizes = frame_sizes(keys);
        let mean = sizes.iter().sum::<usize>() / sizes.len();
        let largest = sizes.iter().copied().max().unwrap();
        println!("{keys:?}: mean {mean}, largest {largest}");
        assert!(mean <= 200 && largest <= 800, "{keys:?}: mean {mean}, largest {largest}");
    }
}
