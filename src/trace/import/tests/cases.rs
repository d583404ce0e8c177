//! Files that imitate public bug reports, each with its right reading.

use super::*;

fn case(name: &str) -> Trace {
    open_text(sample(&format!("cases/{name}"))).unwrap_or_else(|error| panic!("{name}{error}"))
}

fn shown(trace: &Trace) -> Vec<i64> {
    (0..trace.frames.len()).filter_map(|index| trace.output(index)).collect()
}

#[test]
fn each_readable_case_gives_its_frames_and_its_length() {
    for (name, count, total_millis, notice) in [
        ("clock-with-tie.csv", 599, 10_089, None),
        ("clock-and-work.csv", 599, 10_089, None),
        ("title.txt", 600, 10_106, None),
        ("aligned.txt", 600, 10_106, None),
        ("suffix.txt", 600, 10_106, None),
        ("array.json", 600, 10_106, None),
        ("sum-row.csv", 600, 10_106, Some("\",10105.64\" on line 602")),
        ("two-runs.csv", 1200, 20_211, Some("2 runs")),
        ("stray-line.txt", 100, 1667, Some("\"player joined\" on line 51")),
        ("unreal.csv", 240, 4061, None),
        ("unreal-fpschart.csv", 240, 4061, None),
        ("xess-frame-generation.csv", 200, 6667, None),
    ] {
        let trace = case(&format!("files/{name}"));
        let total = (trace.frames.duration() + MILLISECOND / 2) / MILLISECOND;
        assert_eq!((trace.frames.len(), total), (count, total_millis), "{name}");
        assert_eq!(trace.notices.len(), usize::from(notice.is_some()), "{name}: {:?}", trace.notices);
        assert!(notice.is_none_or(|notice| trace.notices[0].contains(notice)), "{name}: {:?}", trace.notices);
    }
}

#[test]
fn each_unreadable_case_is_refused_for_its_true_cause_and_suggests_no_column() {
    for (name, cause) in [
        ("fps-column.csv", "frames a second"),
        ("fps-list.txt", "could be a frame time in ms, or fps; if these are frame times, pass --unit ms"),
        ("sampled-table.csv", "spans 119.5 s"),
        ("seconds-fps.csv", "frames a second"),
        ("chrome-trace.json", "Chrome"),
        ("android-framestats.txt", "Android"),
    ] {
        let text = sample(&format!("cases/files/{name}"));
        assert!(refusal(&text).contains(cause) && !refusal(&text).contains("--column"), "{name}{}", refusal(&text));
    }
    assert!(read(sample("cases/files/sampled-table.csv").as_bytes(), &with_column("frametime")).is_err());
}

#[test]
fn hitches_survive_a_tied_clock_and_a_thousands_separator() {
    let longest = |name| millis(&sample(name)).into_iter().max();
    assert_eq!(longest("cases/files/clock-with-tie.csv"), Some(120));
    assert_eq!(longest("cases/files/thousands.csv"), Some(1234));
}

#[test]
fn a_label_before_each_number_is_no_obstacle() {
    let trace = case("files/labelled.txt");
    assert_eq!((trace.frames.len(), trace.frames.dt(0)), (599, 14_888_000));
}

#[test]
fn both_runs_of_a_restarted_game_are_read() {
    let trace = case("files/love-restart.csv");
    assert!(trace.frames.len() == 100 && trace.events.contains(&(50, Event::Restart)));
}

#[test]
fn a_mistyped_policy_is_ignored_with_a_notice() {
    let trace = case("files/policy-typo.csv");
    assert!(trace.frames.len() == 50 && !declares_policy(&trace) && trace.notices[0].contains("fixed@60"));
}

#[test]
fn a_refresh_rate_with_many_decimals_gives_a_grid() {
    let trace = case("files/love12-refresh.csv");
    assert_eq!((trace.basis.display, trace.vsync), (DisplayBasis::FittedGrid("59.95".parse().unwrap()), Vsync::On));
}

#[test]
fn a_frames_delay_runs_through_the_generated_present_before_it() {
    let delays = shown(&case("files/xess-frame-generation.csv"));
    assert!(delays.len() == 199 && delays.iter().all(|delay| (delay - 60 * MILLISECOND).abs() < 1000));
}

#[test]
fn the_torn_last_line_of_a_fraps_file_is_skipped_with_a_notice() {
    let whole = sample("captures/made_fraps frametimes.csv");
    for tail in ["  24", "  242,", "  242,  27", "  242,  2751"] {
        let trace = open_text(format!("{whole}{tail}")).unwrap();
        assert_eq!((trace.frames.len(), trace.source.format), (240, "Fraps"), "{tail}");
        assert_eq!(trace.notices, ["skipped line 243, the last, which has no line end and looks cut short"], "{tail}");
    }
}

#[test]
fn a_semicolon_in_a_process_name_does_not_become_the_separator() {
    let clean = sample("captures/made_frameview.csv");
    assert_eq!(
        open_text(clean.replace("example.exe", "ex;ample.exe")).unwrap().frames,
        open_text(clean).unwrap().frames
    );
}

#[test]
fn deltas_that_were_clamped_before_logging_get_a_notice() {
    assert!(case("doubts/clamped-delta.csv").notices[0].starts_with("222 deltas are exactly 133.333 ms"));
    assert_eq!(open_text("16.667\n33.333\n".repeat(50)).unwrap().notices, [""; 0]);
}

#[test]
fn bursts_that_are_shown_evenly_are_taken_for_frame_generation() {
    let trace = case("doubts/frame-generation.csv");
    assert!(trace.has_generated_frames && trace.notices[0].contains("frame generation"));
    let shown_in_bursts =
        sample("cases/doubts/frame-generation.csv").replace(",25.80,", ",19.00,").replace(",32.80,", ",19.00,");
    assert!(!open_text(shown_in_bursts).unwrap().has_generated_frames);
}

#[test]
fn display_times_that_run_backwards_are_not_used() {
    let trace = case("doubts/display-backwards.csv");
    assert!(trace.basis.display == DisplayBasis::FrameStart && trace.notices[0].contains("backwards"));
}

#[test]
fn one_delay_of_minutes_is_set_aside() {
    let trace = case("doubts/huge-latency.csv");
    assert!(shown(&trace).iter().all(|&delay| delay == 28_467_000) && shown(&trace).len() == trace.frames.len() - 2);
    assert!(trace.notices.len() == 1 && trace.notices[0].contains("1 display delay of 460"), "{:?}", trace.notices);
}

#[test]
fn three_decimals_after_a_comma_are_not_thousands_around_a_generated_frame() {
    let row = |kind: &str| format!("Game.exe,1,0x1,{kind},8.333,16.6667,10.617,5.25\n");
    let header = "Application,ProcessID,SwapChainAddress,FrameType,MsBetweenPresents,MsBetweenAppStart,MsCPUBusy,MsUntilDisplayed";
    let text = format!("{header}\n{}", (row("Intel XeSS-FG") + &row("Application")).repeat(40));
    let resaved = text.replace(',', ";").replace('.', ",");
    assert_eq!(shown(&open_text(resaved).unwrap()), shown(&open_text(text).unwrap()));
}
