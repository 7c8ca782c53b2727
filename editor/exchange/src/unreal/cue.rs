//! A GameplayCueNotify, as a cue.

use gasworks_core::authoring::*;

use super::classes::Class;
use super::linker::Linker;

impl<'s> Linker<'s> {
    /// `None` for one with no tag, which is only a parent of others.
    pub fn cue_of(&mut self, class: &Class<'s>) -> Option<Cue> {
        let values = class.values();
        let tag = self.tag(values.get("GameplayCueTag").tag_name().or(values.get("GameplayCueName").name())?)?;
        let base = self.classes.base(class).map_or("", |base| base.name());
        // Only an actor can last, and only an actor has these fields.
        let is_an_actor =
            ["bAutoDestroyOnRemove", "bAutoAttachToOwner", "ActorLabel"].iter().any(|key| values.get(key).is_present());
        let loops = match base.strip_prefix("GameplayCueNotify_") {
            Some(kind) => matches!(kind, "Actor" | "Looping"),
            None => is_an_actor || base.contains("Loop"),
        };
        let assets = values.fields().iter().filter(|(_, value)| value.text().starts_with('/'));
        let data = assets.filter_map(|(key, value)| Some((Name::from(&**key), value.object()?.0)));
        Some(Cue {
            description: String::new(),
            allow: Vec::new(),
            data: data.filter(|(key, _)| key.flaw().is_none()).collect(),
            tag,
            kind: if loops { CueKind::Looping } else { CueKind::Burst },
        })
    }
}
