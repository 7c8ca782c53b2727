//! An ability's cost and cooldown, typed as plain numbers that make or edit their effects.

use egui::Ui;
use gasworks_core::authoring::*;

use crate::Form;

impl Form<'_> {
    pub fn cost(&mut self, ui: &mut Ui, cost: &mut Option<EffectName>) {
        let project = self.view.project;
        let plain = match cost {
            Some(cost) => project.plain_cost(cost),
            None => {
                let key = widgets::Same(self.view.document.project().clone());
                let usual =
                    widgets::memoised(ui.ctx(), egui::Id::new("usual resource"), key, || project.usual_resource());
                Some((0.0, AttributeName::clone(&usual)))
            }
        };
        if let Some(shown) = plain {
            let (mut amount, mut attribute) = shown.clone();
            self.float(ui, &mut amount);
            self.inline(ui, "", "Cost attribute", &mut attribute, Self::reference);
            let amount = if amount == shown.0 { amount } else { amount.max(0.0) };
            if (amount, &attribute) != (shown.0, &shown.1) {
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
        if let Some(shown) = cooldown.as_ref().map_or(Some(0.0), |cooldown| project.plain_cooldown(cooldown)) {
            let mut seconds = shown;
            self.float(ui, &mut seconds);
            widgets::subdued(ui, "s");
            if seconds != shown && seconds.max(0.0) != shown {
                let effect =
                    cooldown.get_or_insert_with(|| project.companion_name(&self.asset.name, "Cooldown")).clone();
                let (folder, ability) = (project.folder(&self.asset).clone(), self.asset.name.clone());
                self.did("change Cooldown");
                self.creations
                    .push(Box::new(move |project| project.set_cooldown(&effect, &folder, &ability, seconds.max(0.0))));
            }
        }
        self.inline(ui, "", "Cooldown effect", cooldown, Self::optional_reference("No effect"));
    }
}
