//! Seeded generators: `synth:144hz,jitter=0.3ms,hitch=100ms/2s,timer=1ms,for=30s,seed=1`.

use super::{Basis, Column, DisplayBasis, Error, MAX_FRAME_TIME, MAX_FRAMES, Source, Table, Trace};
use crate::timestep::{Nanos, ParseError, Rate, SECOND, parse_duration};

pub const PREFIX: &str = super::source::GENERATOR_PREFIX;

struct Generator {
    rate: Rate,
    /// A frame starts up to this far either side of its refresh.
    jitter: Nanos,
    /// The length of a long frame, and how often one comes.
    hitch: Option<(Nanos, Nanos)>,
    /// The resolution of the game's clock.
    timer: Nanos,
    length: Nanos,
    seed: u64,
}

/// Makes the trace that the text after `synth:` describes.
pub fn generate(recipe: &str) -> Result<Trace, Error> {
    let mut generator =
        Generator { rate: Rate::DEFAULT, jitter: 0, hitch: None, timer: 1, length: 10 * SECOND, seed: 0 };
    for part in recipe.split(',') {
        generator.set(part.trim()).map_err(Error::new)?;
    }
    generator.validate().map_err(Error::new)?;
    Ok(Trace {
        source: Source { format: "generator", ..Source::default() },
        frames: generator.frames(),
        basis: Basis { display: DisplayBasis::Generator(generator.rate), ..Basis::default() },
        ..Trace::default()
    })
}

impl Generator {
    fn set(&mut self, part: &str) -> Result<(), String> {
        let duration = |text| parse_duration(text).map_err(|error| error.to_string());
        match part.split_once('=') {
            None => self.rate = part.parse().map_err(|error: ParseError| error.to_string())?,
            Some(("jitter", value)) => self.jitter = duration(value)?,
            Some(("timer", value)) => self.timer = duration(value)?.max(1),
            Some(("for", value)) => self.length = duration(value)?,
            Some(("seed", value)) => self.seed = value.parse().map_err(|_| "the seed must be a whole number")?,
            Some(("hitch", value)) => {
                let (length, every) = value.split_once('/').ok_or("expected a hitch such as hitch=100ms/2s")?;
                self.hitch = Some((duration(length)?, duration(every)?));
            }
            Some((key, _)) => {
                return Err(format!("unknown setting {key:?}; expected jitter, hitch, timer, for or seed"));
            }
        }
        Ok(())
    }

    fn validate(&self) -> Result<(), String> {
        let period = self.rate.period();
        let (hitch, every) = self.hitch.unwrap_or((period, period));
        if self.length < period {
            Err("for= is shorter than one frame".into())
        } else if self.length / period > MAX_FRAMES as Nanos {
            Err(format!("that is more than {MAX_FRAMES} frames, the limit; shorten for="))
        } else if hitch < period || every == 0 {
            Err("a hitch must last a frame or more and have a period, as in hitch=100ms/2s".into())
        } else if hitch.max(self.jitter).max(self.timer) > MAX_FRAME_TIME / 4 {
            Err("hitch, jitter and timer can be 6 hours at most".into())
        } else {
            Ok(())
        }
    }

    fn frames(&self) -> Table {
        let mut random = fastrand::Rng::with_seed(self.seed);
        let (hitch, every) = self.hitch.unwrap_or((0, Nanos::MAX));
        let (mut refreshes, mut stalled, mut next_hitch) = (0, 0, every);
        let (mut refresh, mut clock) = (0, 0);
        let mut frames = Table::default();
        while refresh < self.length {
            if refresh >= next_hitch {
                stalled += hitch;
                next_hitch += every;
            } else {
                refreshes += 1;
            }
            refresh = self.rate.time_of(refreshes) + stalled;
            let start = refresh + random.i64(-self.jitter..=self.jitter);
            let reading = (start / self.timer * self.timer).max(clock);
            frames.push(reading - clock);
            frames.set_whole(Column::Refresh, frames.len() - 1, refresh - reading);
            clock = reading;
        }
        frames
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::timestep::MILLISECOND;

    #[test]
    fn a_recipe_gives_the_frames_it_describes() {
        let trace = generate("100hz,hitch=100ms/2s,for=5s").unwrap();
        assert_eq!(trace.frames.duration(), 5 * SECOND);
        assert_eq!(trace.frames.dts(0..482).filter(|&dt| dt == 100 * MILLISECOND).count(), 2);
        assert_eq!(trace.frames.len(), 482);
        assert!(generate("144hz,timer=1ms").unwrap().frames.dts(0..1440).all(|dt| dt % MILLISECOND == 0));
    }

    #[test]
    fn the_seed_decides_the_jitter() {
        let frames =
            |seed| generate(&format!("60hz,jitter=1ms,seed={seed}")).unwrap().frames.dts(0..600).collect::<Vec<_>>();
        assert_eq!(frames(1), frames(1));
        assert_ne!(frames(1), frames(2));
    }
}
