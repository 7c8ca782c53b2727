//! What an actor decides for itself besides its rotation: whom to aim at, and where to walk (P9, P10).

use egui::{Rect, Ui};
use gasworks_core::authoring::*;
use gasworks_project::edit::arena::first_movement;

use crate::live::Liveness;
use crate::node::TAGS;
use crate::{Field, Form, Section};

impl Form<'_> {
    pub fn retarget(&mut self, ui: &mut Ui, section: Section, retarget: &mut Option<Retarget>) -> Rect {
        let section = if retarget.is_some() { section.open_if(true) } else { section };
        // In a narrow form, the side has a row of its own.
        let is_narrow = self.is_narrow();
        let head = |form: &mut Self, ui: &mut Ui, retarget: &mut Option<Retarget>, _| {
            let among = |form: &mut Self, ui: &mut Ui, retarget: &mut Retarget| {
                widgets::subdued(ui, if is_narrow { "by itself" } else { "among" });
                if !is_narrow {
                    form.inline(ui, "side", "Side to choose from", &mut retarget.side, Self::choice);
                }
            };
            Self::optional(
                if is_narrow { "Keeps its own" } else { "Keeps the one it has" },
                Retarget::default(),
                among,
            )(form, ui, retarget);
        };
        self.section(ui, section, retarget, head, |form, ui, retarget| {
            let Some(Retarget { side, tags, order_by, always }) = retarget else { return };
            if is_narrow {
                form.field(ui, Field("side", "Among", "The side that it chooses from."), side, Self::choice);
            }
            let help = "Whom it takes. A formula reads each candidate as “target”, and the lowest wins.";
            form.field(ui, Field("order_by", "Prefers", help), order_by, Self::order);
            let help =
                "Off, it chooses only when its target is gone, defeated or no longer qualifies, so a taunt holds.";
            form.field(ui, Field("always", "Switches", help), always, Self::switch("Whenever another is better"));
            form.requirement(ui, TAGS, tags);
        })
    }

    /// `whole` is the actor with all that it inherits.
    pub fn movement(&mut self, ui: &mut Ui, section: Section, whole: &mut Actor) -> Rect {
        let section = if whole.movement.is_some() { section.open_if(true) } else { section };
        let first = first_movement(&self.view.project.bundle, whole);
        let first_approach = first.approach.clone().unwrap_or(100.0.into());
        let speed = |form: &mut Self, ui: &mut Ui, speed: &mut Formula| {
            form.with_liveness(Liveness::Live, |form| form.amount(ui, speed));
        };
        // In a narrow form, the speed has a row of its own.
        let is_narrow = self.is_narrow();
        let head = |form: &mut Self, ui: &mut Ui, movement: &mut Option<Movement>, _| {
            let walks = |form: &mut Self, ui: &mut Ui, movement: &mut Movement| {
                widgets::subdued(ui, if is_narrow { "to its target" } else { "at speed" });
                if !is_narrow {
                    form.inline(ui, "speed", "Speed", &mut movement.speed, speed);
                }
            };
            Self::optional("Stands still", first, walks)(form, ui, movement);
        };
        self.section(ui, section, &mut whole.movement, head, |form, ui, movement| {
            let Some(Movement { speed: own_speed, approach, retreat }) = movement else { return };
            if is_narrow {
                form.field(ui, Field("speed", "Speed", "How far it walks in a second."), own_speed, speed);
            }
            let help = "It walks to its target until their centres are this far apart.";
            let editor = Self::optional("Until they touch", first_approach, Self::amount);
            form.field(ui, Field("approach", "Approach", help), approach, editor);
            let help = "It walks away while their centres are nearer than this. At 0 it never does.";
            form.field(ui, Field("retreat", "Retreat", help), retreat, Self::amount);
        })
    }
}
