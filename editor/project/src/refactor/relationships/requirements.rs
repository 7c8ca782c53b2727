//! Which tags stop or allow an ability through its activation requirements, and who gives those tags (A1).

use std::sync::Arc;

use gasworks_core::authoring::*;

use super::rules::{Verdict, judge};
use super::{Origin, Relation, Verb, Whose};
use crate::edit::action_sites::actions;

/// One tag of one requirement.
pub struct Gate {
    pub ability: AssetId,
    pub whose: Whose,
    pub verb: Verb,
    /// Redirected.
    pub tag: Tag,
    pub written: Tag,
    pub is_exact: bool,
    path: FieldPath,
    /// All of the requirement. `None` while its query does not parse.
    test: Option<Arc<TagTest>>,
}

/// Whether a field is one that has gates.
pub fn is_requirement(asset: &AssetId, path: &FieldPath) -> bool {
    asset.kind == Kind::Ability && matches!(path.0.first(), Some(Segment::Field("activation" | "target_tags")))
}

pub fn gates(id: &AssetId, ability: &Ability, redirects: &Redirects) -> Vec<Gate> {
    let mut gates = Vec::new();
    for (whose, field, requirement) in
        [(Whose::Owner, "activation", &ability.activation), (Whose::Target, "target_tags", &ability.target_tags)]
    {
        let test = super::rules::as_test(requirement, redirects).map(Arc::new);
        let mut add = |path: FieldPath, written: &Tag, is_wanted: bool, is_exact: bool| {
            let tag = redirects.resolve(written).unwrap_or_else(|| written.clone());
            let (verb, written) = (if is_wanted { Verb::Allows } else { Verb::Stops }, written.clone());
            gates.push(Gate { ability: id.clone(), whose, verb, tag, written, is_exact, path, test: test.clone() });
        };
        let Requirement { require, any, ignore, query } = requirement;
        for (list, tags) in [("require", require), ("any", any), ("ignore", ignore)] {
            for (index, tag) in tags.iter().enumerate() {
                add(FieldPath::of(field).join(list).join(index), tag, list != "ignore", false);
            }
        }
        if let Some(Ok(query)) = query.as_ref().map(|query| query.parse()) {
            each_leaf(&query, true, &mut |tag, is_wanted, is_exact| {
                add(FieldPath::of(field).join("query"), tag, is_wanted, is_exact)
            });
        }
    }
    gates
}

fn each_leaf(test: &TagTest, is_wanted: bool, found: &mut dyn FnMut(&Tag, bool, bool)) {
    match test {
        TagTest::Has { tag, exact, span: _ } => found(tag, is_wanted, *exact),
        TagTest::Not(inner) => each_leaf(inner, !is_wanted, found),
        TagTest::All(parts) | TagTest::Any(parts) => {
            for part in parts {
                each_leaf(part, is_wanted, found);
            }
        }
    }
}

impl Gate {
    pub fn is_met_by(&self, held: &Tag) -> bool {
        if self.is_exact { held.matches(&self.tag) } else { held.is_under(&self.tag) }
    }

    /// Whether these tags stop it whatever else the actor has, or allow it with nothing else.
    pub fn is_settled_by(&self, held: &[Tag]) -> bool {
        self.test.as_ref().is_some_and(|test| match self.verb {
            Verb::Stops => judge(test, held, Verdict::Depends) == Verdict::Never,
            _ => judge(test, held, Verdict::Never) == Verdict::Always,
        })
    }

    fn relation(&self, subject: Referent, is_sure: bool, through: &Tag) -> Relation {
        let is_itself = subject.matches(&Referent::Tag(through.clone()));
        Relation {
            is_sure,
            through: if is_itself { Vec::new() } else { vec![through.clone()] },
            whose: Some(self.whose),
            origin: Some(Origin::Field(self.ability.clone(), self.path.clone())),
            ..Relation::new(subject, self.verb, Referent::Asset(self.ability.clone()))
        }
    }

    /// What having `tag` does, which has to meet it.
    pub fn with_tag(&self, tag: &Tag) -> Relation {
        self.relation(Referent::Tag(tag.clone()), self.is_settled_by(std::slice::from_ref(tag)), &self.tag)
    }

    pub fn with_giver(&self, giver: &Giver) -> Option<Relation> {
        let (place, tag) = giver.tags.iter().enumerate().find(|(_, tag)| self.is_met_by(tag))?;
        let is_sure = place < giver.sure && self.is_settled_by(&giver.tags[..giver.sure]);
        Some(self.relation(Referent::Asset(giver.id.clone()), is_sure, tag))
    }
}

/// An asset that gives an actor tags (G2).
pub struct Giver {
    pub id: AssetId,
    /// Redirected.
    pub tags: Vec<Tag>,
    /// So many of the first are held for all the time that it is on. The rest come from windows and actions.
    pub sure: usize,
}

impl Giver {
    /// `whole` has all that it inherits.
    pub fn new(id: &AssetId, whole: &Asset, redirects: &Redirects) -> Option<Self> {
        let (mut always, mut sometimes): (&[Tag], Vec<&Tag>) = Default::default();
        match whole {
            Asset::Scenario(_) => return None,
            // An instant effect grants nothing (E4).
            Asset::Effect(effect) if effect.duration != Duration::Instant => always = &effect.granted_tags,
            Asset::Actor(actor) => always = &actor.tags,
            Asset::Ability(ability) => {
                always = &ability.owned_tags;
                for (_, node) in ability.nodes.iter() {
                    if let Node::Montage { windows, .. } = node {
                        sometimes.extend(windows.iter().map(|window| &window.tag));
                    }
                }
            }
            _ => {}
        }
        for (_, action) in actions(whole) {
            if let Action::AddTag { tag, .. } = action {
                sometimes.push(tag);
            }
        }
        let mut tags: Vec<Tag> = always.iter().filter_map(|tag| redirects.resolve(tag)).collect();
        let sure = tags.len();
        tags.extend(sometimes.into_iter().filter_map(|tag| redirects.resolve(tag)));
        (!tags.is_empty()).then(|| Self { id: id.clone(), tags, sure })
    }
}
