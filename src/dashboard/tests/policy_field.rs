use termina::event::KeyCode::{Backspace, Escape};

use super::*;

fn keys(text: &str) -> Vec<KeyCode> {
    text.chars().map(Char).collect()
}

fn policies(rig: &Rig) -> Vec<String> {
    rig.dashboard.setup().policies.iter().map(ToString::to_string).collect()
}

#[test]
fn a_typed_policy_runs_none_of_its_letters_as_commands() {
    let mut rig = Rig::live(THEME);
    for key in keys("pmean:4+drop:12@120") {
        assert_eq!(rig.dashboard.press(key), None, "{key:?}");
    }
    assert_eq!(policies(&rig), ["clamp:5@60/interpolate"]);
    assert_eq!(policies(rig.press(&[Enter])), ["mean:4+drop:12@120/interpolate"]);
}

#[test]
fn the_prefilled_policy_can_be_edited_added_to_or_cleared() {
    let mut rig = Rig::live(THEME);
    assert!(rig.press(&[Char('p')]).screen(80, 24).contains("policy: clamp:5"));
    assert_eq!(policies(rig.press(&[Backspace, Char('8'), Enter])), ["clamp:8@60/interpolate"]);
    assert_eq!(policies(rig.press(&keys("p@30")).press(&[Enter])), ["clamp:8@30/interpolate"]);
    rig.press(&[Char('p'), End]).dashboard.press_control('u');
    assert_eq!(policies(rig.press(&keys("drop:2")).press(&[Enter])), ["drop:2@30/interpolate"]);
}

#[test]
fn tab_completes_the_last_part() {
    let mut rig = Rig::live(THEME);
    rig.press(&keys("ame")).press(&[Tab]).press(&keys("+car")).press(&[Tab]).press(&keys("/e")).press(&[Tab, Enter]);
    assert_eq!(policies(&rig), ["clamp:5@60/interpolate", "mean:4+carry:4@60/extrapolate"]);
}

#[test]
fn a_mistake_is_explained_in_place_and_changes_nothing() {
    let mut rig = Rig::live(THEME);
    let screen = rig.press(&keys("pclmap:3")).press(&[Enter]).screen(80, 24);
    assert!(screen.contains("policy: clmap:3") && screen.contains("did you mean `clamp"), "{screen}");
    assert_eq!(policies(rig.press(&[Escape])), ["clamp:5@60/interpolate"]);
    assert!(rig.screen(80, 24).contains("q quit"));
}
