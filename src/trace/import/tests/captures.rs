//! Files from capture tools.

use super::*;

#[test]
fn presentmon_pairs_delays_skips_generated_frames_and_avoids_the_compositor() {
    let text = "Application,ProcessID,SwapChainAddress,FrameType,FrameTime,DisplayLatency\n\
                game.exe,7,0x1,Application,10,20\ndwm.exe,1,0x2,Application,16,5\ngame.exe,7,0x1,AMD AFMF,0,22\n\
                dwm.exe,1,0x2,Application,16,5\ngame.exe,7,0x1,Application,11,NA\ndwm.exe,1,0x2,Application,16,5\n\
                game.exe,7,0x1,Application,12,24\ndwm.exe,1,0x2,Application,16,5\n";
    let trace = open_text(text).unwrap();
    let frames: Vec<_> =
        (0..trace.frames.len()).map(|index| (trace.frames.dt(index) / MILLISECOND, trace.display(index))).collect();
    assert_eq!(frames, [(10, None), (11, Some(24 * MILLISECOND)), (12, None)]);
    assert_eq!((trace.source.stream.unwrap(), trace.lead_in), ("game.exe 7".into(), Some(20 * MILLISECOND)));
    let options = Options { stream: Some("DWM".into()), ..Options::default() };
    assert_eq!(read(text.as_bytes(), &options).unwrap().frames.len(), 4);
}

#[test]
fn presentmon_rows_that_were_thinned_or_sorted_are_refused() {
    let capture = |rows: &mut dyn Iterator<Item = u32>, per_frame: f64| {
        let rows = rows.map(|frame| format!("game.exe,{:.2},16\n", f64::from(frame) * per_frame));
        open_text("Application,TimeInSeconds,MsBetweenPresents\n".to_owned() + &rows.collect::<Vec<_>>().concat())
    };
    for per_frame in [0.016, 16.0] {
        assert!(capture(&mut (0..100), per_frame).is_ok());
        for refused in [capture(&mut (0..100).step_by(3), per_frame), capture(&mut (0..100).rev(), per_frame)] {
            assert!(refused.unwrap_err().to_string().contains("not consecutive"));
        }
    }
}

#[test]
fn mangohuds_junk_first_row_is_skipped() {
    let text =
        "fps,frametime,cpu_load,elapsed\n0.0,9092869907000,0,1000000\n62.5,16000,0,17000000\n62.5,16000,0,33000000\n";
    assert_eq!(millis(text), [16, 16]);
}

/// A 1.x capture of uneven frames, of which `keep` picks rows and `clock` spells the time in ms.
fn presents(clock_name: &str, clock: impl Fn(f64) -> f64, keep: impl Fn(usize) -> bool) -> String {
    let mut now = 5000.0;
    let rows = (0..300).map(|frame| {
        let dt = 16.0 + (frame * 7 % 5) as f64 / 4.0;
        now += dt;
        (frame, format!("game.exe,1,{},{dt},0.5,10,4\n", clock(now)))
    });
    let header = format!(
        "Application,SyncInterval,{clock_name},MsBetweenPresents,MsInPresentAPI,MsUntilDisplayed,msGPUActive\n"
    );
    header + &rows.filter(|(frame, _)| keep(*frame)).map(|(_, row)| row).collect::<String>()
}

#[test]
fn rows_left_out_of_a_capture_are_noticed_by_any_kind_of_clock() {
    for (name, ticks_per_milli) in [("TimeInSeconds", 1e-3), ("TimeInMs", 1.0), ("TimeInQPC", 1e4), ("QPCTime", 3312.6)]
    {
        let capture = |keep: fn(usize) -> bool| presents(name, |millis| millis * ticks_per_milli, keep);
        assert_eq!(open_text(capture(|_| true)).unwrap().notices, [""; 0], "{name}");
        assert!(refusal(capture(|frame| frame % 20 != 7)).contains("not consecutive"), "{name}");
        let one_lost = open_text(capture(|frame| frame != 150)).unwrap();
        assert!(one_lost.notices[0].contains("16 ms are missing"), "{name}: {:?}", one_lost.notices);
        let paused = open_text(capture(|frame| !(100..200).contains(&frame))).unwrap();
        assert!(paused.notices[0].contains("1650 ms are missing"), "{name}: {:?}", paused.notices);
    }
}

#[test]
fn the_old_layouts_delay_starts_when_the_previous_present_returned() {
    let trace = open_text(presents("TimeInMs", |millis| millis, |_| true)).unwrap();
    assert_eq!(
        (trace.frames.dt(1), trace.output(1), trace.display(1)),
        (16_500_000, Some(26_000_000), Some(10_000_000))
    );
    assert_eq!([Column::CpuBusy, Column::GpuBusy].map(|it| trace.frames.get(it, 0)), [Some(16e6), Some(4e6)]);
    assert_eq!(trace.vsync, Vsync::On);
}

#[test]
fn capframex_1_7_4_pairs_each_interval_with_the_next_rows_delay() {
    let outputs = |version: &str| {
        let data = r#"{"MsBetweenPresents":[10,11,12],"MsUntilDisplayed":[20,21,22],"Dropped":[0,false,null]}"#;
        let json = format!(r#"{{"Info":{{"AppVersion":"{version}"}},"Runs":[{{"CaptureData":{data}}}]}}"#);
        let trace = open_text(json).unwrap();
        [0, 1, 2].map(|index| trace.output(index).map(|delay| delay / MILLISECOND))
    };
    assert_eq!(outputs("1.7.4.0"), [Some(21), Some(22), None]);
    assert_eq!(outputs("1.7.2"), [Some(30), Some(32), Some(34)]);
}
