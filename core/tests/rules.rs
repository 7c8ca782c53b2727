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
