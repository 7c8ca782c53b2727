//! What the words of a header say of the cells under it. Each list is of words as [`plain`] gives them.

use super::{Marks, Row, is_number};

const LEVEL: &str = "level lvl lv rank tier time x stufe niveau nivel nível livello уровень 레벨 レベル 等级 等級";
const NAME: &str = "name displayname nom nombre nome naam nazwa имя название 이름 名前 名称 名字 名稱";
const ACTOR: &str = "actor unit enemy enemies monster character creature hero heroes npc mob boss champion";
const STAT: &str = "stat attribute constant setting parameter variable property";
const ID: &str = "id uid uuid guid # no nr num index idx № 번호 番号 编号";
/// These may also be over values, so they count only in the first column. Unreal writes `---`.
const ROW: &str = "--- row rowname key code number";
const CURVE: &str = "curve info";
const VALUE: &str = "value val amount default wert valeur valor valore значение 값 値 值";

/// A header in one spelling, whatever its case and spaces.
pub fn plain(header: &str) -> String {
    header.replace([' ', '_', '.', ':'], "").to_lowercase()
}

/// Whether `text` is in the list, in the singular or with an `s`.
pub fn is_among(text: &str, list: &str) -> bool {
    let text = plain(text);
    list.split(' ').any(|word| word == text || text.strip_suffix('s') == Some(word))
}

pub fn is_over_levels(header: &str) -> bool {
    is_among(header, LEVEL)
}

/// `Name`, or such as `Unit name`.
pub fn is_over_names(header: &str) -> bool {
    is_among(header, NAME) || plain(header).strip_suffix("name").is_some_and(|thing| is_among(thing, ACTOR))
}

pub fn is_over_actors(header: &str) -> bool {
    is_among(plain(header).trim_end_matches("name"), ACTOR)
}

pub fn is_over_stats(header: &str) -> bool {
    is_among(plain(header).trim_end_matches("name"), STAT)
}

pub fn is_over_values(header: &str) -> bool {
    is_among(header, VALUE)
}

/// `ID`, or such as `Unit ID`, `unit_id` and `UnitId`, but not `Acid` or `ACID`.
pub fn is_over_ids(header: &str) -> bool {
    let last_word = header.rsplit([' ', '_', '-']).next().unwrap_or_default();
    let before_id = header.strip_suffix("ID").or(header.strip_suffix("Id"));
    is_among(header, ID)
        || is_among(last_word, "id uid uuid guid")
        || before_id.is_some_and(|rest| rest.ends_with(char::is_lowercase))
}

pub fn is_over_keys(header: &str) -> bool {
    is_among(header, ROW) || is_over_ids(header)
}

/// Whether this is what stands before the levels in a header, and not the name of a curve.
pub fn is_corner(text: &str) -> bool {
    let is_label = |part: &str| {
        let kinds = [is_over_levels, is_over_names, is_over_actors, is_over_stats, is_over_keys];
        kinds.iter().any(|is_kind| is_kind(part)) || is_among(plain(part).trim_end_matches("name"), CURVE)
    };
    text.is_empty() || text.split(['/', '\\']).all(is_label)
}

/// The `5` of `Level 5`.
pub fn level_text(text: &str) -> &str {
    let after = |word: &str| text.split_at_checked(word.len()).filter(|(start, _)| start.eq_ignore_ascii_case(word));
    let rests = ["level", "lvl", "lv", "l"].into_iter().filter_map(after);
    rests.map(|(_, rest)| rest.trim_start_matches(['.', ' ', '_'])).find(|rest| is_number(rest)).unwrap_or(text)
}

pub fn is_level(text: &str) -> bool {
    is_number(level_text(text))
}

/// Whether the cells after a first one that could name a curve are levels all the same: they say so, or they count
/// from 0 or 1 in ones and then in fives.
pub fn counts_levels(row: &Row, names: usize) -> bool {
    let cells = || row.filled().filter(|(column, _)| *column != names).map(|(_, text)| text);
    if cells().any(|text| level_text(text) != text) {
        return true;
    }
    let levels: Vec<f64> = cells().map_while(|text| Marks::default().read(text).ok()).collect();
    let follows =
        |before: &f64, level: &f64| *level == before + 1.0 || *before > 0.0 && level > before && level % 5.0 == 0.0;
    levels.len() > 1 && [0.0, 1.0].contains(&levels[0]) && levels.is_sorted_by(follows)
}
