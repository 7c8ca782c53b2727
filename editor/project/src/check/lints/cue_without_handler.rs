//! A cue that goes to no `Cue` asset (C3).

use super::*;
use crate::Item;

pub const CHECKS: &[Check] = &[Check::Assets(check_cues), Check::Assets(check_actions)];

static HANDLED: Index = Index::set(|survey, subject, handled| {
    if let Some(cue) = subject.written::<Cue>() {
        handled.insert(survey.tag(&cue.tag).key());
    }
});

fn check_cues(survey: &Survey, subject: &Surveyed) -> Vec<Warning> {
    let Some(effect) = subject.written::<Effect>() else { return Vec::new() };
    let cues = listed(&["cues".into()], &effect.cues);
    cues.iter().filter_map(|(path, cue)| if_lost(survey, subject.id, path, &cue.tag)).collect()
}

fn check_actions(survey: &Survey, subject: &Surveyed) -> Vec<Warning> {
    let warn = |(path, action): &(FieldPath, &Action)| match action {
        Action::PlayCue { tag, .. } => if_lost(survey, subject.id, path, tag),
        _ => None,
    };
    subject.actions.iter().filter_map(warn).collect()
}

fn if_lost(survey: &Survey, id: &AssetId, path: &FieldPath, tag: &Tag) -> Option<Warning> {
    let tag = survey.tag(tag);
    let is_lost = !survey.is_partial && !lineage(&tag).any(|key| survey.has(&HANDLED, key)) && tag.flaw().is_none();
    is_lost.then(|| warning(id, path.join("tag"), format!("no cue has `{tag}` or a tag above it, so nothing plays")))
}

pub fn fix(_: &Fixes, warning: &Diagnostic) -> Option<Fix> {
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
