//! What the scenarios that previews make up have in common.

use gasworks_core::authoring::*;

pub const SOURCE: &str = "source";
pub const TARGET: &str = "target";
/// Apart, and within reach of a sword.
pub const DISTANCE: f64 = 120.0;
/// For an ability that its owner has on no input.
pub const SPARE_INPUT: &str = "Input.Preview";
/// Of the event that sets a triggered ability off.
pub const EVENT_VALUE: f64 = 20.0;
/// Seconds from a press to that of another input that the ability waits for.
pub const ANSWER_DELAY: f64 = 0.5;

/// One that does nothing by itself, and is nobody's ally.
pub fn idle(parent: Option<&ActorName>, level: Option<Formula>, target: Option<&str>, x: f64) -> Actor {
    let mut actor = Actor { parent: parent.cloned(), ..Actor::default() };
    let own = Actor { target: target.map(Name::from), position: (Number(x), Number(0.0)), ..Actor::default() };
    for field in [ActorField::Rotation, ActorField::Team, ActorField::Target, ActorField::Position] {
        actor.take(field, &own);
    }
    if let Some(level) = level {
        actor.take(ActorField::Level, &Actor { level, ..Actor::default() });
    }
    actor
}
