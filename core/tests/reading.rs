//! Files that do not load, and what survives a save.

use super::*;

/// `$` marks where the error must point.
#[track_caller]
fn check_refused(marked: &str, message: &str, help: Option<&str>) {
    let before = marked.split_once('$').unwrap().0;
    let place = (before.split('\n').count(), before.rsplit('\n').next().unwrap().chars().count() + 1);
    let error = Asset::from_ron(Kind::Effect, &marked.replace('$', "")).unwrap_err();
    assert_eq!(((error.line, error.column), error.message.as_str(), error.help.as_deref()), (place, message, help));
}

#[test]
fn an_unknown_field_or_variant_gets_a_suggestion() {
    check_refused("Effect(\n  $duraton: Infinite)", "unknown field `duraton`", Some("did you mean `duration`?"));
    check_refused("(duration: $Infinit)", "unknown variant `Infinit`", Some("did you mean `Infinite`?"));
    check_refused(r#"(without: ["$perod"])"#, "unknown field `perod`", Some("did you mean `period`?"));
}

#[test]
fn nothing_may_be_written_twice() {
    check_refused(r#"(variables: {"힘": 1, $"힘": 2})"#, r#"the key "힘" is written twice"#, None);
    check_refused("(chance: 1, $chance: 2)", "the field `chance` is written twice", None);
}

#[test]
fn numbers_are_finite() {
    for number in ["NaN", "inf", "-inf", "1e999"] {
        let message = "a number cannot be NaN or infinite";
        check_refused(&format!("(chance: ${number})"), message, None);
        check_refused(&format!(r#"(cues: [(tag: "A", min_level: ${number})])"#), message, None);
    }
    assert!(Asset::from_ron(Kind::Effect, "(chance: 100000000000000000000000)").is_ok());
}

#[test]
fn slips_of_the_hand_are_named() {
    let comma = Some("decimals are written with a point, as in 1.5, not with a comma");
    check_refused("(chance: 1,$5)", "expected the name of a field or variant, found `5`", comma);
    check_refused("(chance: $level)", "a formula goes in quotes", None);
    check_refused("(period: ($))", "the required field `seconds` is missing", None);
    check_refused("$", "the file is empty", None);
}

#[test]
fn a_byte_order_mark_is_skipped() {
    assert!(Bundle::from_ron("\u{feff}Bundle(format: 1)").is_ok());
    assert!(Bundle::from_json("\u{feff}{\"format\": 1}").is_ok());
}

#[test]
fn a_newer_file_is_refused_as_newer_whatever_else_it_holds() {
    for text in [
        "Bundle(format: 2)",
        "(novelty: [Thing(size: 1)], format: 2)",
        "// Bundle of spells\nBundle(format: 2, novelty: 1)",
        "Bundle(format: 2, novelty: <not even RON>)",
    ] {
        assert!(Bundle::from_ron(text).unwrap_err().is_newer, "{text}");
    }
    assert!(Project::from_ron("Project(format: 2, novelty: 1)").unwrap_err().is_newer);
    assert!(Bundle::from_json(r#"{"novelty": 1, "format": 2}"#).unwrap_err().is_newer);
    assert!(!Bundle::from_ron("Bundle(format: 1, novelty: 1)").unwrap_err().is_newer);
}

#[test]
fn json_columns_count_characters() {
    let column = |name| Bundle::from_json(&format!(r#"{{"format": 1, "name": "{name}", ?}}"#)).unwrap_err().column;
    assert_eq!((column("abc"), column("한국어")), (30, 30));
}

#[test]
fn a_written_default_survives_a_save_only_in_a_child() {
    let saved = |text| Asset::from_ron(Kind::Effect, text).unwrap().to_ron();
    assert!(saved(r#"(parent: "P", duration: Instant)"#).contains("duration: Instant"));
    assert!(saved(r#"(parent: "P", period: None)"#).contains("period: None"));
    assert!(!saved("(duration: Instant)").contains("duration"));
}
