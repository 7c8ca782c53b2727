//! An ability's own effects inside its page, and the new ones that its pickers offer.

use std::sync::Arc;

use egui::{Context, Id, Ui, UiBuilder, vec2};
use egui_phosphor::regular as icon;
use gasworks_analysis::report::{capitalised, counted};
use gasworks_core::authoring::*;
use gasworks_project::refactor::ownership::{Link, Ownership, ending};
use gasworks_project::{Project, Template};
use intents::{Intent, View};
use widgets::Row;
use widgets::theme::{RADIUS, ROW};

use crate::form::{at_the_right, set_open};
use crate::{Field, Form, Section, effect};

/// A project, as far as what belongs to what goes. Dragging a number does not change that.
#[derive(Clone)]
struct Owning(Arc<Project>);

impl PartialEq for Owning {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || Ownership::is_alike(&self.0, &other.0)
    }
}

/// The very same value for as long as no edit changes it.
pub fn ownership(ctx: &Context, project: &Arc<Project>) -> Arc<Ownership> {
    widgets::memoised(ctx, Id::new("ownership"), Owning(project.clone()), || Ownership::of(project))
}

/// What an own effect is called under its ability: `Hit` for `FireballHit`.
pub fn short_name<'n>(ability: &Name, effect: &'n Name) -> &'n str {
    let rest = ending(ability, effect).unwrap_or_default().trim_start_matches([' ', '_', '-']);
    if rest.starts_with(char::is_alphabetic) { rest } else { effect.as_str() }
}

/// An effect that a picker can make for an ability.
#[derive(Clone)]
pub struct NewEffect {
    pub template: Template,
    pub title: String,
    pub name: Name,
    pub ability: AssetId,
}

#[derive(Default)]
pub struct NewEffects {
    /// The usual ones, or those that the search finds.
    pub likely: Vec<NewEffect>,
    pub others: Vec<NewEffect>,
}

impl NewEffects {
    /// A search that finds no template is taken for the end of a name: "burn" offers `FireballBurn`.
    pub fn for_search(project: &Project, ability: &AssetId, search: &str) -> Self {
        let (search, usual) = (search.trim(), Template::USUAL_EFFECTS);
        let title = |template: Template| format!("New {}", template.as_own_effect().0);
        let new = |template: Template, ending: &str| {
            let name = project.companion_name(&ability.name, ending).0;
            let can_be_made = name.asset_flaw().is_none() && template.needs_no_questions(project);
            can_be_made.then(|| NewEffect { template, title: title(template), name, ability: ability.clone() })
        };
        let named = |template: Template| new(template, template.as_own_effect().1);
        let rest = Template::offered(Kind::Effect).into_iter().filter(|template| !usual.contains(template));
        if search.is_empty() {
            return Self {
                likely: usual.into_iter().filter_map(named).collect(),
                others: rest.filter_map(named).collect(),
            };
        }
        let is_found = |template: &Template| fold(&title(*template)).contains(&fold(search));
        let likely: Vec<NewEffect> = usual.into_iter().chain(rest).filter(is_found).filter_map(named).collect();
        if !likely.is_empty() {
            return Self { likely, others: Vec::new() };
        }
        let typed = Name::from(search);
        let typed = capitalised(ending(&ability.name, &typed).unwrap_or(search));
        Self { likely, others: usual.into_iter().filter_map(|template| new(template, &typed)).collect() }
    }
}

impl Form<'_> {
    /// The ability that would own an effect made at this field, if the field applies one.
    pub fn applying_ability(&self, ctx: &Context) -> Option<AssetId> {
        match &self.path.0[..] {
            [Segment::Field("immunity" | "removes"), ..] => None,
            [.., Segment::Index(_) | Segment::Field("area"), Segment::Field("effect")]
            | [.., Segment::Field("actions")] => match self.asset.kind {
                Kind::Ability => Some(self.asset.clone()),
                _ => ownership(ctx, self.view.document.project()).owner(&self.asset).cloned(),
            },
            _ => None,
        }
    }

    /// All of the ability's own effects, each folded into what it does.
    pub fn own_effects(&mut self, ui: &mut Ui) {
        let ownership = ownership(ui.ctx(), self.view.document.project());
        let own = ownership.effects(&self.asset);
        let help = "The effects that nothing else applies. They are duplicated, renamed, moved and deleted with it.";
        let summary = if own.is_empty() {
            "None. An Apply effect node makes one.".to_owned()
        } else {
            counted(own.len(), "effect")
        };
        self.plain(ui, Section::new(Field("", "Own effects", help)), &mut (), |_, ui, ()| {
            widgets::summary(ui, summary);
        });
        self.at("own_effects", |form| {
            for own in own {
                let title = match own.link {
                    Link::Cost => "Its cost",
                    Link::Cooldown => "Its cooldown",
                    Link::Applies | Link::Inherits => short_name(&form.asset.name, &own.id.name),
                };
                form.own_effect(ui, &own.id, title, false);
            }
        });
    }

    /// Under a node's own fields: those of the effects that it applies, and of the own effects that they lead to.
    pub fn applied_effects(&mut self, ui: &mut Ui, node: &Node) {
        let (Node::Do { actions, .. } | Node::Projectile { actions, .. }) = node else { return };
        let (project, mut applied) = (self.view.document.project(), Vec::new());
        for action in actions {
            if let Action::ApplyEffect { effect, .. } = action
                && let Some((id, _)) =
                    project.bundle.assets.get_key_value(&AssetId::new(Kind::Effect, effect.0.clone()))
                && !applied.contains(id)
            {
                applied.push(id.clone());
            }
        }
        let (ownership, direct) = (ownership(ui.ctx(), project), applied.len());
        for index in 0..direct {
            for id in ownership.reached_from(project, &applied[index]) {
                if !applied.contains(&id) {
                    applied.push(id);
                }
            }
        }
        for (index, id) in applied.iter().enumerate() {
            if ownership.owner(id) == Some(&self.asset) {
                self.own_effect(ui, id, short_name(&self.asset.name, &id.name), index < direct);
            } else {
                self.shared_effect(ui, id);
            }
        }
    }

    /// Its fields are not indented, which would leave their labels no room in Details.
    fn own_effect(&mut self, ui: &mut Ui, id: &AssetId, title: &str, starts_open: bool) {
        let view = self.view;
        let Some(effect) = view.project.bundle.get::<Effect>(&id.name) else { return };
        self.at(&id.name, |form| {
            form.block(ui, id, |form, ui| {
                let (is_open, block) = (form.is_open(ui, starts_open), ui.id());
                if heading(ui, view, id, effect, Row { is_open: Some(is_open), ..Row::new(title) }) {
                    set_open(ui, block, !is_open);
                }
                if !is_open {
                    return;
                }
                let top = ui.cursor().top();
                if view.project.draft_of(id).is_some() {
                    let error = view.palette.severity(Severity::Error);
                    widgets::note(ui, error, "Its text has an error. Open it to mend that.");
                    ui.disable();
                }
                form.embed(ui, id, effect, effect::form);
                let (left, (_, color)) = (ui.max_rect().left() - 7.0, view.palette.kind(Kind::Effect));
                ui.painter().vline(left, top..=ui.min_rect().bottom(), (2.0, color));
            })
        });
    }

    fn shared_effect(&self, ui: &mut Ui, id: &AssetId) {
        let Some(effect) = self.view.project.bundle.get::<Effect>(&id.name) else { return };
        if heading(ui, self.view, id, effect, Row::flat(&format!("{} (shared)", id.name))) {
            self.view.ask(Intent::Open(id.clone()));
        }
    }
}

/// An effect's row, with what it does and its worst problem. Says whether it was clicked.
fn heading(ui: &mut Ui, view: &View, id: &AssetId, effect: &Effect, row: Row) -> bool {
    let (_, line) = ui.allocate_space(vec2(ui.available_width(), ROW));
    let sentence = if ui.is_rect_visible(line) { effect::sentence(view, id, effect) } else { String::new() };
    let problems = view.problems.iter().filter_map(|problem| problem.diagnostic());
    let worst = problems.filter(|problem| problem.asset == *id).map(|problem| problem.code.severity()).min();
    let marks = Vec::from_iter(worst.map(|severity| view.palette.severity(severity)));
    ui.painter().rect_filled(line, RADIUS, view.palette.raised);
    let (left, right) = line.split_left_right_at_x(line.right() - ROW);
    let row = Row { detail: &sentence, icon: Some(view.palette.kind(Kind::Effect)), marks, ..row };
    let response = row.show(&mut ui.new_child(UiBuilder::new().max_rect(left))).response;
    let name = format!("Open {} by itself", id.name);
    if at_the_right(ui, right, |ui| widgets::icon_button(ui, icon::ARROW_SQUARE_OUT, &name)).clicked() {
        view.ask(Intent::Open(id.clone()));
    }
    response.on_hover_text(format!("{}: {sentence}", id.name)).clicked()
}
