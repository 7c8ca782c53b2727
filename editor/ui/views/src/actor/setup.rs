//! The controls of an actor's preview. They are not part of the project, and have no undo.

use egui::Ui;
use gasworks_analysis::actor::{ActorPreview, HIGHEST_LEVEL};
use gasworks_core::authoring::{Actor, ActorName, Kind};
use intents::{Intent, View};
use widgets::theme::NARROW_LABEL_COLUMN;
use widgets::{Pickable, Row};

const PLAIN: &str = "Plain actor";

pub fn show(ui: &mut Ui, view: &View, preview: &ActorPreview) {
    let mut setup = view.actor_setup.clone();
    widgets::padded(ui, |ui| {
        widgets::strong(ui, "Attributes");
        labelled(ui, "Levels", "The two ends of the table of attributes.", |ui| {
            setup.levels.0 = level(ui, "First level", setup.levels.0.into()) as u32;
            widgets::subdued(ui, "to");
            setup.levels.1 = level(ui, "Last level", setup.levels.1.into()) as u32;
        });
        ui.add_space(widgets::theme::GAP);
        widgets::strong(ui, "Abilities");
        labelled(ui, "Opponent", "Whom each ability is used on. It does not fight back.", |ui| {
            actor_picker(ui, view, "Opponent", &mut setup.opponent);
        });
        labelled(
            ui,
            "At level",
            "The level of the actor and of its opponent. An ability's rank follows it only if it is granted at a formula that reads level.",
            |ui| {
                let shown = setup.level.or(preview.abilities.as_ref().ok().map(|table| table.level)).unwrap_or(1.0);
                let entered = level(ui, "At level", shown);
                if entered != shown {
                    setup.level = Some(entered);
                } else if setup.level.is_none() {
                    widgets::subdued(ui, "its own");
                } else if widgets::quiet_button(ui, egui_phosphor::regular::ARROW_COUNTER_CLOCKWISE, "Use its own")
                    .clicked()
                {
                    setup.level = None;
                }
            },
        );
    });
    if setup != *view.actor_setup {
        view.ask(Intent::ActorSetup(setup));
    }
}

fn labelled(ui: &mut Ui, label: &str, help: &str, control: impl FnOnce(&mut Ui)) {
    ui.horizontal(|ui| {
        let left = ui.cursor().left();
        widgets::subdued(ui, label).on_hover_text(help);
        ui.add_space((left + NARROW_LABEL_COLUMN - ui.cursor().left()).max(0.0));
        control(ui);
    });
}

fn level(ui: &mut Ui, name: &str, shown: f64) -> f64 {
    let mut value = shown;
    widgets::named(widgets::number_field(ui, &mut value, true).response, name);
    if value == shown { shown } else { value.clamp(0.0, HIGHEST_LEVEL.into()) }
}

struct Offer<'a> {
    actor: Option<ActorName>,
    description: &'a str,
    icon: (&'static str, egui::Color32),
    is_chosen: bool,
}

impl Offer<'_> {
    fn name(&self) -> &str {
        self.actor.as_ref().map_or(PLAIN, |actor| actor.as_str())
    }
}

impl Pickable for Offer<'_> {
    fn row(&self) -> Row<'_> {
        Row { detail: self.description, icon: Some(self.icon), is_selected: self.is_chosen, ..Row::flat(self.name()) }
    }

    fn key(&self) -> String {
        self.name().to_owned()
    }
}

/// One of the project's actors, or `None` for a plain one.
pub fn actor_picker(ui: &mut Ui, view: &View, name: &str, actor: &mut Option<ActorName>) {
    let shown = widgets::shortened(actor.as_ref().map_or(PLAIN, |actor| actor.as_str()), 24).into_owned();
    let button = widgets::named(widgets::drop_down(ui, shown, 0.0), name);
    let picked = widgets::picker(&button, "Search actors", |picking| {
        let own =
            view.project.bundle.all::<Actor>().map(|(name, own)| (Some(name.clone().into()), own.description.as_str()));
        let offers = [(None, "Every attribute at its default")].into_iter().chain(own).map(|(offered, description)| {
            Offer { is_chosen: offered == *actor, actor: offered, description, icon: view.palette.kind(Kind::Actor) }
        });
        widgets::fuzzy(&picking.search, offers, Offer::name)
    });
    if let Some(picked) = picked {
        *actor = picked.actor;
    }
}
