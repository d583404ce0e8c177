//! PresentMon of every generation, and its kin: OCAT, FrameView and CapFrameX's CSV.

mod clock;
mod rows;

use self::rows::{Columns, Rows};
use super::{
    layout::Layout,
    presents::{Timing, trace_of},
};
use crate::trace::{
    Error, Source, Unit, UnitFrom,
    import::{
        capture::{Capture, Disagreement},
        options::Options,
        table::{Fields, Head, Line, Scanner, cell, plain},
    },
};

const STREAM_KEY: [&str; 3] = ["application", "processid", "swapchainaddress"];

/// The columns that add up to a frame's interval, and those that add up to its delay.
struct Generation {
    interval: &'static [&'static str],
    delay: &'static [&'static str],
    timing: Timing,
}

/// Best first.
const GENERATIONS: [Generation; 4] = [
    Generation {
        interval: &["msbetweenappstart"],
        delay: &["mscpubusy", "msuntildisplayed"],
        timing: Timing::FromFrameStart,
    },
    Generation { interval: &["frametime"], delay: &["displaylatency"], timing: Timing::FromFrameStart },
    Generation { interval: &["cpubusy", "cpuwait"], delay: &["displaylatency"], timing: Timing::FromFrameStart },
    Generation { interval: &["msbetweenpresents"], delay: &["msuntildisplayed"], timing: Timing::BetweenPresents },
];

pub fn recognise(head: &Head, options: &Options) -> Result<Option<Layout>, Error> {
    let marks = ["swapchainaddress", "msbetweenpresents", "msbetweenappstart", "displaylatency", "cpubusy"];
    let Some((index, header)) = head.header(|line| marks.iter().any(|name| line.column(name).is_some())) else {
        return Ok(None);
    };
    if head.is_growing {
        return Err(Capture::no_frames());
    }
    head.check_widths(header, index + 1)?;
    let (interval, delay, timing) = choose_generation(header, options)?;
    let (unit, unit_from) = options.unit_or(Unit::Ms, UnitFrom::Format);
    let source = Source::table(tool(head, header), &name(header, &interval), unit, unit_from);

    let key = STREAM_KEY.map(|name| header.column(name));
    let find = |names: &[&str]| names.iter().find_map(|name| header.column(name));
    let clock = clock::find(header, timing);
    let clock_tick = clock.and_then(|clock| clock::tick(head, index, clock, &interval, key));
    let disagreement = clock.map(|clock| Disagreement {
        clock: cell::quoted(header.cell(clock)),
        remedy: "open the capture as it was written, unsorted and unfiltered, and record without --exclude_dropped"
            .into(),
        is_overruled: options.column.is_some(),
        may_hide_a_frame: false,
    });

    let mut fields = Fields::default();
    let notation = |column| head.notation(index + 1, column).in_unit(Unit::Ms);
    let mut field = |column| fields.add(column, notation(column));
    let mut optional = |names: &[&str]| find(names).map(&mut field);
    let [sync_interval, frame_type] = ["syncinterval", "frametype"].map(|name| header.column(name));
    let steady = key.into_iter().chain([sync_interval, frame_type]).flatten();
    let width = header.cells.len();
    let columns = Columns {
        displayed_time: optional(&["displayedtime"]),
        in_present_call: optional(if timing == Timing::BetweenPresents { &["msinpresentapi"] } else { &[] }),
        cpu_busy: optional(&["mscpubusy", "cpubusy"]),
        gpu_busy: optional(&["msgpubusy", "gpubusy", "msgpuactive"]),
        clock: clock.map(&mut field).zip(clock_tick),
        between_presents: header.column("msbetweenpresents").filter(|_| delay.len() > 1).map(|at| (at, notation(at))),
        interval: [0, 1].map(|part| interval.get(part).copied().map(&mut field)),
        delay: [0, 1].map(|part| delay.get(part).copied().map(&mut field)),
        dropped: header.column("dropped"),
        sync_interval,
        frame_type,
        steady: steady.clone().min().unwrap_or(width)..steady.max().unwrap_or(width) + 1,
        key,
        width,
        timing,
        unit,
    };
    fields.steady = Some(columns.steady.clone());
    let rows = Rows::new(columns, disagreement);
    Ok(Some(Layout::below(index, rows, Scanner { dialect: head.dialect, fields }, trace_of(source))))
}

/// The columns of the interval, the columns of the delay, and how the two pair up.
fn choose_generation(header: &Line, options: &Options) -> Result<(Vec<usize>, Vec<usize>, Timing), Error> {
    let find = |names: &[&str]| names.iter().map(|name| header.column(name)).collect::<Option<Vec<usize>>>();
    let mut present =
        GENERATIONS.iter().filter_map(|it| Some((find(it.interval)?, find(it.delay).unwrap_or_default(), it.timing)));
    let Some(choice) = &options.column else {
        let message =
            "this PresentMon file has no frame time; expected MsBetweenAppStart, FrameTime or MsBetweenPresents";
        return present.next().ok_or_else(|| Error::at(header.number, message));
    };
    match present.find(|(interval, ..)| plain(&name(header, interval)) == plain(choice)) {
        Some(known) => Ok(known),
        None => Ok((vec![header.chosen_column(choice)?], Vec::new(), Timing::BetweenPresents)),
    }
}

fn name(header: &Line, columns: &[usize]) -> String {
    columns.iter().map(|&column| header.cell(column)).collect::<Vec<_>>().join("+")
}

fn tool(head: &Head, header: &Line) -> &'static str {
    if head.lines[0].cell(0).starts_with("//") {
        "CapFrameX CSV"
    } else if header.column("motherboard").is_some() {
        "OCAT"
    } else if header.column("resolution").is_some() && header.column("gpu").is_some() {
        "FrameView"
    } else {
        "PresentMon"
    }
}
