//! What a Calculate action hands its calculation: inputs, and scoped modifiers.

use egui::Ui;
use gasworks_core::authoring::*;

use crate::{Field, Form};

impl Form<'_> {
    /// A row for each input that the calculation has, and for any that it has lost.
    pub(crate) fn calculation_inputs(
        &mut self,
        ui: &mut Ui,
        calculation: &CalculationName,
        inputs: &mut Map<Name, Formula>,
    ) {
        let mut rows = self
            .view
            .project
            .bundle
            .get::<Calculation>(calculation)
            .map(|called| called.inputs.clone())
            .unwrap_or_default();
        inputs.names().for_each(|given| rows.set(given.clone(), rows.find(given).copied().unwrap_or_default()));
        for (name, Number(default)) in rows.iter() {
            let unset = format!("Default, {default}");
            self.map_entry(
                ui,
                inputs,
                name,
                "An input of the calculation.",
                Self::optional(&unset, (*default).into(), Self::formula),
            );
        }
    }

    pub(crate) fn scoped_modifiers(&mut self, ui: &mut Ui, modifiers: &mut Vec<ScopedModifier>) {
        let field = Field(
            "scoped_modifiers",
            "Reads as if",
            "Modifiers that only this calculation sees, such as ignoring half the target's armour.",
        );
        let add =
            Self::adding("scoped modifier", |attribute| ScopedModifier { attribute, ..ScopedModifier::default() });
        self.listing(ui, field, modifiers, add, |form, ui, modifiers| {
            form.cards(ui, modifiers, "scoped modifier", |form, ui, modifier| {
                let has_conditions = !(modifier.source_tags.is_empty() && modifier.target_tags.is_empty());
                form.item(
                    ui,
                    modifier,
                    has_conditions,
                    |form, ui, row| {
                        form.inline(ui, "attribute", "Attribute", &mut row.attribute, Self::leading_reference)
                    },
                    |form, ui, row| {
                        widgets::subdued(ui, "of");
                        form.placed(Place::Calculation, |form| form.inline(ui, "of", "Of", &mut row.of, Self::role));
                        form.operation(ui, &mut row.op, &mut row.magnitude);
                    },
                    Self::scoped_conditions,
                )
            });
        });
    }

    fn scoped_conditions(&mut self, ui: &mut Ui, modifier: &mut ScopedModifier) {
        let ScopedModifier { of: _, attribute: _, op: _, magnitude: _, source_tags, target_tags } = modifier;
        let help = "It counts only if the source had these tags when the effect was made.";
        self.requirement(ui, Field("source_tags", "Source's tags", help), source_tags);
        let help = "It counts only if the target has these tags.";
        self.requirement(ui, Field("target_tags", "Target's tags", help), target_tags);
    }
}
