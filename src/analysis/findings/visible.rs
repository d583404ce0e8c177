//! What a player could see. Every detector, the comparison of lanes and `tune` judge by these.

use crate::timestep::{MILLISECOND, Nanos};

/// Motion that is off by less goes unseen even in every frame, which is why a very high tick rate needs no blending.
pub const ERROR: Nanos = 3 * MILLISECOND;
/// Just over half a refresh at 60 Hz. One frame that is late by this much is seen on its own.
pub const JOLT: Nanos = 8_500_000;
/// Less game time than this, lost at once, passes for one late frame.
pub const LOST_TIME: Nanos = 50 * MILLISECOND;
/// A steady error in speed from which a game drifts off its music or its server: over half a second a minute.
pub const SPEED_ERROR: f64 = 0.01;
/// Extra delay from which a practised player feels a difference in the controls.
pub const DELAY: Nanos = 4 * MILLISECOND;
