//! Merges an asset or the settings, where both the editor and the disk have changed them.

use std::sync::Arc;

use gasworks_core::authoring::{self, Asset, Name, Rename};
use similar::TextMerge;

use crate::disk::splice;
use crate::disk::three_way::{Choices, Side, merge};
use crate::refactor::rename::record;
use crate::{Folder, Item, Settings};

/// `versions` are the base, mine and theirs. `None` if the two do not go together.
pub fn merge_settings(versions: [&Settings; 3], choices: &mut Choices) -> Option<Settings> {
    let write = |settings: &Settings| authoring::Project::from(settings.clone()).to_ron();
    let others = versions.map(|settings| Settings { renamed: Vec::new(), ..settings.clone() });
    let read = |text: &str| Some(Settings::from(authoring::Project::from_ron(text).ok()?));
    let merged = merge(others.each_ref(), write, read, choices)?;
    Some(Settings { renamed: merge_renamed(versions.map(|settings| &settings.renamed[..]), choices), ..merged })
}

/// An entry is known by its old name, wherever it stands, so only two new names for one thing are a clash.
fn merge_renamed(versions @ [base, mine, theirs]: [&[Rename]; 3], choices: &mut Choices) -> Vec<Rename> {
    if let Some(side) = Side::that_changed(versions) {
        return side.of(mine, theirs).to_vec();
    }
    let (mut merged, mut seen) = (theirs.to_vec(), std::collections::HashSet::new());
    for Rename { kind, from, .. } in mine.iter().chain(base) {
        if !seen.insert((*kind, from.key())) {
            continue;
        }
        let targets @ [_, my_target, their_target] = versions.map(|list| record::target(list, *kind, from));
        let side = Side::that_changed(targets.map(|to| to.map(Name::key))).unwrap_or_else(|| {
            let shown = [my_target, their_target].map(|to| to.map_or("removed".to_owned(), Name::to_string));
            choices.ask(format!("Renamed › {from}"), shown)
        });
        match side.of(my_target, their_target) {
            chosen if chosen == their_target => {}
            Some(to) => record::insert(&mut merged, Rename { kind: *kind, from: from.clone(), to: to.clone() }),
            None => merged.retain(|entry| entry.kind != *kind || !entry.from.matches(from)),
        }
    }
    merged
}

/// The same for an asset, with its folder and its comments.
pub fn merge_items(versions: [&Item; 3], choices: &mut Choices) -> Option<Item> {
    let [base, mine, theirs] = versions;
    let kind = base.asset.kind();
    let merge_assets = |choices: &mut Choices| {
        merge(versions.map(|item| &item.asset), Asset::to_ron, |text| Asset::from_ron(kind, text).ok(), choices)
    };
    let asset = merge_assets(choices)?;
    let moved = Side::that_changed(versions.map(|item| &item.folder)).unwrap_or_else(|| {
        let shown = |folder: &Folder| if folder.0.is_empty() { "the top".to_owned() } else { folder.to_string() };
        choices.ask("Folder".into(), [shown(&mine.folder), shown(&theirs.folder)])
    });
    let source = match [mine, theirs].map(|item| has_other_comments(item, base)) {
        [false, _] => theirs.source.clone(),
        [true, false] => mine.source.clone(),
        // With a fixed choice of values, so that whether this is asked does not depend on the other answers.
        [true, true] => match merge_comments(versions, &merge_assets(&mut Choices::all(Side::Mine))?) {
            Some(text) => Some(text),
            None => {
                let shown = [new_comments(mine, theirs), new_comments(theirs, mine)];
                choices.ask("Comments".into(), shown).of(mine, theirs).source.clone()
            }
        },
    };
    let name = if mine.name == base.name { &theirs.name } else { &mine.name };
    Some(Item { name: name.clone(), folder: moved.of(mine, theirs).folder.clone(), asset, source })
}

/// Other than by taking away what they stood beside.
fn has_other_comments(item: &Item, base: &Item) -> bool {
    item.source != base.source && comments(&text_with(item, &item.asset)) != comments(&text_with(base, &item.asset))
}

/// With one value in all three texts, only comments and spacing are left to merge line by line.
fn merge_comments(versions: [&Item; 3], asset: &Asset) -> Option<Arc<str>> {
    let [base, mine, theirs] = versions.map(|item| text_with(item, asset));
    if comments(&mine) == comments(&theirs) {
        return versions[2].source.clone();
    }
    let merged = TextMerge::from_lines(base.as_str(), mine.as_str(), theirs.as_str());
    let text = merged.to_string();
    (!merged.is_conflicted() && Asset::from_ron(asset.kind(), &text).as_ref() == Ok(asset)).then(|| text.into())
}

fn new_comments(item: &Item, other: &Item) -> String {
    let (own, other) = (text_with(item, &item.asset), text_with(other, &other.asset));
    let (mut new, others) = (comments(&own), comments(&other));
    new.retain(|comment| !others.contains(comment));
    if new.is_empty() { "no others".to_owned() } else { new.join(" ").replace('\n', " ") }
}

fn text_with(item: &Item, asset: &Asset) -> String {
    splice::asset_text(item.source.as_deref(), asset).replace("\r\n", "\n")
}

fn comments(text: &str) -> Vec<&str> {
    crate::disk::syntax::comments(text).map(str::trim_end).collect()
}
