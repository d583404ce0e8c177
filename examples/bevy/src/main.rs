//! A ball on a circle in Bevy, without a window. With `MISTAKE=reversed-blend` it blends the wrong way round.

mod recording;

use std::{env, thread, time::Duration};

use bevy_app::{ScheduleRunnerPlugin, prelude::*};
use bevy_ecs::prelude::*;
use bevy_time::{TimePlugin, prelude::*};

use crate::recording::Tickscope;

#[derive(Component, Default)]
struct Ball {
    previous: [f64; 2],
    current: [f64; 2],
    ticks: u32,
}

fn main() -> AppExit {
    let mut app = App::new();
    app.add_plugins((TimePlugin, ScheduleRunnerPlugin::run_loop(Duration::from_millis(7)), recording::plugin))
        .insert_resource(Time::<Fixed>::from_hz(50.0))
        .add_systems(FixedUpdate, simulate)
        .add_systems(FixedPostUpdate, watch)
        .add_systems(Update, (draw, stall_and_quit))
        .add_systems(PostUpdate, watch);
    app.world_mut().spawn(Ball::default());
    app.run()
}

fn simulate(mut ball: Single<&mut Ball>, time: Res<Time>) {
    let (sin, cos) = (1.5 * time.elapsed_secs_f64()).sin_cos();
    ball.previous = ball.current;
    ball.current[0] -= 300.0 * sin * time.delta_secs_f64();
    ball.current[1] += 300.0 * cos * time.delta_secs_f64();
    ball.ticks += 1;
}

/// Runs after each tick, and again in each frame to catch movement outside the ticks.
fn watch(ball: Single<&Ball>, mut tickscope: ResMut<Tickscope>) {
    tickscope.0.watch(ball.current[0], ball.current[1]);
}

fn draw(ball: Single<&Ball>, time: Res<Time<Fixed>>, mut tickscope: ResMut<Tickscope>) {
    let mut alpha = time.overstep_fraction_f64();
    if env::var("MISTAKE").is_ok_and(|mistake| mistake == "reversed-blend") {
        alpha = 1.0 - alpha;
    }
    let blend = |axis: usize| ball.previous[axis] + (ball.current[axis] - ball.previous[axis]) * alpha;
    tickscope.0.drawn(blend(0), blend(1));
}

/// The stalls pass Bevy's limit on a frame, so that the trace shows it.
fn stall_and_quit(mut frames: Local<u64>, ball: Single<&Ball>, mut exit: MessageWriter<AppExit>) {
    *frames += 1;
    if frames.is_multiple_of(100) {
        thread::sleep(Duration::from_millis(300 + *frames / 7));
    }
    if *frames == 450 {
        eprintln!("ticks: {}", ball.ticks);
        exit.write(AppExit::Success);
    }
}
