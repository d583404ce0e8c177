//! The plugin to copy into a game. With the whole of Bevy, `use bevy::prelude::*` replaces the first three imports.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_time::prelude::*;
use tickscope::record::Recorder;

#[derive(Resource)]
pub struct Tickscope(pub Recorder);

/// Records frames, ticks and their cost.
pub fn plugin(app: &mut App) {
    app.insert_resource(Tickscope(Recorder::new("bevy")))
        .add_systems(PreUpdate, begin_frame)
        .add_systems(FixedFirst, begin_tick)
        .add_systems(FixedLast, end_tick)
        .add_systems(Last, end_update);
}

/// `Time<Real>`, since the default clock is limited to 250 ms.
fn begin_frame(mut tickscope: ResMut<Tickscope>, time: Res<Time<Real>>) {
    tickscope.0.frame(time.delta());
}

fn begin_tick(mut tickscope: ResMut<Tickscope>, time: Res<Time<Fixed>>) {
    tickscope.0.begin_tick(time.timestep());
}

fn end_tick(mut tickscope: ResMut<Tickscope>) {
    tickscope.0.end_tick();
}

/// Bevy draws in another app, whose time is not recorded.
fn end_update(mut tickscope: ResMut<Tickscope>) {
    tickscope.0.begin_draw();
}
