use std::{fs, path::Path};

use super::*;

const STEP: f64 = 1.0 / 60.0;

fn run(scene: &mut Scene, ticks: u64) {
    scene.queue_ticks(ticks, STEP);
    scene.run_queued(u64::MAX);
}

#[test]
fn positions_match_real_love_within_a_hundredth_of_a_pixel() {
    let ground = Level::of(SceneKind::Drop).clone();
    let no_ground = Level { solids: &[], ..ground.clone() };
    let tilted = Level { start: Pose { angle: 0.5, ..ground.start }, ..ground.clone() };
    for (name, level) in [
        ("free_fall", no_ground.clone()),
        ("free_fall_long", no_ground.clone()),
        ("right_held", no_ground),
        ("ground", ground),
        ("ground_tilted", tilted),
    ] {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/data/physics/{name}.csv"));
        let mut scene = Scene::with_level(Box::leak(Box::new(level)));
        for line in fs::read_to_string(path).unwrap().lines().skip(1) {
            let row: Vec<f64> = line.split(',').map(|cell| cell.parse().unwrap()).collect();
            let pose = scene.raw();
            assert!((pose.x - row[1]).hypot(pose.y - row[2]) < 0.01, "{name}: {pose:?} for {line}");
            assert!((pose.angle - row[3]).abs() < 1e-3, "{name}: {pose:?} for {line}");
            if name == "right_held" {
                scene.press(Input::Right);
            }
            run(&mut scene, 1);
        }
    }
}

#[test]
fn a_press_acts_once_whether_frames_run_no_tick_or_several() {
    let speed_after = |frames: &[u64]| {
        let mut scene = Scene::new(SceneKind::Drop);
        scene.press(Input::Kick);
        for &ticks in frames {
            run(&mut scene, ticks);
        }
        scene.motion().unwrap().vy
    };
    for frames in [&[0, 0, 3][..], &[1, 1, 1], &[3]] {
        assert!((speed_after(frames) - (3.0 * 10.464 - 250.0)).abs() < 0.01, "{frames:?}");
    }
}

#[test]
fn a_backlog_run_in_slices_ends_in_the_same_state() {
    let [whole, sliced] = [u64::MAX, 7].map(|budget| {
        let mut scene = Scene::new(SceneKind::Bounce);
        scene.queue_ticks(500, STEP);
        scene.press(Input::Kick);
        scene.queue_ticks(500, STEP);
        while scene.run_queued(budget) > 0 {}
        scene.raw()
    });
    assert_eq!(whole, sliced);
}

#[test]
fn blending_takes_the_shortest_arc() {
    let at = |angle| Pose { angle, ..Pose::default() };
    assert!((at(6.2).blend(at(0.1), 0.5).angle - 6.2916).abs() < 1e-3);
}

#[test]
fn the_bouncing_box_is_as_lively_after_an_hour() {
    let mut scene = Scene::new(SceneKind::Bounce);
    run(&mut scene, 216_000);
    let heights = (0..200).map(|_| {
        run(&mut scene, 1);
        scene.level.watch(scene.raw())
    });
    assert!((180.0..=220.0).contains(&heights.fold(0.0, f64::max)));
}

#[test]
fn each_check_passes_by_default_and_can_fail() {
    let failures = |policy: &str| -> Vec<&str> {
        check::run(&policy.parse().unwrap()).iter().filter(|check| !check.passed).map(|check| check.name).collect()
    };
    assert_eq!(failures("clamp:5"), [""; 0]);
    assert_eq!(failures("variable"), ["determinism", "hitch recovery", "step rate"]);
    assert_eq!(failures("clamp:5/raw"), ["smoothness"]);
    assert_eq!(failures("unbounded"), ["hitch recovery"]);
    assert!(failures("drop:1").contains(&"step rate"));
}

#[test]
fn a_shared_run_equals_a_world_of_ones_own_from_any_tick() {
    let seen = |scene: &Scene| (scene.previous, scene.current, scene.bounces, scene.escapes);
    // At 20 Hz the box goes through the thin wall.
    for (kind, step) in SceneKind::ALL.into_iter().flat_map(|kind| [(kind, STEP), (kind, 0.05)]) {
        let shared = SharedRun::start(kind, step);
        let mut own = Scene::new(kind);
        let mut reader = Scene::reading(&shared, 0);
        for tick in 0..2500 {
            assert_eq!(seen(&Scene::reading(&shared, tick)), seen(&own), "{kind:?} at tick {tick}");
            assert_eq!((seen(&reader), reader.take_impact()), (seen(&own), own.take_impact()));
            for scene in [&mut own, &mut reader] {
                scene.queue_ticks(1, step);
                scene.run_queued(1);
            }
        }
    }
}

#[test]
fn looking_ahead_changes_nothing_whatever_interrupts_it() {
    let interruptions: [fn(&mut Scene); 3] =
        [|scene| scene.press(Input::Kick), |scene| scene.queue_ticks(1, 0.02), |scene| scene.queue_ticks(100, STEP)];
    for (interrupt, frame) in interruptions.into_iter().flat_map(|it| [0, 21, 22, 150].map(|frame| (it, frame))) {
        let mut scenes = [Scene::new(SceneKind::Bounce), Scene::live(SceneKind::Bounce)];
        for index in 0..200 {
            let [plain, ahead] = scenes.each_mut().map(|scene| {
                if index == frame {
                    interrupt(scene);
                }
                run(scene, index % 4);
                (scene.previous, scene.current, scene.bounces, scene.take_impact())
            });
            assert_eq!(plain, ahead, "frame {index}, interrupted in {frame}");
        }
    }
}
