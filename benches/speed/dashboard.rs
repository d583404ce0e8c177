//! The dashboard in a pty, behind a simulated link. Processor time and memory come from Linux's `/proc`.

use std::{
    env, fs, io,
    process::Command,
    time::{Duration, Instant},
};

use rustix::process::Signal;

use crate::{
    heading,
    inputs::{Format, file},
    pty::{BINARY, Link, Session, command},
    quantile, row,
};

const SIZE: (u16, u16) = (160, 48);
const WARM_UP: Duration = Duration::from_secs(3);
/// The baseline's charts fill in this time, and cost less until then.
const VIEW_WARM_UP: Duration = Duration::from_secs(4);
/// A whole number of sweeps, and of every panel's period.
const TURN: Duration = Duration::from_secs(4);
/// A frame's processor time depends on what else the host has done to the caches, which changes within seconds.
const HEADLINE_ROUNDS: usize = 9;
const VIEW_ROUNDS: usize = 3;
/// A screen that has not changed for this long, and shows none of these words, has its final answer.
const SETTLED: Duration = Duration::from_millis(300);
const BUSY: [&str; 4] = ["analysing", "searching", "seeking", "working"];
/// Those that stand in for the frames in view.
const NOT_IN_VIEW: [&str; 3] = ["searching", "seeking", "working"];
const STEADY: Duration = Duration::from_secs(10);

fn start(arguments: &str, link: Link) -> Session {
    Session::start(command(BINARY).args(arguments.split_whitespace()), SIZE, link)
}

/// A program to compare with, which draws at 60 fps and hides the cursor after each frame.
fn baseline(link: Link) -> Option<Session> {
    Some(Session::start(command(env::var_os("TICKSCOPE_BASELINE")?), SIZE, link))
}

fn scratch(name: &str) -> String {
    format!("{}/{name}", env!("CARGO_TARGET_TMPDIR"))
}

fn run_for(session: &mut Session, time: Duration) {
    let start = Instant::now();
    session.wait_until("time to pass", |_| start.elapsed() >= time);
}

fn millis(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}

/// The scheduler's own count, in nanoseconds, of user and kernel time over all threads.
fn cpu_time(session: &Session) -> Duration {
    let threads = fs::read_dir(format!("/proc/{}/task", session.child.id())).unwrap();
    let stats = threads.map(|thread| fs::read_to_string(thread.unwrap().path().join("schedstat")).unwrap());
    Duration::from_nanos(stats.map(|stat| stat.split(' ').next().unwrap().parse::<u64>().unwrap()).sum())
}

fn resident_megabytes(session: &Session) -> f64 {
    let status = fs::read_to_string(format!("/proc/{}/status", session.child.id())).unwrap();
    let line = status.lines().find(|line| line.starts_with("VmRSS")).unwrap();
    line.split_whitespace().nth(1).unwrap().parse::<f64>().unwrap() * 1024.0 / 1e6
}

struct Steady {
    fps: f64,
    bytes_a_frame: f64,
    cpu_percent: f64,
    age_p99_ms: f64,
}

fn watch(mut session: Session, warm_up: Duration, time: Duration) -> Steady {
    run_for(&mut session, warm_up);
    session.chunks.clear();
    let (started, cpu_before) = (Instant::now(), cpu_time(&session));
    run_for(&mut session, time);
    let seconds = started.elapsed().as_secs_f64();
    let cpu_seconds = cpu_time(&session).saturating_sub(cpu_before).as_secs_f64();
    let frames = session.frames() as f64;
    Steady {
        fps: frames / seconds,
        bytes_a_frame: session.chunks.iter().map(|chunk| chunk.bytes).sum::<usize>() as f64 / frames,
        cpu_percent: 100.0 * cpu_seconds / seconds,
        age_p99_ms: quantile(session.chunks.iter().map(|chunk| millis(chunk.age)), 0.99),
    }
}

/// A name, the arguments, and the keys that lead to it.
type View<'a> = (&'a str, &'a str, &'a str);

/// The baseline and the views take turns, each in a new process. A ratio is the median of the rounds' own.
fn compare(views: &[View], rounds: usize) {
    let mut base = Vec::new();
    let mut ours: Vec<Vec<Steady>> = views.iter().map(|_| Vec::new()).collect();
    for _ in 0..rounds {
        base.extend(baseline(Link::default()).map(|session| watch(session, VIEW_WARM_UP, TURN)));
        for ((_, arguments, keys), turns) in views.iter().zip(&mut ours) {
            let mut session = start(arguments, Link::default());
            session.wait_for("q quit");
            session.press(keys);
            turns.push(watch(session, VIEW_WARM_UP, TURN));
        }
    }
    heading(&format!("Medians of {rounds} rounds"), &["fps", "bytes a frame", "CPU, % of a core", "CPU, range"]);
    if !base.is_empty() {
        show_turns("The baseline", &base, &[]);
    }
    for ((name, ..), turns) in views.iter().zip(&ours) {
        show_turns(name, turns, &base);
    }
}

fn show_turns(name: &str, turns: &[Steady], base: &[Steady]) {
    let ratios = |of: fn(&Steady) -> f64| turns.iter().zip(base).map(move |(ours, base)| of(ours) / of(base));
    let median = |of: fn(&Steady) -> f64, digits: usize| {
        let ratio = if base.is_empty() { String::new() } else { format!(" ({:.3}x)", quantile(ratios(of), 0.5)) };
        format!("{:.digits$}{ratio}", quantile(turns.iter().map(of), 0.5))
    };
    let cpu = |it: &Steady| it.cpu_percent;
    let [least, most] = [0.0, 1.0].map(|end| match base {
        [] => format!("{:.2}", quantile(turns.iter().map(cpu), end)),
        _ => format!("{:.2}x", quantile(ratios(cpu), end)),
    });
    let fps = format!("{:.1}", quantile(turns.iter().map(|it| it.fps), 0.5));
    row(name, [fps, median(|it| it.bytes_a_frame, 0), median(cpu, 2), format!("{least} to {most}")]);
}

pub fn each_view() {
    compare(&[("Default view", "--fps 60", "")], HEADLINE_ROUNDS);
    println!();
    let eight_lanes =
        format!("--fps 60 {}", "--policy clamp:5 --policy godot --policy bevy --policy drop:8 ".repeat(2));
    let views = [
        ("Default view, after a kick", "--fps 60", "\x1b[A"),
        ("Recording", &format!("--fps 60 --force --record {}", scratch("view.csv")), ""),
        ("Compare view, four lanes", "--fps 60", "c"),
        ("Compare view, eight lanes", &eight_lanes, ""),
        ("Spiral scenario", "", "4"),
        ("Help open", "--fps 60", "?"),
        ("Timeline, live", "--fps 60", "\r"),
        ("Timeline, playing", "replay love-hitch", "\x1b[H "),
        ("Replay, motion", "replay love-hitch", "\x1b[H \r"),
        ("Default view, `--fps 240`", "--fps 240", ""),
    ];
    compare(&views, VIEW_ROUNDS);
    let still = watch(start("replay love-hitch", Link::default()), WARM_UP, STEADY);
    let bytes_a_second = still.fps * still.bytes_a_frame;
    println!("\nA still timeline sends {bytes_a_second:.0} bytes a second, for {:.2}% of a core.", still.cpu_percent);
}

pub fn each_link() {
    heading("Link", &["fps", "picture age p99, ms", "the baseline's, ms"]);
    for (round_trip, kbps) in [(80, 256), (300, 64), (20, 56), (150, 1000), (600, 5000)] {
        let link = Link::new(round_trip, kbps);
        let ours = watch(start("", link), WARM_UP, STEADY);
        let base = baseline(link).map(|session| watch(session, WARM_UP, STEADY));
        let base = base.map_or("-".into(), |base| format!("{:.0}", base.age_p99_ms));
        let name = format!("{round_trip} ms, {kbps} kbit/s");
        row(&name, [format!("{:.0}", ours.fps), format!("{:.0}", ours.age_p99_ms), base]);
    }
    println!();
    heading("Back at 144 fps after, ms", &["20 ms round trip", "80 ms", "300 ms"]);
    row("A spell at 48 kbit/s", [20, 80, 300].map(|round_trip| recovery(round_trip, |link| link.kbps = 48)));
    row("A spell of lost replies", [20, 80, 300].map(|round_trip| recovery(round_trip, |link| link.is_silent = true)));
}

/// From the end of the trouble to the last frame that came late.
fn recovery(round_trip: u64, trouble: fn(&mut Link)) -> String {
    let good = Link::new(round_trip, 0);
    let mut session = start("", good);
    run_for(&mut session, WARM_UP / 2);
    trouble(&mut session.link);
    run_for(&mut session, WARM_UP);
    let ended = Instant::now();
    session.link = good;
    run_for(&mut session, WARM_UP);
    let late = session.chunks.array_windows().rfind(|[before, chunk]| millis(chunk.written - before.written) > 12.0);
    format!("{:.0}", late.map_or(0.0, |[_, chunk]| millis(chunk.written.saturating_duration_since(ended))))
}

/// How long after `since` the screen first changed, first showed every lane's frames again, and last changed.
fn response(session: &mut Session, since: Instant) -> [String; 3] {
    let mut shown = session.screen();
    let (mut changes, mut in_view) = (Vec::new(), None);
    session.wait_until("the screen to settle", |session| {
        let screen = session.screen();
        if screen != shown {
            changes.push(since.elapsed());
            let is_waiting = NOT_IN_VIEW.iter().any(|word| screen.contains(word));
            in_view = (!is_waiting).then(|| in_view.unwrap_or(since.elapsed()));
            shown = screen;
        }
        let still_for = since.elapsed().saturating_sub(changes.last().copied().unwrap_or_default());
        still_for >= SETTLED && !BUSY.iter().any(|word| shown.contains(word))
    });
    [changes.first(), in_view.as_ref(), changes.last()]
        .map(|time| time.map_or("no change".into(), |&time| format!("{:.0}", millis(time))))
}

pub fn replay_keys() {
    for count in [1_000_000, 10_000_000] {
        let path = file(Format::PresentMon, count);
        io::copy(&mut fs::File::open(&path).unwrap(), &mut io::sink()).unwrap();
        let opened = Instant::now();
        let mut session = start(&format!("replay {path}"), Link::default());
        session.wait_for("frame time");
        let first_picture = millis(opened.elapsed());
        let [.., analysed] = response(&mut session, opened);
        println!("{count} frames open in {first_picture:.0} ms, and are analysed after {analysed} ms.\n");
        heading("Key", &["first change, ms", "in view, ms", "last change, ms"]);
        for (name, keys) in [
            ("Next stutter", "n"),
            ("Zoom out", "-"),
            ("Whole trace", "0"),
            ("Click", "\x1b[<0;100;4M\x1b[<0;100;4m"),
            ("Wheel", "\x1b[<64;80;12M"),
            ("Go to a frame", "g500000\r"),
            ("Longest frame", "m"),
            ("Next trigger", "!"),
            ("End", "\x1b[F"),
            ("Back a tenth", "\x1b[5~"),
            ("Another limit", "L"),
            ("Another policy", "p\x15mean:4+drop:8\r"),
            ("Motion at the cursor", "\r"),
            ("Back 5 s", "\x1b[D"),
            ("One frame back", ","),
            ("Compare four lanes", "c"),
            ("Timeline, four lanes", "\r"),
            ("Another limit, four lanes", "L"),
        ] {
            let pressed = Instant::now();
            session.press(keys);
            row(name, response(&mut session, pressed));
        }
        println!("\nIt then holds {:.0} MB.\n", resident_megabytes(&session));
    }
}

pub fn each_exit() {
    type End = fn(&mut Session);
    let ends: [(&str, End); 4] = [
        ("Ctrl-C", |session| session.press("\x03")),
        ("SIGTERM", |session| session.signal(Signal::TERM)),
        ("SIGHUP", |session| session.signal(Signal::HUP)),
        ("The connection drops", Session::hang_up),
    ];
    heading("Time to exit while recording, ms", &["local", "300 ms round trip", "silent terminal"]);
    for (name, end) in ends {
        let links = [Link::default(), Link::new(300, 0), Link { is_silent: true, ..Link::default() }];
        let times = links.map(|link| {
            let mut session = start(&format!("--force --record {}", scratch("exit.csv")), link);
            run_for(&mut session, WARM_UP);
            let asked = Instant::now();
            end(&mut session);
            assert!(session.wait_exit().success());
            format!("{:.0}", millis(asked.elapsed()))
        });
        row(name, times);
    }
}

pub fn burn_against_model() {
    let figures = |trace: &str, options: &str| {
        let mut report = Command::new(BINARY);
        report.args(["report", trace, "--format", "json"]).args(options.split_whitespace());
        let report: serde_json::Value = serde_json::from_slice(&report.output().unwrap().stdout).unwrap();
        let [fps, speed, longest] =
            ["fps", "speed", "longest_frame_ms"].map(|it| report["lanes"][0][it].as_f64().unwrap());
        format!("{fps:.1} fps, {:.1}%, {longest:.0} ms", 100.0 * speed)
    };
    heading("Policy and cost", &["model: rate, speed, longest frame", "`--burn`"]);
    for (policy, cost) in [("clamp:5", 8), ("clamp:5", 19), ("drop:2", 25), ("budget:8ms", 19), ("unbounded", 19)] {
        let (options, trace) = (format!("--policy {policy} --tick-cost {cost}ms"), scratch("burn.csv"));
        start(&format!("{options} --burn --fps 60 --duration 10s --force --record {trace}"), Link::default())
            .wait_exit();
        row(&format!("`{policy}`, {cost} ms"), [figures("synth:60hz,for=10s", &options), figures(&trace, "")]);
    }
}

/// An hour at 144 fps, hurried. The charts keep 16 s, which is then their limit of 32,768 frames and not 2,304.
pub fn memory() {
    const FRAMES: usize = 3600 * 144;
    heading("Resident MB after", &["a quarter", "half", "three quarters", "an hour of frames"]);
    for (name, options) in [("Live", String::new()), ("Recording", format!("--force --record {}", scratch("hour.csv")))]
    {
        let mut session = start(&format!("--fps 10000 {options}"), Link::default());
        let sizes = [(); 4].map(|()| {
            for _ in 0..FRAMES / 4 / 100 {
                session.chunks.clear();
                session.wait_frames(100);
            }
            format!("{:.1}", resident_megabytes(&session))
        });
        row(name, sizes);
    }
    let mut session = start("", Link::default());
    run_for(&mut session, 2 * STEADY);
    println!("\nAt a real 144 fps, with its charts full, a live run holds {:.1} MB.", resident_megabytes(&session));
}
