//! Where the time of slow frames went, as far as the trace says.

use std::{cmp::Reverse, collections::BTreeMap};

use super::slow::Late;
use crate::{
    analysis::{
        words,
        work::{Phase, Split, times_all_work},
    },
    timestep::Nanos,
    trace::{Column, Table, Trace},
};

/// Enough frames to tell where the time goes.
const MOST_FRAMES: usize = 20_000;
/// A processor that is busy for this share of a frame is what the frame waited for.
const BOUND_SHARE: f64 = 0.75;
/// Labels that cover less of the lateness than this are not its cause.
const CULPRIT_SHARE: f64 = 1.0 / 3.0;
/// Smaller shares are left out of a sentence.
const NAMED_SHARE: f64 = 0.1;

#[derive(Debug, Default)]
pub struct Blame {
    /// The recorder's label for most of the lateness.
    pub culprit: Option<String>,
    sentences: Vec<String>,
    pub remedy: Option<String>,
}

impl Blame {
    pub fn of(trace: &Trace, late: impl Iterator<Item = Late>) -> Self {
        // A frame's dt holds the work of the row before it.
        let late: Vec<Late> = late.filter(|late| late.index > 0).take(MOST_FRAMES).collect();
        let mut blame = Self::default();
        // From the vaguest to the most exact, whose remedy stands.
        blame.add_processor(&trace.frames, &late);
        blame.add_phases(&trace.frames, &late);
        blame.add_labels(&trace.frames, &late);
        blame
    }

    /// A finding's summary, with where the time went.
    pub fn added_to(&self, summary: String) -> String {
        [vec![summary], self.sentences.clone()].concat().join(" ")
    }

    fn add_processor(&mut self, frames: &Table, late: &[Late]) {
        let (mut graphics, mut processor, mut known) = (0, 0, 0);
        for late in late {
            let is_bound =
                |column| Some(frames.get(column, late.index - 1)? >= BOUND_SHARE * frames.dt(late.index) as f64);
            // The CPU also counts as busy while the driver holds it back, so only the GPU's time can clear the GPU.
            let Some(is_gpu_bound) = is_bound(Column::GpuBusy) else { continue };
            known += 1;
            graphics += usize::from(is_gpu_bound);
            processor += usize::from(!is_gpu_bound && is_bound(Column::CpuBusy) == Some(true));
        }
        let (verdict, frames, remedy) = match known {
            0 => return,
            _ if 2 * graphics >= known => {
                ("bound by the GPU", graphics, Some("Lighten what the GPU draws in these frames."))
            }
            _ if 2 * processor >= known => {
                ("bound by the CPU", processor, Some("Profile the CPU's work in these frames."))
            }
            _ if graphics + processor > 0 => ("bound by a processor, and the rest waited", graphics + processor, None),
            _ => ("waiting, with neither processor busy", known, None),
        };
        let which = if frames == known {
            "The slow frames were".into()
        } else {
            format!("{frames} of {known} slow frames were")
        };
        self.sentences.push(format!("{which} {verdict}."));
        self.remedy = remedy.map(String::from);
    }

    fn add_phases(&mut self, frames: &Table, late: &[Late]) {
        let splits: Vec<Split> = late.iter().filter_map(|late| Split::of(frames, late.index)).collect();
        let mut totals = Phase::ALL.map(|phase| (phase, splits.iter().map(|split| split.time(phase)).sum::<Nanos>()));
        totals.sort_by_key(|&(_, time)| Reverse(time));
        let whole: Nanos = totals.iter().map(|(_, time)| time).sum();
        if whole == 0 {
            return;
        }
        let shares = totals.iter().map(|&(phase, time)| (phase.name_in(frames), time as f64 / whole as f64));
        let named: Vec<String> = shares
            .filter(|&(_, share)| share >= NAMED_SHARE)
            .map(|(name, share)| format!("{:.0}% {name}", 100.0 * share))
            .collect();
        self.sentences.push(format!("The slow frames' time was {}.", named.join(", ")));
        self.remedy = Some(match totals[0].0 {
            Phase::Waiting if times_all_work(frames) => WAITING.into(),
            Phase::Waiting => "Profile the rest of the frame: other logic, drawing, loading, or a wait.".into(),
            phase => {
                format!("Find what runs in {} in these frames, and make it cheaper or spread it out.", phase.name())
            }
        });
    }

    fn add_labels(&mut self, frames: &Table, late: &[Late]) {
        let mut labels: BTreeMap<&str, (Nanos, usize)> = BTreeMap::new();
        for late in late {
            if let Some(label) = frames.label(Column::Blame, late.index - 1) {
                let (time, count) = labels.entry(label).or_default();
                *time += late.excess;
                *count += 1;
            }
        }
        let mut ranked: Vec<_> = labels.into_iter().collect();
        ranked.sort_by_key(|&(_, (time, _))| Reverse(time));
        let Some(&(culprit, _)) = ranked.first() else { return };
        let named = ranked
            .iter()
            .take(3)
            .map(|(label, (_, count))| format!("{label} ({})", words::count(*count as u64, "frame")));
        self.sentences.push(format!("The recorder blames {}.", named.collect::<Vec<_>>().join(", ")));
        let labelled: Nanos = ranked.iter().map(|(_, (time, _))| time).sum();
        if (labelled as f64) < CULPRIT_SHARE * late.iter().map(|late| late.excess as f64).sum::<f64>() {
            self.sentences.push("Most of the lateness is in frames that it does not label.".into());
            return;
        }
        self.remedy = Some(match culprit {
            "garbage collection" => "Make less garbage, and collect a little in every frame, not all at once.".into(),
            "waiting" => WAITING.into(),
            place => format!("Make the work at {place} cheaper, or spread it over several frames."),
        });
        self.culprit = Some(culprit.into());
    }
}

const WAITING: &str = "The game was waiting, not computing: look for file or network calls, a sleep, the graphics \
                       driver, or another program.";
