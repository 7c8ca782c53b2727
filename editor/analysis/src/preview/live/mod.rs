//! Playing an actor by hand. Each key becomes a script step, and the fight is run again to a little past the playhead.
//! So what is played is a scenario all along, and keeping it changes nothing.

mod aiming;
mod hotbar;
mod pacing;
mod readiness;
mod resuming;
mod takeover;

use std::sync::Arc;

use gasworks_core::authoring::*;

pub use aiming::Aim;
pub use hotbar::{Binding, Slot};
pub use pacing::{Finish, Played};
pub use readiness::{Cooldown, Readiness};
pub(super) use resuming::Resumer;
pub use takeover::{can_be_played, first_player, tidy};

static NO_AIM: Aim = Aim { point: None, target: None };

#[derive(Clone, Debug)]
pub struct Live {
    pub actor: Name,
    /// In order of time. Shared, since every frame copies the request that holds them.
    pub steps: Arc<Vec<ScriptStep>>,
    /// The slots that are down.
    pub held: Vec<Slot>,
    /// The way that it was last told to walk.
    pub heading: Vector,
    /// How far it has been played. The playhead may go back from here, but only to look.
    pub now: f64,
    /// Seconds that are played beyond the scenario's own duration.
    pub overtime: f64,
    pub is_running: bool,
    /// How far the run is asked to go.
    horizon: f64,
    /// Seconds of the fight that are expected to pass while the next run is made.
    lead: f64,
}

impl Live {
    pub fn new(actor: Name) -> Self {
        let (steps, held, heading, now, overtime, lead) = Default::default();
        Self { actor, steps, held, heading, now, overtime, is_running: true, horizon: pacing::LEAST_AHEAD, lead }
    }

    /// Whether both make the same preview.
    pub(super) fn runs_like(&self, other: &Self) -> bool {
        let Self { actor, steps, held: _, heading: _, now: _, overtime, is_running, horizon, lead: _ } = self;
        (actor, overtime, is_running, horizon) == (&other.actor, &other.overtime, &other.is_running, &other.horizon)
            && (Arc::ptr_eq(steps, &other.steps) || *steps == other.steps)
    }

    pub fn holds(&self, slot: &Slot) -> bool {
        self.held.iter().any(|held| held.binding == slot.binding)
    }

    /// `Vector::ZERO` stands.
    pub fn walk(&mut self, heading: Vector) {
        if std::mem::replace(&mut self.heading, heading) != heading {
            self.add(ScriptStep { walk: Some(pair(heading)), ..ScriptStep::default() });
        }
    }

    pub fn press(&mut self, slot: &Slot, aim: &Aim) {
        self.held.push(slot.clone());
        self.act(slot.actions().remove(0), aim);
    }

    pub fn release(&mut self, slot: &Slot, aim: &Aim) {
        self.held.retain(|held| held.binding != slot.binding);
        if let Some(release) = slot.actions().into_iter().nth(1) {
            // Only an ability that waits for the release has any use for where that points.
            self.act(release, if slot.waits_for_release { aim } else { &NO_AIM });
        }
    }

    fn act(&mut self, action: Action, aim: &Aim) {
        let (target, aim) = (aim.target.clone(), aim.point.map(pair));
        self.add(ScriptStep { target, aim, r#do: vec![action], ..ScriptStep::default() });
    }

    fn add(&mut self, step: ScriptStep) {
        let (at, source) = (self.schedule().into(), Some(self.actor.clone()));
        Arc::make_mut(&mut self.steps).push(ScriptStep { at, source, ..step });
    }

    /// Keeps what was played on the same abilities and inputs under their new names.
    pub fn follow_renaming(&mut self, rewriter: &mut Rewriter) {
        for step in Arc::make_mut(&mut self.steps) {
            step.rewrite(rewriter);
        }
    }
}

fn pair(Vector(x, y): Vector) -> (Number, Number) {
    (Number(x), Number(y))
}

/// Of a played step, whose time is always a plain number.
fn time_of(step: &ScriptStep) -> f64 {
    step.at.constant().unwrap_or_default()
}
