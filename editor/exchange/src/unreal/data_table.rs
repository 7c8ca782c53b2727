//! Reads the two kinds of data table that belong to the ability system: tags, and `AttributeMetaData`.

use std::io;

use super::bytes::{Bytes, Read, Unreadable};
use super::package::Export;
use super::uasset::{OpenAsset, Uasset};
use crate::Notes;
use crate::tag_collector::TagCollector;

const TAG_ROWS: [&str; 2] = ["GameplayTagTableRow", "RestrictedGameplayTagTableRow"];
const ATTRIBUTE_ROW: &str = "AttributeMetaData";

pub(super) fn read(asset: &OpenAsset<impl io::Read + io::Seek>, table: &Export, notes: &mut Notes) -> Read<Uasset> {
    let package = &asset.package;
    if !TAG_ROWS.iter().chain([&ATTRIBUTE_ROW]).any(|row| package.mentions(row)) {
        return Ok(Uasset::Other);
    }
    let data = asset.data(table)?;
    let bytes = &mut Bytes(&data);
    let row_struct = package.whole_object(bytes)?.get("RowStruct").object().unwrap_or_default();
    let mut rows = Vec::new();
    for _ in 0..bytes.count()? {
        rows.push((package.name(bytes)?, package.properties(bytes, 0)?));
    }
    if TAG_ROWS.contains(&row_struct.name()) {
        let mut tags = TagCollector::default();
        for (name, row) in &rows {
            let tag = row.get("Tag").name().unwrap_or_default();
            tags.declare(tag, row.get("DevComment").text(), &format!("row `{name}`"), notes);
        }
        return Ok(Uasset::Tags(tags.finish(notes)));
    }
    if row_struct.name() != ATTRIBUTE_ROW || rows.is_empty() {
        return Ok(Uasset::Other);
    }
    let mut bases = Vec::new();
    for (name, row) in rows {
        let base = row.given("BaseValue").map_or(Some(0.0), |base| base.number());
        bases.push((name.to_string(), base.ok_or(Unreadable::Damaged("a base value is no number"))?));
    }
    Ok(Uasset::AttributeMetaData(bases))
}
