//! Unreal's tag `.ini` files, both ways.

use gasworks_core::authoring::*;

use super::panel_text::{self, quoted};
use crate::exchange::tag_collector::TagCollector;
use crate::exchange::{Notes, tag_list};

/// `None` if it has no line about tags.
pub fn read(text: &str, notes: &mut Notes) -> Option<Tags> {
    let (mut tags, mut is_about_tags) = (TagCollector::default(), false);
    for (line, number) in text.replace("\r\n", "\n").split(['\n', '\r']).zip(1..) {
        let Some((key, value)) = line.split_once('=') else { continue };
        let place = format!("line {number}");
        let key = key.trim().trim_start_matches(['+', '.']).to_ascii_lowercase();
        if key == "gameplaytagtablelist" {
            notes.left_out(format!("{place}: the data table {}; export it as CSV, and import that", value.trim()));
        }
        if !["gameplaytaglist", "restrictedgameplaytaglist", "gameplaytagredirects"].contains(&&*key) {
            continue;
        }
        is_about_tags = true;
        match panel_text::parse(value) {
            Err(flaw) => notes.left_out(format!("{place}: after the first `=`, {flaw}")),
            Ok(entry) if key.ends_with("redirects") => {
                tags.redirect(entry.get("OldTagName").text(), entry.get("NewTagName").text(), &place, notes)
            }
            Ok(entry) => tags.declare(entry.get("Tag").text(), entry.get("DevComment").text(), &place, notes),
        }
    }
    is_about_tags.then(|| tags.finish(notes))
}

pub fn write(bundle: &Bundle) -> String {
    let redirects = bundle.all::<Tags>().flat_map(|(_, file)| file.redirects.iter()).map(|(old, new)| {
        format!("+GameplayTagRedirects=(OldTagName={},NewTagName={})\n", quoted(old.as_str()), quoted(new.as_str()))
    });
    let tags = tag_list::tags(bundle).into_iter().filter(|listed| !listed.is_implied).map(|listed| {
        format!("+GameplayTagList=(Tag={},DevComment={})\n", quoted(listed.tag.as_str()), quoted(&listed.comment))
    });
    let head = "[/Script/GameplayTags.GameplayTagsSettings]\nImportTagsFromConfig=True\n".to_owned();
    std::iter::once(head).chain(redirects).chain(tags).collect()
}
