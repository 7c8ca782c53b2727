//! However a file spells its values, an edit keeps the rest of it, and a problem is found in its place.

use gasworks_core::authoring::{Asset, Kind, StructNames, Walk};
use gasworks_project::disk::splice::asset_text;
use gasworks_project::spans_in;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;

use crate::cli::Sandbox;
use crate::splice::{SAMPLES, seeded};

/// All that RON's grammar has between two tokens. `N` is for a comment's number.
const GAPS: &[&str] = &[
    "",
    "",
    " ",
    " ",
    "\n  ",
    "\r\n\t",
    "\u{b}\u{c}\u{85}",
    "\u{200e}\u{200f}\u{2028}\u{2029}",
    "/* ~N~ \" */",
    "/*/ ~N~ /* ) */ // **/",
    " // ~N~ \", /* (\n",
    "\n\n/// ~N~\r\n\n",
];

const HEADERS: &[&str] = &[
    "",
    "\u{feff}",
    "#![enable(implicit_some)]",
    "# ! [ enable ( unwrap_newtypes , ) ] /* ] */ #![enable(unwrap_variant_newtypes)]",
    "#![enable(explicit_struct_names)]",
    "#![type = \"a]\"] #![schema = r#\"\"]\"#]\n",
];

/// One token of the standard layout, as some file writes it.
#[derive(Clone, Debug, Default)]
struct Piece {
    standard: String,
    before: String,
    spelt: String,
    after: String,
}

fn pieces(mut standard: &str) -> Vec<Piece> {
    let mut pieces = Vec::new();
    while !standard.is_empty() {
        let mut is_escaped = true;
        let closes = |letter: char| {
            let closes = letter == '"' && !is_escaped;
            is_escaped = letter == '\\' && !is_escaped;
            closes
        };
        let length = if standard.starts_with('"') {
            standard.find(closes).unwrap() + 1
        } else {
            standard.find(|letter| "()[]{},: \n".contains(letter)).unwrap().max(1)
        };
        let token = standard[..length].to_owned();
        pieces.push(Piece { standard: token.clone(), spelt: token, ..Piece::default() });
        standard = standard[length..].trim_start();
    }
    pieces
}

fn joined(pieces: &[Piece]) -> String {
    pieces.iter().flat_map(|piece| [&piece.before[..], &piece.spelt, &piece.after]).collect()
}

/// Other ways to write a token. Some do not read in its place, or say something else there.
fn spellings(token: &str) -> Vec<String> {
    if let Ok(text) = ron::from_str::<String>(token) {
        let bytes: String = text.bytes().map(|byte| format!("\\x{byte:02x}")).collect();
        let continued = format!("\"\\\r\n \t{}", &token[1..]);
        let escaped = format!("\"{}\"", text.escape_unicode());
        vec![format!("r\"{text}\""), format!("r##\"{text}\"##"), format!("\"{bytes}\""), escaped, continued]
    } else if let Ok(number) = token.parse::<f64>() {
        let whole = number as u64;
        let endings = [".", "_", "e0", "E+_0", "_f64", "f32", "u32", "_i32", "u64"];
        let mut all = Vec::from(endings.map(|ending| format!("{token}{ending}")));
        all.extend([token.replacen("0.", ".", 1), format!("+{token}"), format!("00{token}")]);
        all.extend([format!("0x{whole:X}"), format!("0o{whole:o}"), format!("0b{whole:b}_")]);
        all.extend([format!("b'\\x{whole:02x}'"), format!("b'{}'", char::from(whole as u8))]);
        all
    } else {
        let other = match token {
            "(" => "Some(".into(),
            "," => String::new(),
            ")" | "]" | "}" => format!(",{token}"),
            _ => format!("r#{token}"),
        };
        vec![other, String::new()]
    }
}

/// The index of the last piece of the value that starts at `start`.
fn value_end(pieces: &[Piece], start: usize) -> usize {
    let mut depth = 0;
    for (index, piece) in pieces.iter().enumerate().skip(start) {
        depth += i32::from("([{".contains(&piece.standard)) - i32::from(")]}".contains(&piece.standard));
        if depth <= 0 && pieces.get(index + 1).is_none_or(|next| next.standard != "(") {
            return index;
        }
    }
    start
}

#[derive(Clone, Debug)]
struct Habits {
    sample: Index,
    header: Index,
    names_structs: bool,
    gaps: Vec<Index>,
    /// Each says which piece, and how.
    respellings: Vec<(Index, Index)>,
    somes: Vec<Index>,
}

fn habits() -> impl Strategy<Value = Habits> {
    let lists = (vec(any::<Index>(), 11), vec(any::<(Index, Index)>(), 60), vec(any::<Index>(), 20));
    (any::<(Index, Index, bool)>(), lists).prop_map(|((sample, header, names_structs), (gaps, respellings, somes))| {
        Habits { sample, header, names_structs, gaps, respellings, somes }
    })
}

impl Habits {
    fn asset(&self) -> &'static Asset {
        self.sample.get(&SAMPLES)
    }

    fn standard(&self) -> String {
        let names_all = self.names_structs || self.header.get(HEADERS).contains("explicit");
        self.asset().to_ron_with(if names_all { StructNames::All } else { StructNames::Outermost })
    }

    /// The asset, with each of the respellings after which it still reads as itself.
    fn written(&self) -> Vec<Piece> {
        let mut pieces = pieces(&self.standard());
        for (number, piece) in pieces.iter_mut().enumerate() {
            piece.before = self.gaps[number % self.gaps.len()].get(GAPS).replace('N', &number.to_string());
        }
        pieces[0].before.insert_str(0, HEADERS[self.header.index(HEADERS.len())]);
        let reads =
            |pieces: &[Piece]| Asset::from_ron(self.asset().kind(), &joined(pieces)).as_ref() == Ok(self.asset());
        assert!(reads(&pieces), "{}", joined(&pieces));
        for (which, how) in &self.respellings {
            let at = which.index(pieces.len());
            let spelt = how.get(&spellings(&pieces[at].standard)).clone();
            let old = std::mem::replace(&mut pieces[at].spelt, spelt);
            if !reads(&pieces) {
                pieces[at].spelt = old;
            }
        }
        for which in &self.somes {
            let (start, mut tried) = (which.index(pieces.len()), pieces.clone());
            tried[start].before += "Some (";
            tried[value_end(&pieces, start)].after += " , )";
            if reads(&tried) {
                pieces = tried;
            }
        }
        pieces
    }
}

fn comments(text: &str) -> Vec<&str> {
    text.split('~').skip(1).step_by(2).collect()
}

proptest! {
    #![proptest_config(seeded(250))]

    #[test]
    fn an_edit_changes_no_byte_outside_its_own_value(habits in habits(), edits in vec(any::<Index>(), 8)) {
        let (kind, pieces) = (habits.asset().kind(), habits.written());
        let before = joined(&pieces);
        let is_leaf = |at: &usize| pieces[*at].standard.starts_with(|first| matches!(first, '"' | '-' | '0'..='9'));
        let leaves: Vec<usize> = (0..pieces.len()).filter(is_leaf).collect();
        for at in edits.iter().filter_map(|edit| leaves.get(edit.index(leaves.len().max(1))).copied()) {
            let mut by_hand = pieces.clone();
            let text = pieces[at].standard.strip_suffix('"');
            by_hand[at].spelt = text.map_or("7777".into(), |text| format!("{text}é\""));
            let Ok(edited) = Asset::from_ron(kind, &joined(&by_hand)) else { continue };
            let spliced = asset_text(Some(&before), &edited);
            prop_assert_eq!(Asset::from_ron(kind, &spliced), Ok(edited));
            let start = joined(&pieces[..at]) + &pieces[at].before;
            let end = pieces[at].after.clone() + &joined(&pieces[at + 1..]);
            let middle = spliced.strip_prefix(&start).and_then(|rest| rest.strip_suffix(&end));
            prop_assert!(middle.is_some_and(|middle| text.is_some() || middle == "7777"), "{before}\n{spliced}");
        }
    }

    #[test]
    fn no_comment_goes_when_every_field_returns_to_its_default(habits in habits()) {
        let (before, blank) = (joined(&habits.written()), Asset::blank(habits.asset().kind()));
        let spliced = asset_text(Some(&before), &blank);
        prop_assert_eq!(Asset::from_ron(blank.kind(), &spliced), Ok(blank));
        prop_assert_eq!(comments(&spliced), comments(&before), "{}\n{}", before, spliced);
    }

    #[test]
    fn any_other_asset_is_written_in_the_files_own_dialect(habits in habits(), other: Index) {
        let alike: Vec<_> = SAMPLES.iter().filter(|other| other.kind() == habits.asset().kind()).collect();
        let (pieces, other) = (habits.written(), *other.get(&alike));
        let spliced = asset_text(Some(&joined(&pieces)), other);
        prop_assert_eq!(Asset::from_ron(other.kind(), &spliced), Ok(other.clone()), "{}", spliced);
        prop_assert!(spliced.starts_with(&pieces[0].before), "{}\n{spliced}", joined(&pieces));
    }

    #[test]
    fn a_field_is_found_at_the_same_token_in_any_spelling(habits in habits()) {
        let (pieces, references) = (habits.written(), habits.asset().references());
        let plain = pieces.iter().map(|piece| Piece { spelt: piece.standard.clone(), ..Piece::default() });
        let tokens_at = |pieces: &[Piece]| -> Vec<usize> {
            let spans = spans_in(&joined(pieces), references.iter().map(|found| (&found.path, found.span.clone())));
            let ends = pieces.iter().scan(0, |end, piece| {
                *end += piece.before.len() + piece.spelt.len() + piece.after.len();
                Some(*end)
            });
            let ends: Vec<usize> = ends.collect();
            spans.iter().map(|span| ends.partition_point(|end| *end <= span.start)).collect()
        };
        let expected = tokens_at(&plain.collect::<Vec<_>>());
        let is_text = |at: &usize| pieces[*at].standard.starts_with('"');
        for ((expected, found), reference) in expected.iter().zip(tokens_at(&pieces)).zip(&references) {
            // A sweep names an asset by a struct, and all else by a text.
            if !reference.path.to_string().ends_with("asset") {
                prop_assert!(is_text(expected) && *expected == found, "{}\n{}", reference.path, joined(&pieces));
            }
        }
    }
}

#[test]
fn a_rename_among_short_numbers_changes_one_word() {
    let before = include_str!("faults/short-numbers.bundle.ron");
    let sandbox = Sandbox::new().with("short.bundle.ron", before);
    sandbox.run("rename short.bundle.ron effect Chill Frostbite", 0);
    assert_eq!(
        crate::rename::without_record(&sandbox.read("short.bundle.ron")),
        before.replace("\"Chill\"", "\"Frostbite\"")
    );
}

#[test]
fn a_problem_has_its_line_and_column_after_short_numbers_and_escapes() {
    let text =
        "(\n  chance: .5, period: (seconds: +3), duration: Seconds(5.),\n  condition: \"\\u{31} +\\\n    nope\",\n)";
    let report = Sandbox::new().with("p/A.effect.ron", text).json("check p", 1);
    let found = &report["diagnostics"][0];
    assert_eq!((found["line"].as_u64(), found["column"].as_u64()), (Some(4), Some(5)), "{report}");
}

#[test]
fn a_text_that_does_not_load_is_marked_at_its_start() {
    for key in [r#""a\"b""#, r#"r"a""#, r##"r#"a"b"#"##] {
        let first = format!("(data: {{{key}: \"\", ");
        let error = Asset::from_ron(Kind::Effect, &format!("{first}{key}: \"\"}})")).unwrap_err();
        assert_eq!(error.column, first.len() + 1, "{key}: {error}");
    }
}
