//! What each tag is used for, and where.

use std::collections::{HashMap, HashSet};
use std::iter::successors;

use gasworks_core::authoring::*;
use rayon::prelude::*;

use crate::Project;
use crate::edit::action_sites::actions;

/// In the order in which they are listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr)]
pub enum TagRole {
    Granted,
    Labels,
    Required,
    Ignored,
    Queried,
    Blocks,
    Cancels,
    Activates,
    Triggers,
    Immune,
    Removes,
    #[strum(serialize = "Ends effect")]
    EndsEffect,
    #[strum(serialize = "Adjusts duration")]
    AdjustsDuration,
    #[strum(serialize = "Taken away")]
    TakenAway,
    #[strum(serialize = "Event sent")]
    EventSent,
    #[strum(serialize = "Event heard")]
    EventHeard,
    Cue,
    Input,
    #[strum(serialize = "Set by caller")]
    SetByCaller,
    Formula,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TagUse {
    pub role: TagRole,
    pub asset: AssetId,
    pub path: FieldPath,
    /// As it is written, before any redirect.
    pub tag: Tag,
}

/// A tag file declares and redirects, and uses nothing.
pub(super) fn uses_in(id: &AssetId, asset: &Asset) -> Vec<TagUse> {
    let references = if id.kind == Kind::Tags { Vec::new() } else { asset.references() };
    let actions = actions(asset);
    let found = references.into_iter().filter_map(|Reference { path, to, span, within: _ }| {
        let Referent::Tag(tag) = to else { return None };
        let action = actions.iter().find(|(site, _)| path.starts_with(site)).map(|(_, action)| *action);
        Some(TagUse { role: role(asset, &path, action, span.is_some()), asset: id.clone(), path, tag })
    });
    found.collect()
}

fn role(asset: &Asset, path: &FieldPath, action: Option<&Action>, is_in_text: bool) -> TagRole {
    let field = |segment: &Segment| if let Segment::Field(name) = segment { Some(*name) } else { None };
    let fields: Vec<&str> = path.0.iter().filter_map(field).collect();
    match (&fields[..], action) {
        ([.., last], _) if is_in_text && *last != "query" => TagRole::Formula,
        ([.., "set_by_caller"], _) => TagRole::SetByCaller,
        ([.., "input"], _) => TagRole::Input,
        ([.., "ignore"], _) if !matches!(fields[0], "immunity" | "removes") && action.is_none() => TagRole::Ignored,
        (_, Some(Action::AddTag { .. })) => TagRole::Granted,
        (_, Some(Action::RemoveTag { .. })) | (["removed_tags"], _) => TagRole::TakenAway,
        (_, Some(Action::SendEvent { .. })) | ([.., "notifies", "tag"], _) => TagRole::EventSent,
        (_, Some(Action::PlayCue { .. })) | (["cues", "tag"] | ["tag"], _) => TagRole::Cue,
        (_, Some(Action::Activate { .. })) => TagRole::Activates,
        (_, Some(Action::Cancel { .. })) | (["cancel_tags"], _) => TagRole::Cancels,
        (_, Some(Action::RemoveEffects { .. })) | (["removes", ..], _) => TagRole::Removes,
        (_, Some(Action::AdjustDuration { .. })) => TagRole::AdjustsDuration,
        (["immunity", ..], _) => TagRole::Immune,
        (["removal", ..], _) => TagRole::EndsEffect,
        (["block_tags" | "blocked_ability_tags"], _) => TagRole::Blocks,
        (["triggers"], _) => TagRole::Triggers,
        (["on_event" | "nodes" | "duration", "tag"] | ["period", "on"], _) => TagRole::EventHeard,
        ([.., "require" | "any"], _) => TagRole::Required,
        ([.., "query"], _) => TagRole::Queried,
        (["asset_tags"], _) => TagRole::Labels,
        (["tags"], _) if asset.kind() == Kind::Ability => TagRole::Labels,
        // What is left are the tags of effects that are on, running abilities, montage windows and actors.
        _ => TagRole::Granted,
    }
}

/// The tag, its parent, and so on.
pub fn lineage(tag: &Tag) -> impl Iterator<Item = Tag> + use<> {
    successors(Some(tag.clone()), Tag::parent).take(MAX_CHAIN)
}

/// Every use in a project, under the tag that it means once redirects are followed (G5).
pub struct TagUses {
    by_tag: HashMap<String, (Tag, Vec<TagUse>)>,
    /// Of each tag with all that is under it.
    totals: HashMap<String, usize>,
}

impl TagUses {
    pub fn of(project: &Project) -> Self {
        let (redirects, assets) = (Redirects::of(&project.bundle), Vec::from_iter(&project.bundle.assets));
        let all: Vec<TagUse> = assets.par_iter().flat_map_iter(|(id, asset)| uses_in(id, asset)).collect();
        let mut by_tag: HashMap<String, (Tag, Vec<TagUse>)> = HashMap::new();
        for found in all {
            let meant = redirects.resolve(&found.tag).unwrap_or_else(|| found.tag.clone());
            by_tag.entry(meant.key().to_owned()).or_insert_with(|| (meant, Vec::new())).1.push(found);
        }
        by_tag.retain(|_, (tag, _)| tag.flaw().is_none());
        let mut totals = HashMap::new();
        for (tag, uses) in by_tag.values_mut() {
            uses.sort_by_key(|found| found.role);
            lineage(tag).for_each(|above| *totals.entry(above.key().to_owned()).or_default() += uses.len());
        }
        Self { by_tag, totals }
    }

    /// Whether two versions of a project have the same uses, found without walking what did not change.
    pub fn are_alike(one: &Project, other: &Project) -> bool {
        let told = |project: &Project, id| {
            let (id, asset) = project.bundle.assets.get_key_value(id)?;
            Some((id.name.clone(), uses_in(id, asset), Tags::of(asset).map(|file| file.redirects.clone())))
        };
        one.changed_since(other).iter().all(|id| told(one, id) == told(other, id))
    }

    /// Of this very tag, by role.
    pub fn of_tag(&self, tag: &Tag) -> &[TagUse] {
        self.by_tag.get(tag.key()).map_or(&[], |(_, uses)| uses)
    }

    pub fn count_under(&self, tag: &Tag) -> usize {
        self.totals.get(tag.key()).copied().unwrap_or(0)
    }

    pub fn under(&self, tags: &[Tag]) -> impl Iterator<Item = &TagUse> {
        let used = self.by_tag.values().filter(|(used, _)| tags.iter().any(|tag| used.is_under(tag)));
        used.flat_map(|(_, uses)| uses)
    }

    /// The tags that are used, and that no file declares or has anything under. In order.
    pub fn undeclared(&self, project: &Project) -> Vec<Tag> {
        let mut declared = HashSet::new();
        for (tag, ..) in project.declared_tags() {
            declared.extend(successors(Some(tag.key()), |key| Some(key.rsplit_once('.')?.0)).take(MAX_CHAIN));
        }
        let used = self.by_tag.values().map(|(tag, _)| tag);
        let mut tags: Vec<Tag> = used.filter(|tag| !declared.contains(tag.key())).cloned().collect();
        tags.sort_by(|one, other| one.key().cmp(other.key()));
        tags
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each tag is named for the role that it has.
    #[test]
    fn a_use_has_the_role_of_its_field() {
        let bundle = r#"Bundle(format: 1,
            attribute_sets: {"S": (attributes: {"A": (after_execute: [SendEvent(tag: "EventSent"), AddTag(tag: "Granted")])})},
            calculations: {"C": (actions: [PlayCue(tag: "Cue", when: "effect_tag(Formula)")])},
            effects: {"E": (
                duration: Events(tag: "EventHeard", count: "caller(Formula)"), period: (on: "EventHeard"),
                    asset_tags: ["Labels"], granted_tags: ["Granted"], removed_tags: ["TakenAway"], blocked_ability_tags: ["Blocks"],
                application: (require: ["Required"], any: ["Required"], ignore: ["Ignored"], query: "!Queried"),
                removal: (require: ["EndsEffect"]), immunity: [(asset_tags: (ignore: ["Immune"]))],
                removes: [(owning_tags: (query: "Removes"))], cues: [(tag: "Cue")], ui: (text: "{caller(Formula)}"),
                on_event: [(tag: "EventHeard", actions: [RemoveTag(tag: "TakenAway")])],
                on_expiry: (always: [RemoveEffects(matching: (asset_tags: (any: ["Removes"])))]),
                stacking: (overflow: (actions: [AdjustDuration(matching: (asset_tags: (any: ["AdjustsDuration"])), seconds: 1)])),
                on_application: [ApplyEffect(effect: "E", set_by_caller: {"SetByCaller": "caller(Formula)"})],
            )},
            abilities: {"A": (
                tags: ["Labels"], cancel_tags: ["Cancels"], block_tags: ["Blocks"], owned_tags: ["Granted"],
                triggers: [Event("Triggers")], on_end: [Cancel(tags: ["Cancels"])],
                nodes: {
                    "do": Do(actions: [Activate(tag: "Activates")]), "wait": WaitEvent(tag: "EventHeard"),
                    "swing": Montage(seconds: 1, notifies: [(at: 0, tag: "EventSent")], windows: [(from: 0, until: 1, tag: "Granted")]),
                },
            )},
            cues: {"C": (tag: "Cue")},
            actors: {"A": (tags: ["Granted"], abilities: [(ability: "A", input: "Input")])},
            scenarios: {"S": (actors: {"a": (tags: ["Granted"])}, script: [(do: [Press(input: "Input"), SendEvent(tag: "EventSent")])])},
        )"#;
        let bundle = Bundle::from_ron(bundle).unwrap();
        let uses: Vec<TagUse> = bundle.assets.iter().flat_map(|(id, asset)| uses_in(id, asset)).collect();
        assert_eq!(uses.len(), 42);
        for found in uses {
            assert_eq!(format!("{:?}", found.role), found.tag.as_str(), "{}", found.path);
        }
    }
}
