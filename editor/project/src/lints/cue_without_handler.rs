//! A cue that goes to no `Cue` asset (C3).

use super::*;
use crate::Item;

pub fn check(survey: &Survey) -> Vec<Warning> {
    if survey.is_partial() {
        return Vec::new();
    }
    let handled: HashSet<String> = survey.all::<Cue>().map(|(_, cue)| survey.tag(&cue.tag).key().into()).collect();
    let of_effects = survey.all::<Effect>().flat_map(|(id, effect)| {
        listed(&["cues".into()], &effect.cues).into_iter().map(move |(path, cue)| (id, path, &cue.tag))
    });
    let played = survey.actions.iter().filter_map(|(id, path, action)| match action {
        Action::PlayCue { tag, .. } => Some((*id, path.clone(), tag)),
        _ => None,
    });
    let warn = |(id, path, tag): (&AssetId, FieldPath, &Tag)| {
        let tag = survey.tag(tag);
        let is_lost = !lineage(&tag).any(|key| handled.contains(key)) && tag.flaw().is_none();
        is_lost
            .then(|| warning(id, path.join("tag"), format!("no cue has `{tag}` or a tag above it, so nothing plays")))
    };
    of_effects.chain(played).filter_map(warn).collect()
}

pub fn fix(_: &Project, warning: &Diagnostic) -> Option<Fix> {
    let warning = warning.clone();
    Some(Fix::new("Create the cue", move |project| {
        let Some(tag) = fix::tag_at(project, &warning) else { return };
        let effect = project.bundle.assets.get(&warning.asset).and_then(Effect::of);
        let lasts = effect_field(&warning.path) == Some(EffectField::Cues)
            && effect.is_some_and(|effect| project.bundle.whole_effect(effect).duration != Duration::Instant);
        let stem = if Name::from(tag.leaf()).asset_flaw().is_none() { tag.leaf() } else { "Cue" };
        let name = project.free_name(Kind::Cue, stem);
        let beside = project.ids().find(|id| id.kind == Kind::Cue).unwrap_or(&warning.asset);
        let cue = Cue { tag, kind: if lasts { CueKind::Looping } else { CueKind::Burst }, ..Cue::default() };
        project.put_with_tags(Item::new(name, project.folder(beside).clone(), cue));
    }))
}
