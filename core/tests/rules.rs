//! Corners of the rules. Each scenario of the bundle is named after the rule that it checks.

use super::*;

fn corners() -> Bundle {
    Bundle::from_ron(include_str!("corners.bundle.ron")).unwrap()
}

#[test]
fn the_corners_hold() {
    assert_eq!(errors(&corners()), []);
    check(&corners(), &RunOptions::default());
}

#[test]
fn t3_the_corners_hold_with_a_trace() {
    check(&corners(), &traced());
}

#[test]
fn a_bundle_reads_back_equal_from_ron_and_json() {
    assert_eq!(Bundle::from_ron(&corners().to_ron()), Ok(corners()));
    assert_eq!(Bundle::from_json(&corners().to_json()), Ok(corners()));
}

/// The script's first cast is at 2 s, and the cooldown and the mark last until 5 s.
#[test]
fn a_rule_that_reads_a_countdown_wakes_when_that_starts() {
    for left in ["cooldown(self, Nova)", "remaining(self, Cooling)"] {
        for tags in ["", r#""Cooldown.Nova""#] {
            let fields = format!(
                r#"effects: {{"Cooling": (duration: Seconds(3), granted_tags: [{tags}]), "Long": (duration: Seconds(99))}},
                abilities: {{"Nova": (cooldown: "Cooling"), "Follow": (cooldown: "Long")}},
                scenarios: {{"Fight": (
                    duration: 6,
                    actors: {{"mage": (
                        abilities: [(ability: "Nova"), (ability: "Follow")],
                        rotation: [(ability: "Follow", when: "{left} > 0 && {left} <= 1")],
                    )}},
                    script: [(at: 2, do: [Activate(ability: "Nova")])],
                    expect: [(that: "remaining(mage, Long)", is: 97)],
                )}}"#
            );
            super::check(&super::bundle(&fields), &RunOptions::default());
        }
    }
}

#[test]
fn a_cooldown_too_long_for_the_clock_is_not_read_as_over() {
    for tags in ["", r#""Cooldown.Nova""#] {
        let fields = format!(
            r#"effects: {{"Cooling": (duration: Seconds(1e300), granted_tags: [{tags}])}},
            abilities: {{"Nova": (cooldown: "Cooling")}},
            scenarios: {{"Fight": (
                duration: 1,
                actors: {{"mage": (abilities: [(ability: "Nova")])}},
                script: [(do: [Activate(ability: "Nova")])],
                expect: [(that: "cooldown(mage, Nova) > 1e12", is: 1)],
            )}}"#
        );
        super::check(&super::bundle(&fields), &RunOptions::default());
    }
}
