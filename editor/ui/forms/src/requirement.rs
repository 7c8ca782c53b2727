//! Editors for requirements, which test tags, and queries, which test effects.

use egui::Ui;
use gasworks_analysis::report::{capitalised, query_phrase, requirement_phrase};
use gasworks_core::authoring::*;

use crate::form::field_label;
use crate::formula_text::Language;
use crate::{Field, Form, Section};

impl Form<'_> {
    /// Folded to its summary, which is `unset` while it asks for nothing.
    pub fn requirement_part(
        &mut self,
        ui: &mut Ui,
        section: Section,
        requirement: &mut Requirement,
        unset: &str,
    ) -> egui::Rect {
        let summary = if requirement.is_empty() { unset.to_owned() } else { requirement_phrase(requirement) };
        self.folded(ui, section, &summary, requirement, |form, ui, Requirement { require, any, ignore, query }| {
            form.field(ui, Field("require", "Has all of", "Every one of these tags, or a tag under it, must be there."), require, Self::references);
            form.field(ui, Field("any", "Has any of", "At least one of these tags must be there."), any, Self::references);
            form.field(ui, Field("ignore", "Has none of", "None of these tags, nor any under them, may be there."), ignore, Self::references);
            let help = "For anything more: tags joined by && (and), || (or), ! (not) and brackets. exact(Tag) leaves out the tags under it.";
            form.field(ui, Field("query", "Query", help), query, |form, ui, query| {
                if let Some(typed) = form.code_field(ui, query.as_ref().map_or("", |query| &query.0), Language::Query, false) {
                    *query = (!typed.is_empty()).then_some(TagQuery(typed));
                }
            });
        })
    }

    /// A requirement inside something else.
    pub fn requirement(&mut self, ui: &mut Ui, field: Field, requirement: &mut Requirement) {
        let section = Section::new(field).minor().open_if(!requirement.is_empty());
        self.requirement_part(ui, section, requirement, "Any");
    }

    pub fn query_rows(&mut self, ui: &mut Ui, query: &mut Query) {
        let Query { effect, from, asset_tags, owning_tags, source_tags, modifies } = query;
        self.field(
            ui,
            Field("effect", "Effect", "Only this very effect, not its children."),
            effect,
            Self::optional_reference("Any"),
        );
        self.requirement(
            ui,
            Field("owning_tags", "All its tags", "Tests the effect's own tags and the tags that it grants, together."),
            owning_tags,
        );
        self.requirement(
            ui,
            Field("asset_tags", "Asset tags", "Tests only the tags that describe the effect."),
            asset_tags,
        );
        self.requirement(
            ui,
            Field(
                "source_tags",
                "Source's tags",
                "Tests the tags that its source had, with those of the effect and its ability.",
            ),
            source_tags,
        );
        self.field(
            ui,
            Field("from", "Applied by", "Only what this actor applied."),
            from,
            Self::optional("Anyone", Role::Source, Self::role),
        );
        self.field(
            ui,
            Field("modifies", "Modifies", "Only effects with a modifier on this attribute."),
            modifies,
            Self::optional_reference("Anything"),
        );
    }

    pub fn query_summary(&mut self, ui: &mut Ui, query: &mut Query) {
        widgets::summary(
            ui,
            if query.is_empty() {
                "Nothing, until one of its parts is set".to_owned()
            } else {
                capitalised(&query_phrase(query))
            },
        );
    }

    pub fn queries(&mut self, ui: &mut Ui, queries: &mut Vec<Query>) {
        self.cards(ui, queries, "query", |form, ui, query| {
            let help = "An effect matches when every part that is set matches.";
            form.item(
                ui,
                query,
                true,
                |_, ui, _| field_label(ui, "Matches", help),
                Self::query_summary,
                Self::query_rows,
            )
        });
    }
}
