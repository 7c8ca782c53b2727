//! The editor for action lists.

use egui::Ui;
use egui_phosphor::regular as icon;
use gasworks_analysis::report::role_noun;
use gasworks_core::authoring::*;
use gasworks_project::edit::arena::first_spawn;
use gasworks_project::edit::turns::duration_unit;
use intents::Intent;

use crate::node::next_line;
use crate::{Field, Form, spawn};

pub fn texts(action: &Action) -> (&'static str, &'static str) {
    match action {
        Action::ApplyEffect { .. } => ("Apply effect", "Puts another effect on someone"),
        Action::RemoveEffects { .. } => ("Remove effects", "Takes away effects, cooldowns or stacks"),
        Action::AdjustDuration { .. } => ("Adjust duration", "Shortens or extends effects and cooldowns"),
        Action::Modify { .. } => ("Modify", "Changes an attribute's base for good"),
        Action::SendEvent { .. } => ("Send event", "Tells effects and abilities that listen"),
        Action::PlayCue { .. } => ("Play cue", "Fires a sound or a particle system"),
        Action::AddTag { .. } => ("Add tag", "Gives a tag until it is removed"),
        Action::RemoveTag { .. } => ("Remove tag", "Takes back a tag that was added"),
        Action::SetLevel { .. } => ("Set level", "Of an actor or one of its abilities"),
        Action::Push { .. } => ("Push", "Knocks someone back, or pulls them in"),
        Action::Despawn { .. } => ("Despawn", "Takes an actor out of the fight"),
        Action::SetTarget { .. } => ("Set target", "Makes the source aim at the target"),
        Action::Spawn { .. } => ("Spawn", "Brings in pets, totems or a wave"),
        Action::Activate { .. } => ("Activate ability", "Tries to start abilities"),
        Action::Cancel { .. } => ("Cancel abilities", "Stops those with certain tags"),
        Action::Press { .. } => ("Press input", "As if a player had"),
        Action::Release { .. } => ("Release input", "As if a player had"),
        Action::Calculate { .. } => ("Calculate", "Runs a calculation and its actions"),
        Action::Set { .. } => ("Set variable", "Changes one of this asset's variables"),
        Action::Reply { .. } => ("Reply", "Changes the event's value for its sender"),
        Action::RemoveSelf { .. } => ("Remove itself", "Ends this effect now"),
    }
}

/// A verb, and the name that it is about.
fn subject(action: &Action) -> Option<(&'static str, &Name)> {
    match action {
        Action::ApplyEffect { effect, .. } => Some(("Apply", effect.name())),
        Action::Modify { attribute, .. } => Some(("Modify", attribute.name())),
        Action::SendEvent { tag, .. } => Some(("Send", tag.name())),
        Action::PlayCue { tag, .. } => Some(("Play", tag.name())),
        Action::AddTag { tag, .. } => Some(("Add", tag.name())),
        Action::RemoveTag { tag, .. } => Some(("Remove", tag.name())),
        Action::Spawn { actor, .. } => Some(("Spawn", actor.name())),
        Action::Calculate { calculation, .. } => Some(("Calculate", calculation.name())),
        _ => None,
    }
}

/// Its title with what it is about, such as "Modify Health".
pub fn headline(action: &Action) -> String {
    subject(action)
        .filter(|(_, name)| !name.is_empty())
        .map_or_else(|| texts(action).0.to_owned(), |(verb, name)| format!("{verb} {name}"))
}

/// The room that its fields need on a node.
pub fn face_width(action: &Action) -> f32 {
    let name = match action {
        Action::RemoveEffects { matching, .. } => matching.effect.as_ref().map(|effect| effect.name()),
        _ => subject(action).map(|(_, name)| name),
    };
    let letters = name.map_or(0, |name| name.as_str().chars().count());
    let least = if matches!(action, Action::ApplyEffect { .. }) { 130.0 } else { 150.0 };
    (50.0 + 7.5 * letters as f32).clamp(least, 250.0)
}

/// Whether any of the fields that fold away is in use, or the action says nothing without them.
fn has_details(action: &Action) -> bool {
    let is_particular = match action {
        Action::ApplyEffect { by, level, set_by_caller, stacks, delay, linked, .. } => {
            *linked
                || *by != Role::Source
                || level.is_some()
                || !set_by_caller.is_empty()
                || *stacks != Formula::ONE
                || *delay != Formula::default()
        }
        Action::Calculate { inputs, scoped_modifiers, .. } => !(inputs.is_empty() && scoped_modifiers.is_empty()),
        Action::SetLevel { ability, .. } => ability.is_some(),
        Action::Spawn { actor, linked, .. } => actor.is_empty() || *linked || spawn::asides(action).is_some(),
        Action::RemoveEffects { matching, .. } | Action::AdjustDuration { matching, .. } => matching.is_empty(),
        _ => false,
    };
    is_particular || action.to_and_when().1.is_some() || unusual_role(action).is_some()
}

fn unusual_role(action: &Action) -> Option<Role> {
    let blank = Action::blanks().into_iter().find(|blank| texts(blank) == texts(action))?;
    action.to_and_when().0.copied().filter(|to| Some(to) != blank.to_and_when().0)
}

/// To whom and when, where the fields that say so are out of sight.
fn asides(ui: &mut Ui, action: &Action, to: Option<Role>) {
    let to = to.map(|to| format!("to the {}", role_noun(to)));
    let link = matches!(action, Action::ApplyEffect { linked: true, .. } | Action::Spawn { linked: true, .. })
        .then(|| "linked: ends with this".to_owned());
    let when = action.to_and_when().1.as_ref().map(|when| format!("if {when}"));
    for aside in [to, spawn::asides(action), link, when].into_iter().flatten() {
        next_line(ui);
        ui.label(egui::RichText::new(icon::ARROW_ELBOW_DOWN_RIGHT).weak());
        widgets::summary(ui, aside);
    }
}

impl Form<'_> {
    /// The cards alone, for a list whose heading has the button that adds one.
    pub fn action_cards(&mut self, ui: &mut Ui, actions: &mut Vec<Action>) {
        self.in_actions = true;
        self.cards(ui, actions, "action", |form, ui, action| {
            let ((title, help), is_open) = (texts(action), form.is_item_open(ui, has_details(action)));
            form.item(
                ui,
                action,
                has_details(action),
                |_, ui, _| {
                    _ = widgets::one_line(ui, title, widgets::theme::body(), widgets::theme::palette(ui).text)
                        .on_hover_text(help)
                },
                |form, ui, action| {
                    form.action_main(ui, action);
                    if !is_open {
                        asides(ui, action, unusual_role(action));
                    }
                },
                Self::action_details,
            )
        });
        self.in_actions = false;
    }

    /// One of each action that means something here.
    pub fn fresh_actions(&self) -> Vec<Action> {
        let mut actions = Action::blanks();
        actions.retain_mut(|action| match action {
            Action::Set { variable, .. } => {
                self.place.has_variables() && self.variables.first().map(|first| variable.clone_from(first)).is_some()
            }
            Action::Reply { .. } => self.place.can_reply(),
            Action::RemoveSelf { .. } => self.place.is_in_effect(),
            _ => true,
        });
        for action in &mut actions {
            match action {
                Action::Push { distance, seconds, .. } => (*distance, *seconds) = (200.0.into(), 0.25.into()),
                Action::Spawn { .. } => *action = first_spawn(ActorName::default(), false),
                _ => {}
            }
        }
        actions
    }

    /// On a node that is this one action: its main fields, and whom it happens to.
    pub fn action_face(&mut self, ui: &mut Ui, action: &mut Action) {
        self.in_actions = true;
        self.action_main(ui, action);
        let word = match action {
            Action::ApplyEffect { .. } | Action::SendEvent { .. } | Action::AddTag { .. } => "to",
            Action::RemoveEffects { .. } | Action::RemoveTag { .. } => "from",
            _ => "on",
        };
        let has_main = !matches!(action, Action::Despawn { .. });
        if let (Some(to), _) = action.to_and_when_mut() {
            if has_main {
                next_line(ui);
                widgets::subdued(ui, word);
            }
            self.inline(ui, "to", "To", to, Self::role);
        }
        asides(ui, action, None);
        self.in_actions = false;
    }

    /// On a node that has a list of them: the main fields of each, and a cross that removes it.
    pub fn action_lines(&mut self, ui: &mut Ui, actions: &mut Vec<Action>) {
        self.in_actions = true;
        let mut removed = None;
        for (index, action) in actions.iter_mut().enumerate() {
            let is_effect = matches!(action, Action::ApplyEffect { .. });
            if is_effect {
                self.at(index, |form| form.action_main(ui, action));
            } else {
                widgets::subdued(ui, texts(action).0);
            }
            if widgets::icon_button(ui, icon::X, &format!("Remove “{}”", headline(action))).clicked() {
                removed = Some(index);
            }
            if !is_effect {
                next_line(ui);
                self.at(index, |form| form.action_main(ui, action));
            }
            asides(ui, action, unusual_role(action));
            next_line(ui);
        }
        if let Some(index) = removed {
            self.did("remove action");
            actions.remove(index);
        }
        self.in_actions = false;
    }

    /// All of one action, on a page of its own.
    pub fn action_rows(&mut self, ui: &mut Ui, action: &mut Action) {
        self.in_actions = true;
        let (title, help) = texts(action);
        self.field(ui, Field("", title, help), action, Self::action_main);
        self.action_details(ui, action);
        self.in_actions = false;
    }

    pub fn add_action(&mut self, ui: &mut Ui, actions: &mut Vec<Action>) {
        let button =
            widgets::named(widgets::quiet_button(ui, icon::PLUS, "Add action"), &format!("Add to {}", self.label));
        widgets::menu(&button, |ui| {
            for action in self.fresh_actions() {
                let (title, help) = texts(&action);
                if widgets::explained_item(ui, title, help, false).clicked() {
                    self.did(format!("add {title}"));
                    self.view.ask(Intent::Reveal(self.asset.clone(), self.path.join(actions.len())));
                    actions.push(action);
                }
            }
        });
    }

    /// A labelled list inside something else.
    pub fn actions(&mut self, ui: &mut Ui, field: Field, actions: &mut Vec<Action>) {
        self.listing(ui, field, actions, Self::add_action, Self::action_cards);
    }

    /// The fields on an action's first row.
    fn action_main(&mut self, ui: &mut Ui, action: &mut Action) {
        match action {
            Action::ApplyEffect { effect, .. } => self.inline(ui, "effect", "Effect", effect, Self::reference),
            Action::RemoveEffects { matching, .. }
                if self.is_on_node && (Query { effect: None, ..matching.clone() }).is_empty() =>
            {
                self.at("matching", |form| {
                    form.inline(ui, "effect", "Effect", &mut matching.effect, Self::optional_reference("Choose effect"))
                })
            }
            Action::RemoveEffects { matching, .. } => self.query_summary(ui, matching),
            Action::AdjustDuration { matching, seconds, .. } => {
                let bundle = &self.view.project.bundle;
                let adjusted = matching.effect.as_ref().and_then(|effect| bundle.get::<Effect>(effect));
                let unit =
                    duration_unit(&adjusted.map(|effect| bundle.whole_effect(effect).duration).unwrap_or_default());
                widgets::subdued(ui, "by");
                self.inline(ui, "seconds", "Seconds", seconds, |form, ui, by| {
                    form.formula_in(ui, by, &unit, unit != "s")
                });
            }
            Action::Modify { attribute, op, magnitude, .. } => {
                self.inline(ui, "attribute", "Attribute", attribute, Self::reference);
                self.operation(ui, op, magnitude);
            }
            Action::SendEvent { tag, value, .. } | Action::PlayCue { tag, value, .. } => {
                self.inline(ui, "tag", "Tag", tag, Self::reference);
                widgets::subdued(ui, "with");
                self.inline(ui, "value", "Value", value, Self::formula);
            }
            Action::AddTag { tag, .. } | Action::RemoveTag { tag, .. } => {
                self.inline(ui, "tag", "Tag", tag, Self::reference)
            }
            Action::SetLevel { level, .. } => self.inline(ui, "level", "Level", level, Self::amount),
            Action::Activate { ability, tag, .. } => {
                self.inline(ui, "ability", "Ability", ability, Self::optional_reference("No ability"));
                widgets::subdued(ui, "and all tagged");
                self.inline(ui, "tag", "Tag", tag, Self::optional_reference("No tag"));
            }
            Action::Cancel { tags, .. } => self.inline(ui, "tags", "Tags", tags, Self::references),
            Action::Press { input, .. } | Action::Release { input, .. } => {
                self.inline(ui, "input", "Input", input, Self::reference)
            }
            Action::Calculate { calculation, inputs, .. } => {
                let before = calculation.clone();
                self.inline(ui, "calculation", "Calculation", calculation, Self::reference);
                let called =
                    self.view.project.bundle.get::<Calculation>(calculation).filter(|_| *calculation != before);
                // Left at a default of 0 out of sight, an input would quietly make it do nothing.
                if let Some((first, default)) = called.and_then(|called| called.inputs.first()) {
                    if self.place == Place::Hook && inputs.is_empty() && default.0 == 0.0 {
                        inputs.push((first.clone(), "value".into()));
                    }
                    self.view.ask(Intent::Reveal(self.asset.clone(), self.path.join("inputs").join(first)));
                }
            }
            Action::Set { variable, value, .. } => {
                self.inline(ui, "variable", "Variable", variable, Self::variable);
                widgets::subdued(ui, "to");
                self.inline(ui, "value", "Value", value, Self::formula);
            }
            Action::Reply { value, .. } => self.inline(ui, "value", "Value", value, Self::formula),
            Action::Push { distance, seconds, .. } => {
                widgets::subdued(ui, "by").on_hover_text("Away from the other actor. Below 0 it pulls.");
                self.inline(ui, "distance", "Distance", distance, Self::amount);
                if self.is_on_node {
                    next_line(ui);
                }
                widgets::subdued(ui, "in");
                self.inline(ui, "seconds", "Seconds", seconds, Self::seconds);
            }
            Action::Spawn { actor, count, .. } => {
                self.inline(ui, "actor", "Actor", actor, Self::reference);
                if self.is_on_node {
                    next_line(ui);
                }
                widgets::subdued(ui, "×");
                self.inline(ui, "count", "Count", count, Self::amount);
            }
            Action::Despawn { to, .. } if *to == Role::Source && !self.is_on_node => {
                _ = widgets::summary(ui, "the source")
            }
            Action::SetTarget { .. } => _ = widgets::summary(ui, "the source aims at the target"),
            Action::Despawn { .. } | Action::RemoveSelf { .. } => {}
        }
    }

    pub fn operation(&mut self, ui: &mut Ui, op: &mut Op, magnitude: &mut Formula) {
        self.inline(ui, "op", "Operation", op, Self::choice);
        self.inline(ui, "magnitude", "Magnitude", magnitude, Self::formula);
    }

    fn variable(&mut self, ui: &mut Ui, name: &mut Name) {
        widgets::menu(&self.named(widgets::drop_down(ui, name.as_str(), 0.0)), |ui| {
            self.variables.iter().for_each(|offered| _ = ui.selectable_value(name, offered.clone(), offered.as_str()));
        });
    }

    /// The rest. Every field is named here, so that a new one does not compile until it is shown.
    fn action_details(&mut self, ui: &mut Ui, action: &mut Action) {
        let (to, when) = action.to_and_when_mut();
        self.field(
            ui,
            Field("when", "Only when", "The action is skipped unless this formula is true."),
            when,
            Self::condition,
        );
        if let Some(to) = to {
            self.field(ui, Field("to", "To", "Whom the action happens to."), to, Self::role);
        }
        match action {
            Action::ApplyEffect { effect: _, by, level, set_by_caller, stacks, delay, linked, to: _, when: _ } => {
                self.link(ui, "What it applies is taken off again", linked);
                self.field(ui, Field("by", "By", "Who counts as the new effect's source."), by, Self::role);
                self.field(
                    ui,
                    Field("level", "Level", "The new effect's level."),
                    level,
                    Self::optional("Same level", Formula::ONE, Self::amount),
                );
                self.field(
                    ui,
                    Field("stacks", "Stacks", "How many stacks it adds, if it stacks."),
                    stacks,
                    Self::amount,
                );
                self.field(
                    ui,
                    Field("delay", "Delay", "It is made now, and lands this much later."),
                    delay,
                    Self::seconds,
                );
                let help =
                    "Values that the effect reads with caller(Tag). Those that this one was given are passed on too.";
                self.referenced_values(
                    ui,
                    Field("set_by_caller", "Set by caller", help),
                    set_by_caller,
                    "value",
                    |_| Formula::default(),
                    Self::formula,
                );
            }
            Action::RemoveEffects { matching, stacks, limit, order, to: _, when: _ } => {
                self.inline(ui, "matching", "Matching", matching, Self::query_rows);
                self.field(
                    ui,
                    Field("stacks", "Stacks", "How many stacks each one loses."),
                    stacks,
                    Self::optional("All stacks", Formula::ONE, Self::amount),
                );
                self.field(
                    ui,
                    Field("limit", "At most", "How many of the matching effects are touched."),
                    limit,
                    Self::optional("All of them", Formula::ONE, Self::amount),
                );
                self.field(ui, Field("order", "Order", "Which go first, when not all do."), order, Self::choice);
            }
            Action::AdjustDuration { matching, seconds: _, to: _, when: _ } => {
                self.inline(ui, "matching", "Matching", matching, Self::query_rows)
            }
            Action::SetLevel { level: _, ability, to: _, when: _ } => {
                self.field(
                    ui,
                    Field("ability", "Of", "Sets this ability's level instead of the actor's."),
                    ability,
                    Self::optional_reference("The actor"),
                );
            }
            Action::Calculate { calculation, inputs, scoped_modifiers, when: _ } => {
                self.at("inputs", |form| form.calculation_inputs(ui, calculation, inputs));
                self.scoped_modifiers(ui, scoped_modifiers);
            }
            Action::Spawn { .. } => self.spawn_details(ui, action),
            Action::Modify { attribute: _, op: _, magnitude: _, to: _, when: _ }
            | Action::Push { distance: _, seconds: _, to: _, when: _ }
            | Action::Despawn { to: _, when: _ }
            | Action::SetTarget { when: _ }
            | Action::SendEvent { tag: _, value: _, to: _, when: _ }
            | Action::PlayCue { tag: _, value: _, to: _, when: _ }
            | Action::AddTag { tag: _, to: _, when: _ }
            | Action::RemoveTag { tag: _, to: _, when: _ }
            | Action::Activate { ability: _, tag: _, to: _, when: _ }
            | Action::Cancel { tags: _, to: _, when: _ }
            | Action::Press { input: _, to: _, when: _ }
            | Action::Release { input: _, to: _, when: _ }
            | Action::Set { variable: _, value: _, when: _ }
            | Action::Reply { value: _, when: _ }
            | Action::RemoveSelf { when: _ } => {}
        }
    }

    /// The row of `linked`, where it can mean something. `what_happens` starts its tooltip.
    pub fn link(&mut self, ui: &mut Ui, what_happens: &str, linked: &mut bool) {
        if let Some(maker) = self.maker().or(linked.then_some("what applied it")) {
            let (help, meaning) = (format!("{what_happens} when {maker} ends."), format!("Ends with {maker}"));
            self.field(ui, Field("linked", "Linked", &help), linked, Self::switch(&meaning));
        }
    }

    /// What an action here could be linked to: an entry or a run that has not ended yet (E13).
    fn maker(&self) -> Option<&'static str> {
        let bundle = &self.view.project.bundle;
        match (bundle.assets.get(&self.asset)?, self.path.0.first()?) {
            (_, Segment::Field("on_expiry" | "on_end")) => None,
            (Asset::Effect(own), _) if bundle.whole_effect(own).duration != Duration::Instant => Some("this effect"),
            (Asset::Ability(_), _) => Some("this ability"),
            (Asset::Calculation(_), _) => Some("what runs this"),
            _ => None,
        }
    }
}
