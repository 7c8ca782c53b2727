//! Saving changes the text of what was edited, and nothing else.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use gasworks_core::authoring::{self, Asset, AssetId, Bundle, Kind, Tags};
use gasworks_project::disk::splice::{asset_text, bundle_text, settings_text};
use gasworks_project::{Document, Folder, Item, Overwrite, starter};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use ron2::ast::{Expr, StructBody};
use tempfile::TempDir;

/// `«old|new»` marks each difference between the text before and after.
fn sides(marked: &str) -> [String; 2] {
    let mut pieces = marked.split('«');
    let start = pieces.next().unwrap();
    let mut sides = [start.to_owned(), start.to_owned()];
    for piece in pieces {
        let (change, rest) = piece.split_once('»').unwrap();
        let (old, new) = change.split_once('|').unwrap();
        sides[0].extend([old, rest]);
        sides[1].extend([new, rest]);
    }
    sides
}

/// The edit is to whatever the text after says. Each case also runs with CRLF and tabs.
#[track_caller]
fn check(kind: Kind, cases: &[&str]) {
    let windows = cases
        .iter()
        .filter(|case| sides(case)[0].contains("\n  "))
        .map(|case| case.replace('\n', "\r\n").replace("  ", "\t"));
    let mut failures = String::new();
    for case in cases.iter().map(|case| case.to_string()).chain(windows) {
        let [before, after] = sides(&case);
        Asset::from_ron(kind, &before).expect(&before);
        let spliced = asset_text(Some(&before), &Asset::from_ron(kind, &after).expect(&after));
        if spliced != after {
            failures += &format!("expected {after:?}\n     got {spliced:?}\n");
        }
    }
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn a_changed_value_leaves_every_other_spelling_alone() {
    check(
        Kind::Effect,
        &[
            "// Hot.\nEffect( chance :  «0.5|0.75» , /* why */ duration:Instant ) // End.",
            "\u{feff}#![enable(implicit_some)]\n(description: \"불\", chance: «1|\"level\"»)",
            r##"(description: r#"a "b""#, chance: Some( «1|2» ), condition: "5", period: Some(Period(seconds: 1e2)))"##,
            r#"(modifiers: [Modifier(magnitude: 1.0, op: Add, attribute: "«A|B»", channel: 0x0,),],)"#,
            "(period: Some((seconds: «1|2», /* on */ execute_on_application: true)))",
            "(cues_need_success: «true|false», period: «None|(seconds: 1)», stacking: (/* all */))",
            "(\n  description: \"two\nlines\",\n  chance: «1|2»\n)",
        ],
    );
    check(Kind::Actor, &["(position: (0.0, /* y */ «0.0|5»))", "(position: («1|2» /* x */, «2|3» /* y */))"]);
    check(Kind::Scenario, &[r#"(script: [(r#do: [], at: «1|2»), (do: [«|RemoveSelf()»])])"#]);
}

#[test]
fn a_new_field_is_laid_out_like_its_neighbours() {
    check(
        Kind::Effect,
        &[
            "(\n  description: \"d\", // Mine.\n«|  duration: Infinite,\n»  // Odds.\n  chance: 1,\n)",
            "( // Top.\n«|  description: \"d\",\n»  // Odds.\n  chance: 1,\n)",
            "(\n  duration: Infinite«|,» // Long.\n«|  chance: 1\n»  // The end.\n)",
            "(\n  duration: Infinite,\n«|  granted_tags: [\n    \"A\",\n  ],\n»)",
            "(\n  duration: Infinite«|,\n  granted_tags: [\n    \"A\"\n  ]»\n)",
            r#"(«|description: "d", »duration: Infinite /* long */«|, granted_tags: ["A", "B"]»)"#,
            "(\n  stacking: («|limit: 3»),\n  period: (seconds: 1«|, on_uninhibit: ResetPeriod»),\n)",
            "(\n  stacking: (\n«|    limit: 3,\n»    // Later.\n  ),\n)",
            "(chance: 1, duration: Infinite«|, period: (seconds: 1)»)",
            "Effect(«|\n    chance: 1,\n»)\n",
        ],
    );
}

#[test]
fn a_field_that_returns_to_its_default_leaves_its_comments() {
    check(
        Kind::Effect,
        &[
            "(\n  description: \"d\", // A.\n  // B.\n  «duration: Infinite, |»// C.\n«|\n»  // D.\n  chance: 1,\n)",
            "(\n  // Heading.\n\n  /* B.\n\n  */\n«  duration: Infinite,|»\n  chance: 1,\n)",
            "(\n  description: \"d\",\n\n«  duration: Infinite,\n\n|»  chance: 1,\n)",
            "(\n  duration: Infinite«,|» // A.\n  «chance: 1 |»// B.\n  // chance: 2\n)",
            "(\n  «duration: Infinite, |»chance: 1,\n)",
            "(/* A */ «duration: Infinite, |»/* B */ chance: 1«, condition: 1|» /* C */)",
            "(\n  «application: (require: [\"A\"], |»// Why.«\n  ),|»\n)",
            "(chance: 1«, duration: Seconds(2) |\n    »// Long.\n)",
            "// Kept.\n(«\n  chance: 1,\n|»)",
        ],
    );
}

#[test]
fn a_value_of_another_shape_keeps_the_comments_that_were_in_it() {
    check(
        Kind::Effect,
        &[
            "(duration: «Seconds(2 /* long */)|/* long */ Infinite»)",
            "(\n  parent: \"P\",\n  period: «(|»// Quick.\n    «seconds: 1)|None»,\n)",
        ],
    );
}

#[test]
fn a_removed_item_leaves_the_comments_of_a_line_that_it_shares() {
    check(
        Kind::Effect,
        &[
            "(asset_tags: [\n  \"A\",« \"B\", |\n  »// Both.\n])",
            "(asset_tags: [\n  // Both.\n«  \"A\", |\n  »\"B\",\n])",
        ],
    );
}

#[test]
fn an_edited_text_keeps_its_quotes_escapes_and_lines() {
    check(
        Kind::Effect,
        &[
            r##"(description: r#"a "«b|c\d»""#, data: {r"«k|key»": "it's \u{e9} «1|2»"})"##,
            "(\n  description: \"one\n  «2|two\n», \\\n  three\",\n)",
            r#"(description: «r"a"|"a\""»)"#,
        ],
    );
}

#[test]
fn list_items_take_their_comments_along() {
    check(
        Kind::Effect,
        &[
            "(asset_tags: [\n  \"A\", // a\n«|  \"N\",\n»  // b\n  \"B\",\n«  \"C\", // c\n|»  \"D\",\n])",
            "(asset_tags: [\n«  // a\n  \"A\", // aa\n|»  \"B\",\n\n  // Heading.\n\n  \"C\",\n«|  // a\n  \"A\", // aa\n»])",
            r#"(asset_tags: [«"A" /* a */, "B" /* b */|"B" /* b */, "A" /* a */»])"#,
            r#"(asset_tags: [«"A" /* 1 */, |»"B", "A" /* 2 */, "«C|D»" /* c */])"#,
            "(asset_tags: [«\"A\", // a\n  \"B\"|\"B\",\n  \"A\" // a\n»])",
            "(modifiers: [\n«  (attribute: \"A\", magnitude: 1.0), // a\n|»  (attribute: \"B\", magnitude: «2|3»), // b\n\
         «|  (attribute: \"A\", magnitude: 4), // a\n»])",
        ],
    );
}

#[test]
fn a_renamed_key_keeps_its_place_value_and_comments() {
    check(
        Kind::Tags,
        &[
            "(tags: {\n  // a\n  \"«A|Z»\" : r\"x\", // aa\n  \"«A|Z».B\": \"\", // b\n  r\"C\": \"\",\n})",
            "(tags: {\n«  \"A\": \"\", // Obsolete.\n|»  \"B\": \"\",\n«|  \"C\": \"\",\n»})",
            "(tags: {\n«  \"A\": \"x\", // a\n|»  \"B\": \"\",\n«|  \"C\": \"x\", // a\n»})",
        ],
    );
}

#[test]
fn a_changed_variant_keeps_the_fields_that_both_have() {
    check(Kind::Effect, &["(duration: /* a */ «Infinite|Seconds(2)» /* b */)", "(duration: Seconds( «1|2» /* s */))"]);
    check(
        Kind::Ability,
        &[
            r#"(nodes: {"n": «WaitEvent|Delay»(«tag: "T", once: true|seconds: 1», then: [/* next */ "n"])})"#,
            r#"(nodes: {"n": «Commit()|End», /* m */ "m": «End|Commit()»})"#,
        ],
    );
}

#[test]
fn under_a_parent_a_written_default_is_an_override() {
    check(
        Kind::Effect,
        &[
            "(\n  parent: \"P\", // p\n«|  duration: Instant,\n»  period: «Some((seconds: 1))|None», // off\n)",
            "(\n  parent: \"P\", // p\n«  duration: Instant,\n|»)",
            "(\n«|  parent: \"P\",\n»  chance: 1.0, // c\n«  duration: Instant,\n|»)",
            "(parent: \"P\", asset_tags: [«\"A\"|»] /* none */)",
        ],
    );
    check(Kind::Scenario, &[r#"(actors: {"a": («level: 1|parent: "P"», radius: 5.0 /* r */)})"#]);
}

#[test]
fn new_structs_are_named_where_the_file_demands_it() {
    let marked = "#![enable(explicit_struct_names)]\nEffect(chance: 1.0«|, ui: Ui(name: \"N\")») // Mine.";
    check(Kind::Effect, &[marked]);
}

#[test]
fn a_text_that_does_not_read_gives_way_to_the_standard_layout() {
    let edited = Asset::from_ron(Kind::Effect, "(chance: 1, period: (seconds: 1))").unwrap();
    assert_eq!(asset_text(Some("(broken"), &edited), edited.to_ron());
}

#[test]
fn an_asset_renamed_in_a_bundle_keeps_its_place() {
    for (marked, from, to) in [
        ("(format: 1, effects: {\n  // b\n  \"«B|Z»\": (chance: 1.0),\n  \"C\": (), // c\n})", "B", "Z"),
        ("(format: 1, effects: {\"«B|b»\": (/* b */), \"A\": ()})", "B", "b"),
    ] {
        let [before, after] = sides(marked);
        let mut bundle = Bundle::from_ron(&before).unwrap();
        let asset = bundle.assets.remove(&AssetId::new(Kind::Effect, from)).unwrap();
        bundle.assets.insert(AssetId::new(Kind::Effect, to), asset);
        assert_eq!(bundle_text(Some(&before), &bundle), after);
    }
}

#[test]
fn comments_typed_into_an_asset_of_a_bundle_are_saved_in_it() {
    let burn = AssetId::new(Kind::Effect, "Burn");
    for (marked, shown, typed) in [
        (
            "(format: 1, effects: {\n  // Hot.\n  \"Burn\": (\n    chance: «1|2», // «Old|New».\n  ),\n  \"Z\": (/* z */),\n})",
            "(\n  chance: 1, // Old.\n)\n",
            "(\n  chance: 2, // New.\n)\n",
        ),
        ("(format: 1, effects: {\"Burn\": ()«| // End.\n»})", "Effect()\n", "() // End."),
        (
            "#![enable(explicit_struct_names)] Bundle(format: 1, effects: {\"Burn\": «|/* A */\n»Effect()})",
            "Effect()\n",
            "(/* A */)",
        ),
    ] {
        let ([before, after], folder) = (sides(marked), TempDir::new().unwrap());
        let path = folder.path().join("a.bundle.ron");
        fs::write(&path, &before).unwrap();
        let mut document = Document::open(&path).unwrap();
        assert_eq!(document.project().item(&burn).unwrap().text(), shown);
        document.step("type", |project| project.retype(&burn, typed));
        assert!(document.save(Overwrite::Never).is_empty());
        assert_eq!(fs::read_to_string(&path).unwrap(), after);
        document.undo();
        assert!(document.save(Overwrite::Never).is_empty());
        assert_eq!(fs::read_to_string(&path).unwrap(), before);
    }
}

#[test]
fn a_comment_that_changes_in_a_bundle_on_disk_outlasts_the_next_save() {
    let text = |comment: &str, chance: u8| {
        format!("(format: 1, effects: {{\"A\": (/* {comment} */), \"B\": (chance: {chance})}})")
    };
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("a.bundle.ron");
    fs::write(&path, text("old", 1)).unwrap();
    let mut document = Document::open(&path).unwrap();
    fs::write(&path, text("theirs", 1)).unwrap();
    document.take_in(gasworks_project::Disk::open(&path).unwrap());
    let edited = Asset::from_ron(Kind::Effect, "(chance: 2)").unwrap();
    document.step("edit", |project| project.set(&AssetId::new(Kind::Effect, "B"), edited));
    assert!(document.save(Overwrite::Never).is_empty());
    assert_eq!(fs::read_to_string(&path).unwrap(), text("theirs", 2));
}

#[test]
fn settings_are_spliced_too() {
    let [before, after] = sides("(format: 1«|, rules: Unreal») // Mine.");
    assert_eq!(settings_text(Some(&before), &authoring::Project::from_ron(&after).unwrap()), after);
    assert_eq!(bundle_text(Some(&before), &Bundle::from_ron(&after).unwrap()), after);
}

#[test]
fn five_thousand_tags_are_renamed_at_once() {
    let lines: String = (0..5000).map(|number| format!("  \"Old.T{number}\": \"\", // {number}\n")).collect();
    let before = format!("(tags: {{\n{lines}}})");
    let after = before.replace("Old", "New");
    let renamed = Asset::from_ron(Kind::Tags, &after).unwrap();
    assert!(asset_text(Some(&before), &renamed) == after);
}

#[test]
fn notepads_encodings_read_as_the_clean_file_does() {
    let clean = "// 불\n(tags: {\"A\": \"two\nlines é\"})\n";
    let marked = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    for bytes in [marked.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("gasworks.ron"), "(format: 1)").unwrap();
        fs::write(folder.path().join("A.tags.ron"), bytes).unwrap();
        let document = Document::open(folder.path()).unwrap();
        let read = Asset::from(document.project().bundle.get::<Tags>(&"A".into()).unwrap().clone());
        assert_eq!(read, Asset::from_ron(Kind::Tags, clean).unwrap());
    }
}

fn conformance() -> Vec<String> {
    let folder = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/conformance")).unwrap();
    let mut paths: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.iter().map(|path| fs::read_to_string(path).unwrap()).collect()
}

/// Every asset of the starter and of the conformance bundles.
pub static SAMPLES: std::sync::LazyLock<Vec<Asset>> = std::sync::LazyLock::new(|| {
    let bundles = conformance().into_iter().map(|text| Bundle::from_ron(&text).unwrap());
    bundles.chain([starter().bundle]).flat_map(|bundle| Vec::from_iter(bundle.assets.values().cloned())).collect()
});

/// A field, entry or element of a text, with its comma.
#[derive(Clone)]
struct Part {
    start: usize,
    value: std::ops::Range<usize>,
    end: usize,
    is_field: bool,
    is_leaf: bool,
}

fn parts(text: &str) -> Vec<Part> {
    fn visit(expression: &Expr, found: &mut Vec<Part>) {
        let fields = |fields: &'_ [ron2::ast::StructField], found: &mut Vec<Part>| {
            fields.iter().for_each(|field| add(&field.name.span, &field.value, &field.comma, true, found));
        };
        match expression {
            Expr::AnonStruct(record) => fields(&record.fields, found),
            Expr::Struct(ron2::ast::StructExpr { body: Some(StructBody::Fields(body)), .. }) => {
                fields(&body.fields, found)
            }
            Expr::Seq(list) => {
                list.items.iter().for_each(|item| add(item.expr.span(), &item.expr, &item.comma, false, found))
            }
            Expr::Map(map) => {
                map.entries.iter().for_each(|entry| add(entry.key.span(), &entry.value, &entry.comma, false, found));
            }
            _ => {}
        }
    }
    fn add(
        start: &ron2::error::Span,
        value: &Expr,
        comma: &Option<ron2::error::Span>,
        is_field: bool,
        found: &mut Vec<Part>,
    ) {
        found.push(Part {
            start: start.start_offset,
            value: value.span().start_offset..value.span().end_offset,
            end: comma.as_ref().unwrap_or(value.span()).end_offset,
            is_field,
            is_leaf: matches!(value, Expr::Number(_) | Expr::String(_)),
        });
        visit(value, found);
    }
    let mut found = Vec::new();
    visit(&ron2::ast::parse_document(text).unwrap().value.unwrap(), &mut found);
    found
}

/// Puts numbered comments, such as `#3#`, before some parts.
fn sprinkled(text: &str, choices: &[Index]) -> String {
    let mut text = text.to_owned();
    for (number, part) in parts(&text).iter().enumerate().rev() {
        let comment =
            *choices[number % choices.len()].get(&["", "", "/* #N# */ ", "\n// #N#, (\n", "\n/* #N#\n\n/**/ */\n"]);
        text.insert_str(part.start, &comment.replace('N', &number.to_string()));
    }
    format!("// #top#\n{text}// #end#\n")
}

/// Changes, removes, repeats or renames one part, as a person would in the text with its comments.
/// Gives `None` if that does not load.
fn edited(kind: Kind, text: &str, (which, how): (Index, u8)) -> Option<String> {
    let all = parts(text);
    let part = all.get(which.index(all.len().max(1)))?;
    let mut text = text.to_owned();
    match how {
        0 if part.is_leaf => {
            let value = if text[part.value.clone()].starts_with('"') { "\"Other\"" } else { "77" };
            text.replace_range(part.value.clone(), value);
        }
        1 => {
            let own = text[..part.start].trim_end();
            let mark = own.ends_with(['/', '(']).then(|| own.rfind(" #")).flatten().filter(|mark| {
                let between = &own[*mark..];
                between.ends_with("#, (") || between.ends_with("*/")
            });
            text.replace_range(mark.map_or(part.start, |mark| mark - 2)..part.end, "");
        }
        2 if !part.is_field => {
            let key = if part.start == part.value.start { "" } else { "\"Added\": " };
            let copy = format!(", {key}{}", &text[part.value.clone()]);
            text.insert_str(part.value.end, &copy.replace('#', ""));
        }
        3 if !part.is_field && part.start < part.value.start => text.insert_str(part.start + 1, "Re"),
        _ => return None,
    }
    Asset::from_ron(kind, &text).is_ok().then_some(text)
}

fn comments(text: &str) -> Vec<&str> {
    text.split('#').skip(1).step_by(2).collect()
}

fn files(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries = walkdir::WalkDir::new(folder).into_iter().map(Result::unwrap);
    let paths = entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path);
    paths.map(|path| (path.clone(), fs::read(path).unwrap())).collect()
}

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn comments_survive_any_edit_but_their_parts_removal(
        sample: Index, choices in vec(any::<Index>(), 7), edit in (any::<Index>(), 0..4_u8),
    ) {
        let asset = sample.get(&SAMPLES);
        let before = sprinkled(&asset.to_ron(), &choices);
        let Some(by_hand) = edited(asset.kind(), &before, edit) else { return Ok(()) };
        let value = Asset::from_ron(asset.kind(), &by_hand).unwrap();
        let spliced = asset_text(Some(&before), &value);
        prop_assert_eq!(&Asset::from_ron(asset.kind(), &spliced).unwrap(), &value);
        // Of equal items, either may be the one removed.
        let (kept, due) = (comments(&spliced), comments(&by_hand));
        let lost = due.iter().filter(|comment| !kept.contains(comment)).count();
        let removed = parts(&before).len().saturating_sub(parts(&by_hand).len());
        let has_twin = removed > 0 && {
            let (standard, all) = (asset.to_ron(), parts(&asset.to_ron()));
            let text = |part: &Part| standard[part.start..part.value.end].to_owned();
            let gone = edit.0.get(&all);
            !gone.is_field && all.iter().filter(|part| text(part) == text(gone)).count() > 1
        };
        prop_assert!(lost <= if has_twin { removed } else { 0 }, "{before}\n{by_hand}\n{spliced}");
    }

    #[test]
    fn any_asset_can_be_spliced_into_any_other(one: Index, other: Index, choices in vec(any::<Index>(), 7)) {
        let asset = one.get(&SAMPLES);
        let alike: Vec<_> = SAMPLES.iter().filter(|other| other.kind() == asset.kind()).collect();
        let value = *other.get(&alike);
        let before = sprinkled(&asset.to_ron(), &choices).replacen('(', "(\n// #heading#\n\n", 1).replace('\n', "\r\n");
        let spliced = asset_text(Some(&before), value);
        prop_assert_eq!(&Asset::from_ron(asset.kind(), &spliced).unwrap(), value);
        prop_assert!(spliced.contains("#heading#"), "{before}\n{spliced}");
        prop_assert!(!spliced.replace("\r\n", "").contains(['\r', '\n']), "{spliced:?}");
    }
}

#[test]
fn an_edit_in_a_conformance_bundle_changes_only_its_number() {
    for before in conformance() {
        let numbers =
            parts(&before).into_iter().skip(1).filter(|part| before[part.value.clone()].parse::<f64>().is_ok());
        for part in numbers.step_by(25) {
            let after = [&before[..part.value.start], "77", &before[part.value.end..]].concat();
            assert_eq!(bundle_text(Some(&before), &Bundle::from_ron(&after).unwrap()), after);
        }
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn undoing_every_saved_edit_restores_the_bytes(
        samples in vec(any::<Index>(), 3),
        choices in vec(any::<Index>(), 7),
        steps in vec((any::<Index>(), any::<Index>(), 0..7_u8, any::<bool>()), 1..12),
    ) {
        let folder = TempDir::new().unwrap();
        let format = samples.iter().map(|sample| Bundle::default().format_of(sample.get(&SAMPLES))).max().unwrap();
        fs::write(folder.path().join("gasworks.ron"), format!("(format: {format}) // Mine.")).unwrap();
        for (number, (sample, line_end)) in samples.iter().zip(["\n", "\r\n", "\n"]).enumerate() {
            let asset = sample.get(&SAMPLES);
            let text = sprinkled(&asset.to_ron(), &choices).replace('\n', line_end);
            fs::write(folder.path().join(format!("A{number}{}", asset.kind().suffix())), text).unwrap();
        }
        let (original, mut document) = (files(folder.path()), Document::open(folder.path()).unwrap());
        for (number, (which, part, how, saves)) in steps.into_iter().enumerate() {
            let items: Vec<_> = document.project().ids().filter_map(|id| document.project().item(id)).collect();
            let Some(item) = items.get(which.index(items.len().max(1))).cloned() else { break };
            let kind = item.asset.kind();
            document.step("Edit", |project| match how {
                4 => project.remove(&item.id()),
                5 => project.put(Item { folder: Folder(vec![format!("f{number}")]), ..item }),
                6 => {
                    project.remove(&item.id());
                    project.put(Item { name: format!("B{number}").as_str().into(), ..item });
                }
                _ => {
                    let text = edited(kind, &item.asset.to_ron(), (part, how));
                    text.into_iter().for_each(|text| project.set(&item.id(), Asset::from_ron(kind, &text).unwrap()));
                }
            });
            prop_assert!(!saves || document.save(Overwrite::Never).is_empty());
        }
        prop_assert!(document.save(Overwrite::Never).is_empty());
        let reopened = Document::open(folder.path()).unwrap();
        prop_assert_eq!(reopened.project(), document.project());
        while document.undo_label().is_some() {
            document.undo();
        }
        prop_assert!(document.save(Overwrite::Never).is_empty());
        prop_assert_eq!(files(folder.path()), original);
    }
}
