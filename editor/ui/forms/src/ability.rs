//! The ability form, and the details of one node of its graph.

use egui::Ui;
use egui_phosphor::regular as icon;
use gasworks_analysis::report::{counted, listed};
use gasworks_core::authoring::{Ui as PlayerText, *};
use gasworks_project::edit::ability_pins::outlets;
use gasworks_project::edit::ability_pins::rewire;

use crate::graphs::ability::START;
use crate::{Field, Form, Section, canvas_id, node, values};

fn titled(key: &'static str, title: &'static str, help: &'static str) -> Section<'static> {
    Section::new(Field(key, title, help))
}

pub fn form(form: &mut Form, ui: &mut Ui, ability: &mut Ability) {
    let Ability {
        description,
        allow,
        data,
        tags,
        cancel_tags,
        block_tags,
        owned_tags,
        activation,
        target_tags,
        condition,
        cost,
        cooldown,
        charges,
        recharge,
        buffer,
        range,
        set_by_caller,
        triggers,
        instancing,
        retrigger,
        net_policy,
        variables,
        on_end,
        ui: shown,
        start: _,
        nodes: _,
        layout: _,
        comment_boxes: _,
    } = ability;
    form.plain(
        ui,
        titled("cost", "Cost", "What a Commit node spends. Typing a number makes or edits the cost effect."),
        cost,
        Form::cost,
    );
    let help = "How long it waits after a Commit node. Typing a number makes or edits the cooldown effect and its tag.";
    form.plain(ui, titled("cooldown", "Cooldown", help), cooldown, Form::cooldown);
    form.plain(
        ui,
        titled("charges", "Charges", "How many times it can be used before it has to wait for its cooldown."),
        charges,
        Form::amount,
    );
    if *charges != Formula::ONE || *recharge != Recharge::default() {
        let help = "Whether spent charges all come back at once, or one after another.";
        form.plain(ui, titled("recharge", "Recharge", help), recharge, Form::choice);
    }
    let help = "It fails while the centres of its owner and its target are further apart than this.";
    form.plain(ui, titled("range", "Range", help), range, Form::optional("Any distance", 500.0.into(), Form::amount));
    let help = "A press that comes too early waits this long, and starts it as soon as it can.";
    form.plain(ui, titled("buffer", "Input buffer", help), buffer, Form::seconds);
    form.own_effects(ui);
    form.rank_table(ui);
    form.plain(
        ui,
        titled("tags", "Tags", "Tags that describe it. Other abilities and effects block or cancel it by these."),
        tags,
        Form::references,
    );
    form.plain(
        ui,
        titled("owned_tags", "Owns", "Tags that its owner has while it runs."),
        owned_tags,
        Form::references,
    );
    form.plain(
        ui,
        titled("block_tags", "Blocks", "Abilities with these tags cannot start while it runs."),
        block_tags,
        Form::references,
    );
    form.plain(
        ui,
        titled("cancel_tags", "Cancels", "Abilities with these tags stop when it starts."),
        cancel_tags,
        Form::references,
    );
    form.requirement_part(
        ui,
        titled("activation", "Its owner", "The tags that its owner needs for it to start."),
        activation,
        "With any tags",
    );
    form.requirement_part(
        ui,
        titled("target_tags", "Its target", "The tags that its target needs for it to start."),
        target_tags,
        "With any tags",
    );
    form.plain(
        ui,
        titled("condition", "Condition", "A formula that must be true for it to start."),
        condition,
        Form::condition,
    );
    let section = titled("triggers", "Triggers", "What starts it, besides its input.");
    form.list_part(ui, section, &counted(triggers.len(), "trigger"), triggers, add_trigger, trigger_cards);
    let section =
        titled("variables", "Variables", "Numbers that its formulas read by name, and that Set variable nodes change.");
    let flaw = |name: &Name| name.flaw().or(is_reserved(name).then_some("formulas already use it"));
    let add = |form: &mut Form, ui: &mut Ui, variables: &mut _| form.add_named(ui, variables, "variable");
    form.list_part(ui, section, &listed(variables.names(), "and"), variables, add, |form, ui, variables| {
        form.named_rows(ui, variables, "variable", flaw, Form::number)
    });
    let section = titled("on_end", "On end", "Actions that run when it ends. “value” is 1 if it was cancelled.");
    form.list_part(ui, section, &counted(on_end.len(), "action"), on_end, Form::add_action, Form::action_cards);
    form.plain(
        ui,
        titled("instancing", "Instancing", "Whether it can run more than once at a time, and keeps its variables."),
        instancing,
        Form::choice,
    );
    if *instancing == Instancing::PerActor || *retrigger {
        form.plain(
            ui,
            titled("retrigger", "Restarts", "Starting it while it runs ends that run, instead of failing."),
            retrigger,
            Form::flag,
        );
    }
    form.plain(ui, titled("net_policy", "Net policy", "For the game: where it runs."), net_policy, Form::choice);
    let section = titled("", "Set by caller", "Values that every effect it applies can read with caller(Tag).")
        .open_if(!set_by_caller.is_empty());
    form.folded(ui, section, &listed(set_by_caller.names(), "and"), set_by_caller, |form, ui, values| {
        let field = Field("set_by_caller", "Values", "They are worked out each time it is tried.");
        form.referenced_values(ui, field, values, "value", |_| Formula::default(), Form::formula);
    });
    let summary = form.filled_in(shown);
    form.folded::<PlayerText>(
        ui,
        titled("ui", "For players", "Its name, icon and text in the game's interface."),
        &summary,
        shown,
        Form::player_text,
    );
    form.plain(ui, Section::new(values::DESCRIPTION), description, Form::paragraph);
    form.extras(ui, allow, data);
}

fn trigger_texts(trigger: &Trigger) -> (&'static str, &'static str) {
    match trigger {
        Trigger::Event(_) => ("Event", "Its owner hears an event"),
        Trigger::TagAdded(_) => ("Tag added", "Its owner gains a tag"),
        Trigger::TagPresent(_) => ("While tagged", "It stops again when the tag goes"),
        Trigger::Granted => ("Granted", "Once, for a passive ability"),
    }
}

fn add_trigger(form: &mut Form, ui: &mut Ui, triggers: &mut Vec<Trigger>) {
    widgets::menu(&widgets::quiet_button(ui, icon::PLUS, "Add trigger"), |ui| {
        let tagged = [Trigger::Event, Trigger::TagAdded, Trigger::TagPresent].map(|trigger| trigger(Tag::default()));
        for trigger in tagged.into_iter().chain([Trigger::Granted]) {
            let (title, help) = trigger_texts(&trigger);
            if widgets::explained_item(ui, title, help, false).clicked() {
                form.did("add a trigger");
                triggers.push(trigger);
            }
        }
    });
}

fn trigger_cards(form: &mut Form, ui: &mut Ui, triggers: &mut Vec<Trigger>) {
    form.cards(ui, triggers, "trigger", |form, ui, trigger| {
        let (title, help) = trigger_texts(trigger);
        form.short_item(
            ui,
            |_, ui| crate::form::field_label(ui, title, help),
            |form, ui| {
                if let Trigger::Event(tag) | Trigger::TagAdded(tag) | Trigger::TagPresent(tag) = trigger {
                    form.inline(ui, "", "Trigger tag", tag, Form::reference);
                }
            },
        )
    });
}

pub fn details(form: &mut Form, ui: &mut Ui, ability: &mut Ability) {
    let selected = canvas::selected(ui.ctx(), canvas_id(&form.asset));
    if selected.as_deref() == Some(START) {
        form.at("start", |form| form.pin_order(ui, "Start", &mut ability.start));
    }
    let Some(index) = selected.and_then(|key| ability.nodes.position(&key.as_str().into())) else {
        return self::form(form, ui, ability);
    };
    // Room for the carets that hang to the left of folded rows.
    let gutter = egui::Margin { left: 6, ..Default::default() };
    egui::Frame::NONE.inner_margin(gutter).show(ui, |ui| selected_node(form, ui, ability, index));
}

fn selected_node(form: &mut Form, ui: &mut Ui, ability: &mut Ability, index: usize) {
    let names: Vec<Name> = ability.nodes.names().cloned().collect();
    let (old, (name, node)) = (&names[index], &mut ability.nodes[index]);
    form.keep_problems_under(Some(&FieldPath::of("nodes").join(old)));
    let look = node::look(node);
    widgets::strong(ui, &look.title);
    ui.weak(format!("{}.", look.help));
    let is_taken = |name: &Name| !name.matches(old) && names.iter().any(|held| held.matches(name));
    form.field(ui, Field("", "Name", "Tells it from other nodes of its kind."), name, |form, ui, name| {
        form.key_name(ui, name, ui.available_width(), &is_taken, Name::flaw)
    });
    form.at("nodes", |form| {
        form.at(old, |form| {
            form.block(ui, old, |form, ui| {
                form.node_details(ui, node);
                outlets(node).into_iter().for_each(|outlet| form.pin_order(ui, &outlet.label, outlet.pin));
            });
            form.applied_effects(ui, node);
        })
    });
    let new = name.clone();
    if new != *old {
        canvas::select(ui.ctx(), canvas_id(&form.asset), [new.to_string()]);
        rewire(ability, |name| Some(if name.matches(old) { &new } else { name }.clone()));
        ability.layout.iter_mut().filter(|(key, _)| key.matches(old)).for_each(|(key, _)| key.clone_from(&new));
    }
}
