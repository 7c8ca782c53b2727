//! An ability's cost and cooldown, typed as plain numbers that make or edit their effects.

use egui::Ui;
use gasworks_core::authoring::*;
use gasworks_project::edit::ranks::is_plain;
use gasworks_project::edit::turns::turn_unit;

use crate::Form;
use crate::timing::duration_summary;

impl Form<'_> {
    pub fn cost(&mut self, ui: &mut Ui, cost: &mut Option<EffectName>) {
        let project = self.view.project;
        let plain = match cost {
            Some(cost) => project.plain_cost(cost),
            None => {
                let key = widgets::Same(self.view.document.project().clone());
                let usual =
                    widgets::memoised(ui.ctx(), egui::Id::new("usual resource"), key, || project.usual_resource());
                Some((Formula::default(), AttributeName::clone(&usual)))
            }
        };
        if let Some(shown) = plain {
            let (mut amount, mut attribute) = shown.clone();
            self.price(ui, &mut amount, false);
            self.by_level_button(ui, &mut amount);
            self.inline(ui, "", "Cost attribute", &mut attribute, Self::reference);
            if (&amount, &attribute) != (&shown.0, &shown.1) {
                let effect = cost.get_or_insert_with(|| project.companion_name(&self.asset.name, "Cost")).clone();
                let folder = project.folder(&self.asset).clone();
                self.did("change Cost");
                self.creations.push(Box::new(move |project| project.set_cost(&effect, &folder, amount, attribute)));
            }
        }
        self.inline(ui, "", "Cost effect", cost, Self::optional_reference("No effect"));
    }

    pub fn cooldown(&mut self, ui: &mut Ui, cooldown: &mut Option<EffectName>) {
        let project = self.view.project;
        let whole =
            cooldown.as_ref().and_then(|name| project.bundle.get(name)).map(|own| project.bundle.whole_effect(own));
        let shown =
            if cooldown.is_none() { Some(Duration::Seconds(0.0.into())) } else { whole.map(|whole| whole.duration) };
        if let Some(shown) = shown {
            let mut duration = shown.clone();
            self.cooldown_length(ui, &mut duration);
            if duration != shown {
                let effect =
                    cooldown.get_or_insert_with(|| project.companion_name(&self.asset.name, "Cooldown")).clone();
                let (folder, ability) = (project.folder(&self.asset).clone(), self.asset.name.clone());
                self.did("change Cooldown");
                self.creations
                    .push(Box::new(move |project| project.set_cooldown(&effect, &folder, &ability, duration)));
            }
        }
        self.inline(ui, "", "Cooldown effect", cooldown, Self::optional_reference("No effect"));
    }

    /// A number that an edit cannot take below 0, or its cells.
    fn price(&mut self, ui: &mut Ui, price: &mut Formula, is_whole: bool) {
        let before = price.clone();
        self.number_or_ranks(ui, price, is_whole);
        if let Formula::Constant(value) = price
            && before.constant() != Some(*value)
        {
            *value = value.max(0.0);
        }
    }

    /// Any length but a number or a row of them is only said, and edited in its effect.
    fn cooldown_length(&mut self, ui: &mut Ui, duration: &mut Duration) {
        let (length, turn) = match duration {
            Duration::Seconds(length) if is_plain(length) => (length, None),
            Duration::Events { tag, count } if is_plain(count) => (count, Some(tag)),
            _ => {
                let summary = duration_summary(duration);
                widgets::subdued(ui, widgets::fitted(ui, &summary))
                    .on_hover_text(format!("{summary}. It is edited in its effect."));
                return;
            }
        };
        self.price(ui, length, turn.is_some());
        let turns = turn.as_ref().map_or("turns".to_owned(), |tag| turn_unit(tag, length));
        let mut is_in_turns = turn.is_some();
        let units = [(false, "s", "Seconds"), (true, turns.as_str(), "Counted by an event")];
        widgets::named(widgets::choice(ui, &mut is_in_turns, &units), "Cooldown unit");
        self.by_level_button(ui, length);
        if is_in_turns != turn.is_some() {
            // A length of 0 would be refused (E2).
            let length = if *length == Formula::default() { Formula::ONE } else { length.clone() };
            *duration = if is_in_turns {
                Duration::Events { tag: self.turn_tag(), count: length }
            } else {
                Duration::Seconds(length)
            };
        }
    }
}
