//! The fields of the actor that is selected on the stage, which Details shows beside it.

use egui::{Context, Id, Ui};
use gasworks_core::authoring::*;
use intents::View;
use widgets::theme;

use crate::{Form, actor};

#[derive(Clone, Debug, PartialEq)]
pub enum SelectedActor {
    InScenario {
        scenario: Name,
        actor: Name,
    },
    /// A summon has no fields but its asset's.
    Asset(Name),
}

fn id() -> Id {
    Id::new("the actor that is selected on the stage")
}

impl SelectedActor {
    /// In each frame in which it is selected.
    pub fn announce(self, ctx: &Context) {
        if Self::current(ctx).as_ref() != Some(&self) {
            ctx.request_repaint();
        }
        let pass = ctx.cumulative_pass_nr();
        ctx.data_mut(|data| data.insert_temp(id(), (self, pass)));
    }

    pub fn current(ctx: &Context) -> Option<Self> {
        let (selected, pass) = ctx.data(|data| data.get_temp::<(Self, u64)>(id()))?;
        (pass + 1 >= ctx.cumulative_pass_nr()).then_some(selected)
    }

    /// Whether one was announced in the last frame, and so far not in this one.
    pub fn is_lapsing(ctx: &Context) -> bool {
        let last = ctx.data(|data| data.get_temp::<(Self, u64)>(id()));
        last.is_some_and(|(_, pass)| pass + 1 == ctx.cumulative_pass_nr())
    }

    pub(crate) fn show(&self, ui: &mut Ui, view: &View) {
        let (id, title) = match self {
            Self::InScenario { scenario, actor } => {
                (AssetId::new(Kind::Scenario, scenario.clone()), format!("{actor}, in {scenario}"))
            }
            Self::Asset(name) => (AssetId::new(Kind::Actor, name.clone()), format!("{name}, wherever it is used")),
        };
        if view.project.draft_of(&id).is_some() {
            ui.disable();
        }
        let form = Form::new(view, id.clone(), theme::NARROW_LABEL_COLUMN);
        let fields = |form: &mut Form, ui: &mut Ui, own: &mut Actor| {
            form.page(ui, |form, ui| {
                widgets::strong(ui, &title);
                form.placed(Place::Actor, |form| actor::beside_stage(form, ui, own));
            });
        };
        match (self, view.project.bundle.assets.get(&id)) {
            (Self::InScenario { actor, .. }, Some(Asset::Scenario(scenario))) => {
                form.edit(&**scenario, |form, scenario| {
                    form.enter_scenario(scenario);
                    let Some(place) = scenario.actors.position(actor) else { return };
                    form.narrow_to(FieldPath::of("actors").join(actor));
                    ui.push_id(actor, |ui| fields(form, ui, &mut scenario.actors[place].1));
                });
            }
            (_, Some(Asset::Actor(actor))) => form.edit(&**actor, |form, actor| fields(form, ui, actor)),
            _ => {}
        }
    }
}
