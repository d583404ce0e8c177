//! Format 1, as the dashboard, a recorder or any other program writes it.

use super::*;

#[test]
fn a_torn_last_line_is_skipped_with_a_notice() {
    for tail in ["19", "19000000,100,20", "19000000,100,2000,50,1,segment=drop|drop:8@6"] {
        let trace = open_text(format!("{NATIVE}{tail}")).unwrap();
        assert_eq!(trace.frames.len(), 3);
        assert_eq!(trace.notices, ["skipped line 7, the last, which has no line end and looks cut short"]);
    }
}

#[test]
fn a_last_cell_that_has_lost_digits_is_unknown_and_its_frame_is_kept() {
    let rows = "dt_ns,ticks,sim_ns\n8333333,0,0\n8333334,1,16666667\n50000000,3,50000000\n";
    for (last, expected) in [("1,1666666", None), ("1,1", None), ("1,16666667", Some(16_666_667)), ("0,0", Some(0))] {
        let trace = open_text(format!("{rows}8333334,{last}")).unwrap();
        assert_eq!((trace.frames.len(), trace.frames.whole(Column::Simulated, 3)), (4, expected), "{last}");
        assert_eq!(trace.notices.is_empty(), expected.is_some());
    }
    let frames = open_text("dt_ns,ticks\n200000000,12\n200000000,1").unwrap().frames;
    assert_eq!([0, 1].map(|index| frames.whole(Column::Ticks, index)), [Some(12), None]);
}

#[test]
fn a_lost_reply_is_unmeasured_unless_none_ever_came() {
    let outputs = |trace: &Trace| (0..trace.frames.len()).map(|index| trace.output(index)).collect::<Vec<_>>();
    assert_eq!(outputs(&open_text(NATIVE).unwrap()), [Some(2100), None, Some(3100)]);
    let silent = open_text(NATIVE.replace(",2000,", ",,").replace(",3000,", ",,")).unwrap();
    assert_eq!((outputs(&silent), silent.basis.output), (vec![Some(100); 3], OutputBasis::WriteTime));
}

#[test]
fn a_header_that_claims_vsync_is_believed_only_if_the_frames_agree() {
    let basis = |dt: &str| {
        let text = format!("# tickscope trace 1\n# display-hz: 60\n# vsync: 1\ndt_ns,update_ns\n{}", dt.repeat(9));
        open_text(text).unwrap().basis.display
    };
    assert_eq!(basis("16666667,5\n"), DisplayBasis::FittedGrid(Rate::hz(60)));
    assert_eq!(basis("2000000,5\n"), DisplayBasis::FrameStart);
}

#[test]
fn any_program_may_print_any_of_the_columns_in_any_order() {
    let trace =
        open_text("x,blame,mood,dt_ns,ticks\n-1.5,\"a, \"\"b\"\"\",ok,16000000,\nnan,,ok,17000000,2\n").unwrap();
    let cells = |column| [0, 1].map(|index| trace.frames.get(column, index));
    assert_eq!([cells(Column::X), cells(Column::Ticks)], [[Some(-1.5), None], [None, Some(2.0)]]);
    assert_eq!(trace.frames.label(Column::Blame, 0), Some("a, \"b\""));
    assert!(trace.is_observed() && !declares_policy(&trace));
    let notices =
        ["skipped the unknown column \"mood\"", "skipped 1 cell that holds no usable number: \"nan\" on line 3"];
    assert_eq!(trace.notices, notices);
}

#[test]
fn the_ticks_of_an_exported_policy_do_not_pass_for_a_games() {
    let export = "frame,dt_ns,ticks,leftover_ns,dropped_ns\n0,16000000,1,5,0\n1,17000000,1,5,0\n";
    assert!(!open_text(export).unwrap().is_observed());
}

#[test]
fn an_unknown_event_is_skipped_with_a_notice() {
    let trace = open_text(NATIVE.replace("key=kick", "jump=3 key=kick")).unwrap();
    assert_eq!(trace.events, open_text(NATIVE).unwrap().events);
    assert_eq!(trace.notices, ["skipped 1 unknown event: \"jump=3\" on line 5"]);
}

#[test]
fn whatever_a_game_prints_between_its_rows_is_counted_and_skipped() {
    let prints =
        ["player joined", "42", "12.5,300", "1\t2\t3", "\"unclosed", "a,b,c,d,e,f", "loading...16000000,1,,,,"];
    for print in prints {
        let trace =
            open_text(format!("hello\n{}", NATIVE.replace("\n17000000", &format!("\n{print}\n17000000")))).unwrap();
        assert_eq!(trace.frames, open_text(NATIVE).unwrap().frames, "{print}");
        assert!(trace.notices[0].starts_with("skipped 1 line") && trace.notices[0].ends_with("line 6"), "{print}");
    }
}

#[test]
fn a_game_may_restart_in_the_middle_of_a_row_with_other_columns_and_another_policy() {
    let second = "# tickscope trace 1\n# policy: clamp:5@50\n# source: LOVE 11.5\nticks,dt_ns\n3,19000000\n";
    let trace = open_text(format!("{NATIVE}16000000,1{second}")).unwrap();
    assert_eq!(
        (trace.frames.len(), trace.frames.dt(3), trace.frames.get(Column::Ticks, 3)),
        (4, 19_000_000, Some(3.0))
    );
    let events: Vec<String> =
        trace.events.iter().filter(|(at, _)| *at == 3).map(|(_, event)| event.to_string()).collect();
    assert_eq!(events, ["restart", "segment=bounce|clamp:5@50/interpolate", "tick-cost=0s"]);
    assert_eq!(open_text(second).unwrap().engine(), Some("love"));
}

#[test]
fn a_frame_time_that_is_cut_short_in_the_last_column_is_no_frame() {
    assert_eq!(millis("ticks,dt_ns\n1,16000000\n1,17000000\n1,1600000"), [16, 17]);
    assert_eq!(millis("ticks,dt_ns\n1,16000000\n1,17000000\n1,9000000"), [16, 17, 9]);
}

#[test]
fn a_later_run_is_read_with_the_decimal_mark_of_the_first() {
    let run = |x: &str| format!("# tickscope trace 1\ndt_ns;ticks;x\n{}", format!("16666667;1;{x}\n").repeat(2000));
    let frames = open_text(run("1,5") + &run("10,617")).unwrap().frames;
    assert_eq!([frames.get(Column::X, 0), frames.get(Column::X, 3999)], [Some(1.5), Some(10.617)]);
}

#[test]
fn a_number_that_cannot_be_in_its_column_is_unknown() {
    let rows = ["2,5,-1.5", "1.5,5,1", "-1,5,1", "5e9,5,1", "1,-5,1", "1,1e15,1", "1,5,1e999"];
    let trace = open_text(format!("dt_ns,ticks,tick_ns,x\n{}", lines(rows.len(), |n| format!("16666667,{}", rows[n]))));
    let Trace { frames, notices, .. } = trace.unwrap();
    assert_eq!([Column::Ticks, Column::TickWork, Column::X].map(|column| frames.values(column).count()), [4, 5, 6]);
    assert_eq!(notices, ["skipped 6 cells that hold no usable number; the first is \"1.5\" on line 3"]);
}

#[test]
fn two_columns_are_no_decimal_commas_although_the_first_rows_have_one_cell() {
    let frames = open_text(
        "# tickscope trace 1\ndt_ns,ticks\n16666667,\n16666667,\n16666667,1\n".to_owned() + &"16666667,1\n".repeat(9),
    )
    .unwrap()
    .frames;
    assert_eq!((frames.len(), frames.whole(Column::Ticks, 1), frames.whole(Column::Ticks, 2)), (12, None, Some(1)));
}
