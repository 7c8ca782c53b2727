//! What the things of a run as it was played are called now.

use gasworks_core::authoring::*;
use rustc_hash::FxHashMap;

use crate::report::Recording;

/// By the keys of the old names.
type NewNames<'a> = FxHashMap<&'a str, &'a Name>;

/// The default renames nothing.
#[derive(Default)]
pub struct Renames<'a> {
    attributes: NewNames<'a>,
    abilities: NewNames<'a>,
    actors: NewNames<'a>,
    /// The game's own actors, which may have its names or their assets'.
    members: NewNames<'a>,
}

fn renamed(names: &NewNames, name: &Name) -> Name {
    names.get(name.key()).copied().unwrap_or(name).clone()
}

fn of_game(recording: &Recording) -> impl DoubleEndedIterator<Item = (&Name, &Name)> {
    recording.trace.roster.members().iter().filter_map(|member| match &member.origin {
        MemberOrigin::Game { asset } => Some((&member.name, asset)),
        _ => None,
    })
}

impl<'a> Renames<'a> {
    pub fn between(played: &'a Recording, replay: &'a Recording) -> Self {
        let of = |kind| replay.bundle.former_names(kind).into_iter().map(|(old, now)| (old.key(), now)).collect();
        let (actors, mut members): (NewNames, NewNames) = (of(RenameKind::Asset(Kind::Actor)), NewNames::default());
        // In both runs, the game spawns those of one asset in the same order.
        let mut unpaired: FxHashMap<&str, Vec<&Name>> = FxHashMap::default();
        for (name, asset) in of_game(replay).rev() {
            unpaired.entry(asset.key()).or_default().push(name);
        }
        for (name, asset) in of_game(played) {
            let now = unpaired.get_mut(renamed(&actors, asset).key()).and_then(Vec::pop);
            members.insert(name.key(), now.unwrap_or(name));
        }
        Self { attributes: of(RenameKind::Attribute), abilities: of(RenameKind::Asset(Kind::Ability)), actors, members }
    }

    pub fn attribute(&self, name: &Name) -> Name {
        renamed(&self.attributes, name)
    }

    pub fn ability(&self, name: &Name) -> Name {
        renamed(&self.abilities, name)
    }

    /// Of an actor or a crowd. Crowds and summons are called after their assets: `Moth`, `Moth (Hunter)` or `Moth#3`.
    pub fn actor(&self, name: &Name) -> Name {
        if let Some(&now) = self.members.get(name.key()).or(self.actors.get(name.key())) {
            return now.clone();
        }
        let (text, asset) = (name.as_str(), |asset: &str| renamed(&self.actors, &asset.into()));
        if let Some((stem, side)) = text.strip_suffix(')').and_then(|text| text.rsplit_once(" (")) {
            // A side is a team or an actor.
            return format!("{} ({})", asset(stem), renamed(&self.members, &side.into())).as_str().into();
        }
        match text.rsplit_once('#') {
            Some((stem, number)) => format!("{}#{number}", asset(stem)).as_str().into(),
            None => name.clone(),
        }
    }
}
