//! All that has to do with one name, pair by pair.

use std::collections::{BTreeMap, HashSet};

use gasworks_core::authoring::*;

use super::requirements::is_requirement;
use super::{Origin, Relation, Relationships, Verb};
use crate::Project;
use crate::refactor::ownership::Ownership;
use crate::refactor::tag_uses::{lineage, uses_in};
use crate::refactor::usages::{Usage, dependencies, references, usages, usages_in_settings};
use crate::words::{capitalised, counted};

/// The relations with one verb, on one side of the centre.
pub struct Group {
    pub verb: Verb,
    /// The centre is their object.
    pub is_incoming: bool,
    pub rows: std::ops::Range<usize>,
    /// Their other ends, each once. `None` is the project's settings.
    pub names: Vec<Option<Referent>>,
}

impl Group {
    /// "Blocked by", "Blocks".
    pub fn title(&self) -> String {
        capitalised(if self.is_incoming { self.verb.passive() } else { self.verb.active(true) })
    }
}

pub struct Neighbourhood {
    /// Group by group.
    pub relations: Vec<Relation>,
    pub groups: Vec<Group>,
    /// "tag, 3 uses in 2 assets".
    pub summary: String,
}

impl Neighbourhood {
    /// The end of a relation that is not the centre.
    pub fn far_end(&self, row: usize) -> Option<&Referent> {
        let (relation, group) = (self.relations.get(row)?, self.groups.iter().find(|it| it.rows.contains(&row))?);
        if group.is_incoming { relation.subject.as_ref() } else { relation.objects.first() }
    }
}

/// The relations found so far, and how many of them are uses of the centre.
#[derive(Default)]
struct Found {
    incoming: Vec<Relation>,
    outgoing: Vec<Relation>,
    users: Vec<AssetId>,
}

impl Found {
    fn count(&mut self, usage: &Usage) {
        if !usage.is_declaration() {
            self.users.push(usage.asset.clone());
        }
    }

    fn summary(&self, centre: &Referent, is_in_settings: bool) -> String {
        let assets = HashSet::<&AssetId>::from_iter(&self.users).len();
        match self.users.len() {
            0 if is_in_settings => format!("{}, used in the project's settings", centre.noun()),
            0 => format!("{}, not used", centre.noun()),
            uses => format!("{}, {} in {}", centre.noun(), counted(uses, "use"), counted(assets, "asset")),
        }
    }

    fn grouped(self, summary: String) -> Neighbourhood {
        let mut sorted: BTreeMap<(bool, Verb), Vec<Relation>> = BTreeMap::new();
        for (is_outgoing, relations) in [(false, self.incoming), (true, self.outgoing)] {
            for relation in relations {
                sorted.entry((is_outgoing, relation.verb)).or_default().push(relation);
            }
        }
        let (mut all, mut groups) = (Vec::new(), Vec::new());
        for ((is_outgoing, verb), relations) in sorted {
            let (mut names, mut seen) = (Vec::new(), HashSet::new());
            for relation in &relations {
                let end = if is_outgoing { relation.objects.first() } else { relation.subject.as_ref() };
                if seen.insert(end.map(|end| (end.noun(), end.name().key()))) {
                    names.push(end.cloned());
                }
            }
            groups.push(Group { verb, is_incoming: !is_outgoing, rows: all.len()..all.len() + relations.len(), names });
            all.extend(relations);
        }
        Neighbourhood { relations: all, groups, summary }
    }
}

impl Relationships {
    pub fn around(&self, project: &Project, ownership: &Ownership, centre: &Referent) -> Neighbourhood {
        let mut found = Found::default();
        if let Referent::Tag(tag) = centre {
            self.uses_of_tag(project, tag, &mut found);
        } else {
            uses_of_name(project, ownership, centre, &mut found);
        }
        if let Referent::Asset(id) = centre {
            self.interactions(id, &mut found);
            found.outgoing.extend(self.used_by(project, ownership, id));
        }
        let settings = usages_in_settings(project, centre);
        let summary = found.summary(centre, !settings.is_empty());
        for path in settings {
            let relation = Relation::new(centre.clone(), Verb::Uses, centre.clone());
            found.incoming.push(Relation { subject: None, origin: Some(Origin::Setting(path)), ..relation });
        }
        found.grouped(summary)
    }

    fn meant(&self, tag: &Tag) -> Tag {
        self.redirects.resolve(tag).unwrap_or_else(|| tag.clone())
    }

    /// With the uses of those under it, and what is said of those above it and so holds for it too.
    fn uses_of_tag(&self, project: &Project, tag: &Tag, found: &mut Found) {
        let (centre, root) = (Referent::Tag(tag.clone()), lineage(tag).last().unwrap_or_else(|| tag.clone()));
        let mut children = BTreeMap::new();
        for usages in usages(project, &Referent::Tag(root)).chunk_by(|one, other| one.asset == other.asset) {
            let mut roles = None;
            for usage @ Usage { asset, path, name } in usages {
                let Referent::Tag(written) = name else { continue };
                let meant = self.meant(written);
                let is_use = written.is_under(tag) || meant.is_under(tag);
                if is_use {
                    found.count(usage);
                    let child = lineage(&meant).find(|it| it.parent().is_some_and(|parent| parent.matches(tag)));
                    children.extend(child.map(|child| (child.key().to_owned(), child)));
                }
                if !(is_use || tag.is_under(&meant)) || is_requirement(asset, path) {
                    continue;
                }
                let roles = roles.get_or_insert_with(|| uses_in(asset, &project.bundle.assets[asset]));
                let verb = match roles.iter().find(|found| found.path == *path && found.tag == *written) {
                    Some(found) => found.role.into(),
                    None if usage.is_declaration() => Verb::Declares,
                    None => Verb::Redirects,
                };
                if is_use {
                    found.incoming.push(Relation::written(asset, path, verb, name.clone()));
                } else if verb.reaches_descendants() {
                    let relation = Relation::written(asset, path, verb, centre.clone());
                    found.incoming.push(Relation { through: vec![meant], ..relation });
                }
            }
        }
        for gate in &self.gates {
            if gate.is_met_by(tag) {
                found.outgoing.push(gate.with_tag(tag));
            } else if gate.tag.is_under(tag) || gate.written.is_under(tag) {
                found.outgoing.push(gate.with_tag(&gate.tag));
            }
        }
        found.incoming.extend(tag.parent().map(|it| Relation::new(Referent::Tag(it), Verb::Contains, centre.clone())));
        let contained = |child| Relation::new(centre.clone(), Verb::Contains, Referent::Tag(child));
        found.outgoing.extend(children.into_values().map(contained));
    }

    /// What an asset does to itself is listed once, as done to it.
    fn interactions(&self, id: &AssetId, found: &mut Found) {
        for rules in [&self.on_abilities, &self.on_effects] {
            let place = rules.targets.iter().position(|target| target.id == *id);
            for rule in &rules.rules {
                found.incoming.extend(place.and_then(|place| rules.relation(rule, place)));
                if rule.agent == *id {
                    let others = rule.hits().filter(|(target, _)| Some(*target) != place);
                    found.outgoing.extend(others.filter_map(|(target, _)| rules.relation(rule, target)));
                }
            }
        }
        let own: Vec<_> = self.gates.iter().filter(|gate| gate.ability == *id).collect();
        found.incoming.extend(own.iter().map(|gate| gate.with_tag(&gate.tag)));
        for gate in own {
            found.incoming.extend(self.givers.iter().filter_map(|giver| gate.with_giver(giver)));
        }
        if let Some(giver) = self.givers.iter().find(|giver| giver.id == *id) {
            let others = self.gates.iter().filter(|gate| gate.ability != *id);
            found.outgoing.extend(others.filter_map(|gate| gate.with_giver(giver)));
        }
    }

    /// Every name that an asset writes, but for its activation requirements, which act on it.
    fn used_by(&self, project: &Project, ownership: &Ownership, id: &AssetId) -> Vec<Relation> {
        let Some(asset) = project.bundle.assets.get(id) else { return Vec::new() };
        let (roles, mut relations) = (uses_in(id, asset), Vec::new());
        for (path, name) in references(asset) {
            let usage = Usage { asset: id.clone(), path, name };
            let is_this = |tag: &Tag| usage.name.matches(&Referent::Tag(tag.clone()));
            let verb = match roles.iter().find(|found| found.path == usage.path && is_this(&found.tag)) {
                _ if is_requirement(id, &usage.path) => continue,
                Some(found) => found.role.into(),
                None if id.kind == Kind::Tags && !usage.is_declaration() => Verb::Redirects,
                None => plain_verb(ownership, &usage),
            };
            let object = if let Referent::Tag(tag) = &usage.name
                && id.kind != Kind::Tags
            {
                Referent::Tag(self.meant(tag))
            } else {
                usage.name
            };
            relations.push(Relation::written(id, &usage.path, verb, object));
        }
        // A formula that has a name twice is one place.
        relations.dedup();
        for (cue, paths) in dependencies(project, id).into_iter().filter(|(used, _)| used.kind == Kind::Cue) {
            relations
                .extend(paths.iter().map(|it| Relation::written(id, it, Verb::Plays, Referent::Asset(cue.clone()))));
        }
        for own in ownership.effects(id).iter().map(|own| Referent::Asset(own.id.clone())) {
            if !relations.iter().any(|relation| relation.objects[0] == own) {
                relations.push(Relation::new(Referent::Asset(id.clone()), Verb::Owns, own));
            }
        }
        relations
    }
}

fn plain_verb(ownership: &Ownership, usage: &Usage) -> Verb {
    match &usage.name {
        _ if usage.is_declaration() => Verb::Declares,
        Referent::Asset(effect) if ownership.owner(effect) == Some(&usage.asset) => Verb::Owns,
        _ => Verb::Uses,
    }
}

fn uses_of_name(project: &Project, ownership: &Ownership, centre: &Referent, found: &mut Found) {
    for usage in usages(project, centre) {
        found.count(&usage);
        found.incoming.push(Relation::written(
            &usage.asset,
            &usage.path,
            plain_verb(ownership, &usage),
            usage.name.clone(),
        ));
    }
    match (centre, centre.asset()) {
        (Referent::Curve(_), Some(table)) if project.contains(&table) => {
            found.incoming.push(Relation::new(Referent::Asset(table), Verb::Declares, centre.clone()));
        }
        (_, Some(effect)) => {
            let distant = ownership.owner(&effect).filter(|owner| !found.users.contains(owner));
            found
                .incoming
                .extend(distant.map(|it| Relation::new(Referent::Asset(it.clone()), Verb::Owns, centre.clone())));
        }
        (_, None) => {}
    }
}
