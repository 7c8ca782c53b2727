//! The fields of each of an effect's components.

use egui::{Rect, Ui};
use egui_phosphor::regular as icon;
use gasworks_analysis::report::{action_phrase, chance_phrase, change_phrase, listed, number, query_phrase};
use gasworks_core::authoring::{Ui as PlayerText, *};
use gasworks_project::edit::origin;
use intents::{Command, Intent};

use crate::form::field_label;
use crate::lists::ItemRoom;
use crate::stacking::stacking_summary;
use crate::{Field, Form, Section};

impl Form<'_> {
    /// Returns the room that the section reserved.
    pub fn effect_part(&mut self, ui: &mut Ui, section: Section, field: EffectField, effect: &mut Effect) -> Rect {
        let bundle = &self.view.project.bundle;
        let actions = |actions: &[Action]| listed(actions.iter().map(|action| action_phrase(bundle, action)), "and");
        let action_list = |form: &mut Self, ui: &mut Ui, section, list: &mut Vec<Action>| {
            form.list_part(ui, section, &actions(list), list, Self::add_action, Self::action_cards)
        };
        let query_list = |form: &mut Self, ui: &mut Ui, section: Section, list: &mut Vec<Query>| {
            let add = |form: &mut Self, ui: &mut Ui, list: &mut Vec<Query>| {
                list.extend(form.add_button(ui, "query").then(Query::default))
            };
            form.list_part(
                ui,
                section.open_if(false),
                &listed(list.iter().map(query_phrase), "and"),
                list,
                add,
                Self::queries,
            )
        };
        match field {
            EffectField::Description => self.plain(ui, section, &mut effect.description, Self::paragraph),
            EffectField::Allow => self.plain(ui, section, &mut effect.allow, Self::allowed_warnings),
            EffectField::Parent => self.plain(ui, section, &mut effect.parent, Self::optional_reference("None")),
            EffectField::Without => self.plain(ui, section, &mut effect.without, |form, ui, without| {
                without.retain(|field| {
                    !widgets::chip(ui, crate::effect::texts(*field).1, form.view.palette.label).is_removed
                });
            }),
            EffectField::Duration => self.plain(ui, section, &mut effect.duration, Self::duration),
            EffectField::AssetTags => self.plain(ui, section, &mut effect.asset_tags, Self::references),
            EffectField::GrantedTags => self.plain(ui, section, &mut effect.granted_tags, Self::references),
            EffectField::RemovedTags => self.plain(ui, section, &mut effect.removed_tags, Self::references),
            EffectField::BlockedAbilityTags => {
                self.plain(ui, section, &mut effect.blocked_ability_tags, Self::references)
            }
            EffectField::Condition => self.plain(ui, section, &mut effect.condition, Self::condition),
            EffectField::CuesNeedSuccess => self.plain(ui, section, &mut effect.cues_need_success, Self::flag),
            EffectField::Chance => self.plain(ui, section, &mut effect.chance, Self::chance),
            EffectField::While => self.plain(ui, section, &mut effect.r#while, Self::live_condition("Always")),
            EffectField::Until => self.plain(ui, section, &mut effect.until, Self::live_condition("Never")),
            EffectField::Exclusive => {
                self.section(ui, section.open_if(false), &mut effect.exclusive, Self::exclusive_head, Self::exclusive)
            }
            EffectField::Area => self.section(ui, section.open_if(true), &mut effect.area, Self::area_head, Self::area),
            EffectField::Period => self.section(
                ui,
                section.open_if(false),
                &mut effect.period,
                |form, ui, period, is_open| form.period_head(ui, period, &effect.duration, is_open),
                |form, ui, period| form.period(ui, period, &effect.duration),
            ),
            EffectField::Stacking => self.folded(
                ui,
                section,
                &stacking_summary(effect.stacking.as_ref()),
                &mut effect.stacking,
                |form, ui, stacking| form.stacking(ui, stacking, &effect.duration),
            ),
            EffectField::Application => self.requirement_part(ui, section, &mut effect.application, "With any tags"),
            EffectField::Ongoing => self.requirement_part(ui, section, &mut effect.ongoing, "With any tags"),
            EffectField::Removal => self.requirement_part(ui, section, &mut effect.removal, "Never"),
            EffectField::Executions => action_list(self, ui, section, &mut effect.executions),
            EffectField::OnApplication => action_list(self, ui, section, &mut effect.on_application),
            EffectField::Immunity => query_list(self, ui, section, &mut effect.immunity),
            EffectField::Removes => query_list(self, ui, section, &mut effect.removes),
            EffectField::OnExpiry => {
                let OnExpiry { routine, premature, always } = &effect.on_expiry;
                self.folded(
                    ui,
                    section,
                    &actions(&[&routine[..], premature, always].concat()),
                    &mut effect.on_expiry,
                    Self::on_expiry,
                )
            }
            EffectField::Ui => self.folded(ui, section, &self.filled_in(&effect.ui), &mut effect.ui, Self::player_text),
            EffectField::Data => {
                let add = |form: &mut Self, ui: &mut Ui, data: &mut _| form.add_named(ui, data, "entry");
                self.list_part(
                    ui,
                    section.open_if(false),
                    &origin::source_in(&effect.data)
                        .map_or_else(|| listed(effect.data.names(), "and"), |source| format!("imported from {source}")),
                    &mut effect.data,
                    add,
                    Self::game_data,
                )
            }
            EffectField::Variables => {
                let add = |form: &mut Self, ui: &mut Ui, variables: &mut _| form.add_named(ui, variables, "variable");
                let flaw = |name: &Name| name.flaw().or(is_reserved(name).then_some("formulas already use it"));
                let rows = |form: &mut Self, ui: &mut Ui, variables: &mut _| {
                    form.named_rows(ui, variables, "variable", flaw, Self::formula)
                };
                self.list_part(ui, section, &listed(effect.variables.names(), "and"), &mut effect.variables, add, rows)
            }
            EffectField::Modifiers => {
                let summary = listed(
                    effect.modifiers.iter().map(|row| change_phrase(bundle, &row.attribute, row.op, &row.magnitude)),
                    "and",
                );
                let add = Self::adding("modifier", |attribute| Modifier {
                    attribute,
                    magnitude: 10.0.into(),
                    ..Modifier::default()
                });
                let head = |form: &mut Self, ui: &mut Ui, modifiers: &mut Vec<Modifier>| {
                    add(form, ui, modifiers);
                    form.unreal_menu(ui, !modifiers.is_empty());
                };
                self.list_part(ui, section, &summary, &mut effect.modifiers, head, Self::modifiers)
            }
            EffectField::OnEvent => {
                let summary = listed(effect.on_event.iter().map(|handler| &handler.tag), "and");
                let add = Self::adding("event", |tag| EventHandler { tag, ..EventHandler::default() });
                self.list_part(ui, section, &summary, &mut effect.on_event, add, Self::handlers)
            }
            EffectField::GrantedAbilities => {
                let summary = listed(effect.granted_abilities.iter().map(|grant| &grant.ability), "and");
                let add = Self::adding("ability", |ability| GrantedAbility { ability, ..GrantedAbility::default() });
                self.list_part(
                    ui,
                    section.open_if(false),
                    &summary,
                    &mut effect.granted_abilities,
                    add,
                    Self::granted_abilities,
                )
            }
            EffectField::Cues => {
                let add = Self::adding("cue", |tag| EffectCue { tag, ..EffectCue::default() });
                self.list_part(
                    ui,
                    section.open_if(false),
                    &listed(effect.cues.iter().map(|cue| &cue.tag), "and"),
                    &mut effect.cues,
                    add,
                    Self::cues,
                )
            }
        }
    }

    fn chance(&mut self, ui: &mut Ui, chance: &mut Option<Formula>) {
        let Some(chance) = chance else {
            widgets::subdued(ui, "Always");
            return;
        };
        self.formula(ui, chance);
        if chance.constant().is_some() {
            widgets::subdued(ui, chance_phrase(chance));
        }
    }

    fn modifiers(&mut self, ui: &mut Ui, modifiers: &mut Vec<Modifier>) {
        self.cards(ui, modifiers, "modifier", |form, ui, modifier| {
            let is_particular = modifier.channel != 0
                || modifier.group.is_some()
                || !modifier.source_tags.is_empty()
                || !modifier.target_tags.is_empty();
            form.item(
                ui,
                modifier,
                is_particular,
                |form, ui, row| form.inline(ui, "attribute", "Attribute", &mut row.attribute, Self::leading_reference),
                |form, ui, row| form.operation(ui, &mut row.op, &mut row.magnitude),
                Self::modifier_details,
            )
        });
    }

    fn unreal_menu(&mut self, ui: &mut Ui, has_modifiers: bool) {
        widgets::menu(&widgets::icon_button(ui, icon::CLIPBOARD_TEXT, "Copy for Unreal, or paste from it"), |ui| {
            for (command, is_enabled) in [(Command::CopyModifiers, has_modifiers), (Command::PasteModifiers, true)] {
                if ui.add_enabled(is_enabled, egui::Button::new(command.label())).clicked() {
                    self.view.ask(Intent::CommandOn(command, self.asset.clone()));
                }
            }
        });
    }

    fn modifier_details(&mut self, ui: &mut Ui, modifier: &mut Modifier) {
        let Modifier { attribute: _, op: _, magnitude: _, channel, group, source_tags, target_tags } = modifier;
        self.field(
            ui,
            Field(
                "channel",
                "Channel",
                "Each channel works on the result of the lower ones. Most modifiers are in channel 0.",
            ),
            channel,
            Self::count,
        );
        self.field(
            ui,
            Field("group", "Group", "Of the lasting modifiers in one group, only the strongest counts."),
            group,
            Self::optional_name,
        );
        let help = "It counts only if the source has these tags. A lasting modifier tests the effect that reads the attribute, as in “resistance against fire”.";
        self.requirement(ui, Field("source_tags", "Source's tags", help), source_tags);
        let help = "It counts only if the target has these tags. A lasting modifier tests the target of the effect that reads the attribute.";
        self.requirement(ui, Field("target_tags", "Target's tags", help), target_tags);
    }

    fn on_expiry(&mut self, ui: &mut Ui, on_expiry: &mut OnExpiry) {
        let OnExpiry { routine, premature, always } = on_expiry;
        self.actions(ui, Field("routine", "If it ran out", "Actions for when its own time ended it."), routine);
        self.actions(
            ui,
            Field("premature", "If it was removed", "Actions for when something else ended it."),
            premature,
        );
        self.actions(ui, Field("always", "Either way", "Actions that run after those above."), always);
    }

    fn handlers(&mut self, ui: &mut Ui, handlers: &mut Vec<EventHandler>) {
        self.cards(ui, handlers, "event", |form, ui, EventHandler { tag, priority, actions }| {
            let room = form.short_item(
                ui,
                |_, ui| field_label(ui, "On hearing", "Events with this tag, or one under it."),
                |form, ui| {
                    form.inline(ui, "tag", "Event", tag, Self::reference);
                    widgets::subdued(ui, "with priority")
                        .on_hover_text("Handlers with a higher priority hear an event first.");
                    form.inline(ui, "priority", "Priority", priority, |form, ui, priority| {
                        *priority = form.whole(ui, (*priority).into(), -1e9..=1e9) as i32
                    });
                },
            );
            let help = "“value” is the event's number, and “other” the actor at its other end.";
            form.placed(Place::Handler, |form| form.actions(ui, Field("actions", "Do", help), actions));
            room
        });
    }

    /// The first row of an ability that an effect or an actor grants.
    pub fn grant(
        &mut self,
        ui: &mut Ui,
        ability: &mut AbilityName,
        level: &mut Formula,
        input: &mut Option<Tag>,
    ) -> ItemRoom {
        let lead =
            |form: &mut Self, ui: &mut Ui| form.inline(ui, "ability", "Ability", ability, Self::leading_reference);
        self.short_item(ui, lead, |form, ui| {
            widgets::subdued(ui, "on").on_hover_text("The input that activates it.");
            form.inline(ui, "input", "Input", input, Self::optional_reference("No input"));
            widgets::subdued(ui, "at level");
            form.inline(ui, "level", "Ability level", level, Self::amount);
        })
    }

    fn granted_abilities(&mut self, ui: &mut Ui, grants: &mut Vec<GrantedAbility>) {
        self.cards(ui, grants, "ability", |form, ui, GrantedAbility { ability, level, input, removal }| {
            let room = form.grant(ui, ability, level, input);
            form.field(
                ui,
                Field("removal", "When the effect ends", "What becomes of the ability, and of a run in progress."),
                removal,
                Self::choice,
            );
            room
        });
    }

    fn cues(&mut self, ui: &mut Ui, cues: &mut Vec<EffectCue>) {
        self.cards(ui, cues, "cue", |form, ui, cue| {
            form.item(
                ui,
                cue,
                cue.min_level != cue.max_level || cue.attribute.is_some(),
                |_, ui, _| field_label(ui, "Plays", "The cue with this tag, or else with its nearest ancestor."),
                |form, ui, cue| form.inline(ui, "tag", "Cue", &mut cue.tag, Self::reference),
                |form, ui, EffectCue { tag: _, min_level, max_level, attribute }| {
                    form.field(
                        ui,
                        Field("min_level", "Weakest at level", "At this level and below, the cue's strength is 0."),
                        min_level,
                        Self::number,
                    );
                    form.field(
                        ui,
                        Field("max_level", "Strongest at level", "At this level and above, the cue's strength is 1."),
                        max_level,
                        Self::number,
                    );
                    let help = "The cue carries the size of the change to this attribute, for a damage number.";
                    form.field(
                        ui,
                        Field("attribute", "Magnitude from", help),
                        attribute,
                        Self::optional_reference("None"),
                    );
                },
            )
        });
    }

    pub fn player_text(&mut self, ui: &mut Ui, shown: &mut PlayerText) {
        let PlayerText { name, icon, text } = shown;
        self.field(ui, Field("name", "Name", "What players call it."), name, Self::text);
        self.field(ui, Field("icon", "Icon", "The name by which the game finds its icon."), icon, Self::text);
        self.field(
            ui,
            Field("text", "Text", "Its tooltip. A formula in braces, such as {5 * level}, becomes its value."),
            &mut text.0,
            Self::paragraph,
        );
    }

    /// What players would read, with the preview's values.
    pub fn filled_in(&self, shown: &PlayerText) -> String {
        let mut text = shown.text.0.clone();
        for (index, span) in placeholders(&shown.text.0).into_iter().enumerate().rev() {
            let place = (self.asset.clone(), FieldPath::of("ui").join("text").join(index));
            if let Some(samples) = self.view.outcome().and_then(|outcome| outcome.values.get(&place)) {
                text.replace_range(span.start - 1..=span.end, &number(samples.least));
            }
        }
        [shown.name.as_str(), &text].into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(": ")
    }
}
