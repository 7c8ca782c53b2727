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
    let quotes = Some("text goes in straight double quotes: \"…\"");
    check_refused("(description: $“a”)", "`“` is the wrong kind of quote", quotes);
    check_refused("(description: $'ab')", "`'` is the wrong kind of quote", quotes);
    check_refused("(chance: $−1)", "`−` is a dash, not a minus sign", Some("type `-` in its place"));
    check_refused("(chance: 15$%)", "a percentage is a formula", Some("put it in quotes, as in \"15%\""));
    let space = Some("replace it with a plain space");
    check_refused("(description:$\u{a0}\"a\")", "there is an invisible character here, U+00A0", space);
    let backslash = Some(r"write `\\` for a backslash, or `/` in a path");
    check_refused(r#"(ui: (icon: "ui\i$con"))"#, "a backslash in text starts an escape", backslash);
    let line_ends = Some("save it with LF or CRLF line ends");
    check_refused("// Old.\r()\r$", "a comment never ends, as lines end in CR alone", line_ends);
    check_refused("(chance: $level)", "a formula goes in quotes", None);
    check_refused(r#"(exclusive: (group: "G"$))"#, "the required field `strength` is missing", None);
    check_refused("$", "the file is empty", None);
}

#[test]
fn a_decimal_comma_is_named() {
    let (message, help) = ("`12,25` has a decimal comma", Some("write `12.25`, with a point"));
    for text in ["(chance: $12,25)", "(\r\n  duration: Seconds($12,25))", r#"(variables: {"a": $12,25})"#] {
        check_refused(text, message, help);
    }
    for key in ["(1, 12,25)", "(12,25, 1)"] {
        let error = Asset::from_ron(Kind::CurveTable, &format!(r#"(curves: {{"a": [{key}]}})"#)).unwrap_err();
        assert_eq!(error.message, message);
    }
    assert_eq!(
        Bundle::from_json(r#"{"format": 1, "effects": {"E": {"chance": 12,25}}}"#).unwrap_err().message,
        message
    );
    let thousands = Some("write `1.000` with a point, or `1000` if it marks thousands");
    check_refused("(chance: $1,000)", "`1,000` has a decimal comma", thousands);
}

#[test]
fn a_word_in_the_wrong_case_is_named() {
    for (text, found, right) in [
        ("(duration: $infinite)", "infinite", "Infinite"),
        ("(duration: $SECONDS(1))", "SECONDS", "Seconds"),
        ("($Duration: Infinite)", "Duration", "duration"),
        ("$effect()", "effect", "Effect"),
        ("(cues_need_success: $True)", "True", "true"),
        ("(period: $none)", "none", "None"),
        ("(parent: $none)", "none", "None"),
    ] {
        check_refused(text, &format!("`{found}` is in the wrong case"), Some(&format!("write `{right}`")));
    }
}

#[test]
fn a_merge_conflict_is_named_even_within_a_text() {
    let message = "the file has an unresolved Git merge conflict";
    let help = Some("keep the lines that you want, and delete those that start with <<<<<<<, ======= and >>>>>>>");
    for text in [
        "(\r\n$<<<<<<< HEAD\r\nchance: 1,\r\n=======\r\nchance: 2,\r\n>>>>>>> theirs\r\n)",
        "(description: \"\n$<<<<<<< HEAD\nmine\n=======\ntheirs\n>>>>>>> theirs\n\")",
        "(\nchance: 1,\n$=======\n)",
    ] {
        check_refused(text, message, help);
    }
    assert_eq!(Bundle::from_json("{\n<<<<<<< HEAD\n}").unwrap_err().message, message);
    assert!(Asset::from_ron(Kind::Effect, "/*\nTitle\n=======\n<<<<<<<<<<\n*/ ()").is_ok());
}

#[test]
fn the_limits_on_size_and_depth_are_named() {
    let message = |text: &str| Asset::from_ron(Kind::Effect, text).unwrap_err().message;
    assert_eq!(message(&" ".repeat(MAX_FILE_BYTES + 1)), "the file is larger than the limit of 64 MiB");
    for (open, close) in [("[", "]"), ("(a: ", ")"), ("{1: ", "}")] {
        let nested =
            |depth: usize| message(&format!("(chance: {}1{})", open.repeat(depth - 1), close.repeat(depth - 1)));
        assert!(!nested(40).contains("limit"), "{open}");
        for depth in [65, 20_000] {
            assert_eq!(nested(depth), "the file is nested deeper than the limit of 64", "{open}");
        }
    }
}

#[test]
fn a_byte_order_mark_is_skipped() {
    assert!(Bundle::from_ron("\u{feff}Bundle(format: 1)").is_ok());
    assert!(Bundle::from_json("\u{feff}{\"format\": 1}").is_ok());
}

#[test]
fn a_newer_file_is_refused_as_newer_whatever_else_it_holds() {
    for text in [
        "Bundle(format: 3)",
        "(novelty: [Thing(size: 1)], format: 3)",
        "// Bundle of spells\nBundle(format: 3, novelty: 1)",
        "Bundle(format: 3, novelty: <not even RON>)",
    ] {
        assert!(Bundle::from_ron(text).unwrap_err().is_newer, "{text}");
    }
    assert!(Project::from_ron("Project(format: 3, novelty: 1)").unwrap_err().is_newer);
    assert!(Bundle::from_json(r#"{"novelty": 1, "format": 3}"#).unwrap_err().is_newer);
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
