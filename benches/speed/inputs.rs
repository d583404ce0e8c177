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

fn write(format: Format, count: usize, out: &mut impl Write) -> io::Result<()> {
    let (header, footer) = match format {
        Format::PresentMon => (PRESENTMON_HEADER, ""),
        Format::Native => ("# tickscope trace 1\ndt_ns,draw_ns,ack_ns,bytes,ticks,events\n", ""),
        Format::MangoHud => ("os,cpu\nLinux,any\nfps,frametime,cpu_load,gpu_load,cpu_temp,gpu_temp,elapsed\n", ""),
        Format::Fraps => ("Frame, Time (ms)\n    1,     0.000\n", ""),
        Format::List => ("", ""),
        Format::CapFrameX => (r#"{"Runs":[{"CaptureData":{"MsBetweenPresents":["#, "]}}]}"),
    };
    out.write_all(header.as_bytes())?;
    let mut clock = 0.0;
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
            Format::MangoHud => writeln!(out, "{:.3},{dt_ms:.4},31.5,97,64,71,{:.0}", 1e3 / dt_ms, clock * 1e6),
            Format::Fraps => writeln!(out, "{:5},{clock:10.3}", index + 2),
            Format::List => writeln!(out, "{:.9}", dt_ms / 1e3),
            Format::CapFrameX => write!(out, "{}{dt_ms:.4}", if index == 0 { "" } else { "," }),
        }?;
    }
    out.write_all(footer.as_bytes())
}
