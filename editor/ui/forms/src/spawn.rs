//! The Spawn action, and the picker of teams (P12).

use egui::Ui;
use gasworks_analysis::report::{amount, listed};
use gasworks_core::authoring::*;
use gasworks_project::edit::arena::teams;

use crate::name_picker::NamePicker;
use crate::{Field, Form};

/// "at the target, for 8 s", for where the fields that say so are out of sight.
pub fn asides(action: &Action) -> Option<String> {
    let Action::Spawn { at, seconds, level, team, .. } = action else { return None };
    let place = match at {
        Anchor::Source => None,
        Anchor::Target => Some("at the target"),
        Anchor::Other => Some("at the other actor"),
        Anchor::Point => Some("at the point"),
    };
    let parts = [
        place.map(str::to_owned),
        seconds.as_ref().map(|seconds| format!("for {} s", amount(seconds))),
        level.as_ref().map(|level| format!("level {}", amount(level))),
        team.as_ref().map(|team| format!("on team {team}")),
    ];
    let parts: Vec<String> = parts.into_iter().flatten().collect();
    (!parts.is_empty()).then(|| parts.join(", "))
}

impl Form<'_> {
    /// Every field is named here, so that a new one does not compile until it is shown.
    pub fn spawn_details(&mut self, ui: &mut Ui, action: &mut Action) {
        let Action::Spawn { actor: _, count: _, at, spread, seconds, level, team, linked, when: _ } = action else {
            return;
        };
        self.field(ui, Field("at", "Around", "Where they appear."), at, Self::anchor);
        let help = "They stand evenly on a circle of this radius.";
        self.field(ui, Field("spread", "Spread", help), spread, Self::amount);
        let field = Field("seconds", "Lasts", "They despawn after this long.");
        self.field(ui, field, seconds, Self::optional("No limit", 10.0.into(), Self::seconds));
        self.link(ui, "They despawn", linked);
        let field = Field("level", "Level", "The level at which they are set up.");
        self.field(ui, field, level, Self::optional("Same level", Formula::ONE, Self::amount));
        let help = "With no team they fight for the source, who is their owner. With one they belong to nobody.";
        self.field(ui, Field("team", "Team", help), team, Self::team("The source's side"));
    }

    /// One of the project's teams, or a new one that is typed.
    pub fn team(unset: &str) -> impl FnOnce(&mut Self, &mut Ui, &mut Option<Name>) {
        move |form, ui, team| {
            let text = widgets::fitted(ui, team.as_ref().map_or(unset, Name::as_str)).into_owned();
            let (button, view) = (form.named(widgets::drop_down(ui, text, 0.0)), form.view);
            let known = || {
                let key = widgets::Same(view.document.project().clone());
                let teams = widgets::memoised(&button.ctx, egui::Id::new("teams"), key, || teams(&view.project.bundle));
                teams.iter().map(|team| (team.name.clone(), listed(&team.members, "and"))).collect()
            };
            let picker = NamePicker {
                current: team.as_ref(),
                known: &known,
                unset: Some(unset),
                noun_if_new: &|_| Some("team"),
            };
            if let Some(picked) = picker.show(&button, "Search, or name a new one", view.palette) {
                *team = picked;
            }
        }
    }
}
