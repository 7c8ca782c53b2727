//! What the scenarios that previews make up have in common.

use gasworks_core::authoring::*;

pub const SOURCE: &str = "source";
pub const TARGET: &str = "target";
/// Apart, and within reach of a sword.
pub const DISTANCE: f64 = 120.0;
pub const SECOND_SOURCE: &str = "second caster";
/// The team of the source and its allies.
const OWN_TEAM: &str = "Allies";
/// For an ability that its owner has on no input.
pub const SPARE_INPUT: &str = "Input.Preview";
/// Of the event that sets a triggered ability off.
pub const EVENT_VALUE: f64 = 20.0;
/// Seconds from a press to that of another input that the ability waits for.
pub const ANSWER_DELAY: f64 = 0.5;

/// One that does nothing by itself, and is nobody's ally.
pub fn idle(
    bundle: &TrackedBundle,
    parent: Option<&ActorName>,
    level: Option<Formula>,
    target: Option<&str>,
    x: f64,
) -> Actor {
    let mut actor = Actor { parent: parent.cloned(), ..Actor::default() };
    let own = Actor { target: target.map(Name::from), position: (Number(x), Number(0.0)), ..Actor::default() };
    let mut fields = vec![ActorField::Rotation, ActorField::Team, ActorField::Target, ActorField::Position];
    // Only where there is something to switch off, since a preview that is saved with these needs format 2.
    let inherited = bundle.whole_actor(&actor);
    fields
        .extend([ActorField::Retarget, ActorField::Movement].into_iter().filter(|field| !inherited.is_default(*field)));
    for field in fields {
        actor.take(field, &own);
    }
    if let Some(level) = level {
        actor.take(ActorField::Level, &Actor { level, ..Actor::default() });
    }
    actor
}

/// A round distance that is plainly within `reach`.
pub fn well_within(reach: f64) -> f64 {
    (reach * 0.9).floor().max(0.0)
}

pub fn join_allies(actor: &mut Actor) {
    actor.take(ActorField::Team, &Actor { team: Some(OWN_TEAM.into()), ..Actor::default() });
}

/// The project's health, or else its first pool.
pub fn health_of<'b>(bundle: &TrackedBundle<'b>) -> Option<&'b AttributeName> {
    let pool = || bundle.attributes().find(|(_, attribute)| attribute.starts_full).map(|(name, _)| name);
    bundle.vitals.health.as_ref().or_else(pool)
}

/// Whether it is a projectile that is made for more than one actor.
pub fn hits_several(node: &Node) -> bool {
    let Node::Projectile { count, pierce, bounces, from, .. } = node else { return false };
    *count != Formula::ONE
        || *pierce != Formula::default()
        || *bounces != Formula::default()
        || *from == LaunchFrom::Target
}
