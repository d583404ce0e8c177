//! Made-up captures of any length, written once under `target/tmp`.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::Path,
};

#[derive(Debug, Clone, Copy)]
pub enum Format {
    PresentMon,
    Native,
    Observed,
    MangoHud,
    Fraps,
    List,
    CapFrameX,
}

pub struct Frame {
    pub dt_ms: f64,
    /// From its start to the display, if it got there.
    shown_ms: Option<f64>,
}

/// A game under 144 Hz vsync with a noisy clock, missed refreshes, unshown frames and a hitch every half minute or so.
pub fn frames(count: usize) -> impl Iterator<Item = Frame> {
    let (mut random, mut previous) = (fastrand::Rng::with_seed(count as u64), 0.0);
    (0..count).map(move |_| {
        let refreshes = match random.u32(..4000) {
            0 => random.u32(8..40),
            1..80 => 2,
            _ => 1,
        };
        let early = random.f64() * 1.5;
        let dt_ms = f64::from(refreshes) * 1000.0 / 144.0 + std::mem::replace(&mut previous, early) - early;
        Frame { dt_ms, shown_ms: (random.u32(..500) > 0).then_some(13.9 + early) }
    })
}

/// The path of a file with this many frames.
pub fn file(format: Format, count: usize) -> String {
    let path = format!("{}/{format:?}-{count}", env!("CARGO_TARGET_TMPDIR"));
    if !Path::new(&path).exists() {
        let unfinished = format!("{path}.part");
        let mut out = BufWriter::new(File::create(&unfinished).unwrap());
        write(format, count, &mut out).unwrap();
        // Write-back in the middle of a timing would disturb it.
        out.into_inner().unwrap().sync_all().unwrap();
        fs::rename(unfinished, &path).unwrap();
    }
    path
}

const PRESENTMON_HEADER: &str = "Application,ProcessID,SwapChainAddress,PresentRuntime,SyncInterval,PresentFlags,\
    AllowsTearing,PresentMode,FrameType,TimeInQPC,MsBetweenSimulationStart,MsBetweenPresents,MsBetweenDisplayChange,\
    MsInPresentAPI,MsRenderPresentLatency,MsUntilDisplayed,MsPCLatency,CPUStartQPC,MsBetweenAppStart,MsCPUBusy,\
    MsCPUWait,MsGPULatency,MsGPUTime,MsGPUBusy,MsGPUWait,MsVideoBusy,MsAnimationError,AnimationTime,MsFlipDelay,\
    MsAllInputToPhotonLatency,MsClickToPhotonLatency,MsInstrumentedLatency\n";

const OBSERVED_HEADER: &str = "# tickscope trace 1\n\
    dt_ns,update_ns,draw_ns,ticks,sim_ns,tick_ns,x,y,prev_x,prev_y,strayed,drawn_x,drawn_y,screen_x,screen_y,blame\n";

/// A sound loop, `drop:8@60/interpolate`, with a ball on a circle and a camera that follows half of its movement.
#[derive(Default)]
struct Game {
    leftover_ms: f64,
    ticks: f64,
}

impl Game {
    const STEP_MS: f64 = 1000.0 / 60.0;

    fn write_frame(&mut self, length_ms: f64, out: &mut impl Write) -> io::Result<()> {
        let dt_ns = (length_ms * 1e6).round();
        self.leftover_ms += dt_ns / 1e6;
        let ticks = (self.leftover_ms / Self::STEP_MS).floor().min(8.0);
        self.leftover_ms %= Self::STEP_MS;
        self.ticks += ticks;

        let position = |tick: f64| (400.0 + 200.0 * (tick / 40.0).cos(), 300.0 + 200.0 * (tick / 40.0).sin());
        let ((x, y), (previous_x, previous_y)) = (position(self.ticks), position(self.ticks - 1.0));
        let alpha = self.leftover_ms / Self::STEP_MS;
        let (drawn_x, drawn_y) = (previous_x + (x - previous_x) * alpha, previous_y + (y - previous_y) * alpha);
        let tick_ns = ticks * (9e5 + dt_ns % 2e5);
        write!(out, "{dt_ns},{},{},{ticks},", tick_ns + dt_ns % 9e4, 2e6 + dt_ns % 3e5)?;
        write!(out, "{:.0},{tick_ns},{x:.9},{y:.9},{previous_x:.9},{previous_y:.9},0,", ticks * Self::STEP_MS * 1e6)?;
        writeln!(out, "{drawn_x:.9},{drawn_y:.9},{:.9},{:.9},", drawn_x / 2.0, drawn_y / 2.0)
    }
}

fn write(format: Format, count: usize, out: &mut impl Write) -> io::Result<()> {
    let (header, footer) = match format {
        Format::PresentMon => (PRESENTMON_HEADER, ""),
        Format::Native => ("# tickscope trace 1\ndt_ns,draw_ns,ack_ns,bytes,ticks,events\n", ""),
        Format::Observed => (OBSERVED_HEADER, ""),
        Format::MangoHud => ("os,cpu\nLinux,any\nfps,frametime,cpu_load,gpu_load,cpu_temp,gpu_temp,elapsed\n", ""),
        Format::Fraps => ("Frame, Time (ms)\n    1,     0.000\n", ""),
        Format::List => ("", ""),
        Format::CapFrameX => (r#"{"Runs":[{"CaptureData":{"MsBetweenPresents":["#, "]}}]}"),
    };
    out.write_all(header.as_bytes())?;
    let mut clock = 0.0;
    let mut game = Game::default();
    for (index, Frame { dt_ms, shown_ms }) in frames(count).enumerate() {
        clock += dt_ms;
        match format {
            Format::PresentMon => {
                let (counter, busy, rest) = (2.4e12 + clock * 1e4, dt_ms * 0.6, dt_ms * 0.1);
                let until = shown_ms.map_or("NA".into(), |shown| format!("{:.4}", (shown - busy).max(0.1)));
                writeln!(
                    out,
                    "ExampleGame.exe,24892,0x2A70D2CAC00,DXGI,1,0,0,Hardware: Independent Flip,Application,\
                     {counter:.0},NA,{dt_ms:.14},{dt_ms:.14},{rest:.14},{busy:.4},{until},NA,{counter:.0},{dt_ms:.4},\
                     {busy:.4},{rest:.4},{rest:.4},{busy:.4},{busy:.4},{rest:.4},0.0000,{rest:.4},{:.4},NA,NA,NA,NA",
                    clock % 1e4
                )
            }
            Format::Native => {
                let ack = shown_ms.map_or(String::new(), |shown| format!("{:.0}", shown * 1e6));
                writeln!(out, "{:.0},{:.0},{ack},{},{},", dt_ms * 1e6, dt_ms * 5e3, 60 + index % 300, index % 2)
            }
            Format::Observed => game.write_frame(dt_ms, out),
            Format::MangoHud => writeln!(out, "{:.3},{dt_ms:.4},31.5,97,64,71,{:.0}", 1e3 / dt_ms, clock * 1e6),
            Format::Fraps => writeln!(out, "{:5},{clock:10.3}", index + 2),
            Format::List => writeln!(out, "{:.9}", dt_ms / 1e3),
            Format::CapFrameX => write!(out, "{}{dt_ms:.4}", if index == 0 { "" } else { "," }),
        }?;
    }
    out.write_all(footer.as_bytes())
}
