//! The nodes of an ability's graph: how each looks, its pins, and its fields.

use egui::Ui;
use egui_phosphor::regular as icon;
use gasworks_analysis::report::{capitalised, counted};
use gasworks_core::authoring::*;
use gasworks_project::edit::live::without_live;
use gasworks_project::words::flight_phrases;

use crate::{Field, Form, action, targets};

pub struct Look {
    pub title: String,
    pub help: &'static str,
    pub icon: &'static str,
    /// Its family's, among the palette's hues.
    pub hue: usize,
}

pub fn look(node: &Node) -> Look {
    const LIFE: usize = 0;
    const DEED: usize = 1;
    const FLOW: usize = 6;
    const TIME: usize = 5;
    const WAIT: usize = 4;
    const REACH: usize = 3;
    let (title, help, icon, hue) = match node {
        Node::Commit { .. } => ("Commit", "Pays the cost and starts the cooldown", icon::COINS, LIFE),
        Node::End => ("End", "Stops the ability and all its flows", icon::STOP, LIFE),
        Node::Do { actions, .. } => {
            let (title, help) = match &actions[..] {
                [only] => (action::texts(only).0.to_owned(), action::texts(only).1),
                [] => ("Do nothing".to_owned(), "Has no actions yet, and goes straight on"),
                several => (format!("Do {}", counted(several.len(), "action")), "Runs its actions in order"),
            };
            return Look { title, help, icon: icon::SPARKLE, hue: DEED };
        }
        Node::Branch { .. } => ("Branch", "Goes one way or the other", icon::GIT_FORK, FLOW),
        Node::Repeat { .. } => ("Repeat", "Runs at once, and again every so often", icon::REPEAT, FLOW),
        Node::Delay { .. } => ("Delay", "Waits, as for a cast time", icon::TIMER, TIME),
        Node::Montage { .. } => ("Montage", "An animation, with notifies and windows", icon::FILM_STRIP, TIME),
        Node::WaitEvent { .. } => ("Wait for event", "Goes on when its owner hears one", icon::EAR, WAIT),
        Node::WaitInput { .. } => ("Wait for input", "Goes on at a press or a release", icon::GAME_CONTROLLER, WAIT),
        Node::WaitUntil { .. } => ("Wait until", "Goes on once a formula is true", icon::HOURGLASS, WAIT),
        Node::WaitAttribute { .. } => ("Wait for change", "Goes on when an attribute changes", icon::PULSE, WAIT),
        Node::Targets { .. } => ("Targets", "Runs for each actor in an area", icon::CROSSHAIR, REACH),
        Node::Dash { .. } => ("Dash", "Moves its owner toward the target", icon::PERSON_SIMPLE_RUN, REACH),
        Node::WeaponTrace { .. } => ("Weapon trace", "Swings a blade, which hits each actor once", icon::SWORD, REACH),
        Node::Projectile { .. } => ("Projectile", "Flies, and acts on whom it hits", icon::ARROW_UP_RIGHT, REACH),
    };
    Look { title: title.into(), help, icon, hue }
}

/// The node menu: each action by itself, then the other nodes, with values that work.
pub fn fresh_nodes(form: &Form) -> Vec<Node> {
    let mut doing = form.fresh_actions().into_iter().map(|action| Node::Do { actions: vec![action], then: Pin::new() });
    let mut others = Node::blanks();
    others.retain(|node| !matches!(node, Node::Do { .. }));
    others.sort_by_key(|node| match node {
        Node::Commit { .. } | Node::Delay { .. } => 0,
        Node::Projectile { .. } | Node::Targets { .. } | Node::Montage { .. } => 1,
        Node::Branch { .. } | Node::Repeat { .. } => 2,
        Node::End => 3,
        _ => 4,
    });
    for node in &mut others {
        match node {
            Node::Delay { seconds, .. } | Node::Montage { seconds, .. } => *seconds = Formula::ONE,
            Node::Repeat { times, every, .. } => (*times, *every) = (Some(3.0.into()), Formula::ONE),
            Node::Branch { condition, .. } | Node::WaitUntil { condition, .. } => *condition = Formula::ONE,
            Node::Dash { distance, seconds, .. } => (*distance, *seconds) = (500.0.into(), 0.2.into()),
            Node::WeaponTrace { reach, seconds, .. } => (*reach, *seconds) = (150.0.into(), 0.2.into()),
            Node::Projectile { speed, range, .. } => (*speed, *range) = (1500.0.into(), 1500.0.into()),
            _ => {}
        }
    }
    // The commonest come first, to be in sight without a search.
    doing.next().into_iter().chain(others).chain(doing).collect()
}

/// Of full height from the start, so that words at its left are level with the controls after them.
pub fn next_line(ui: &mut Ui) {
    ui.end_row();
    ui.set_row_height(widgets::theme::ROW);
}

/// The room that its fields need on the canvas.
pub fn face_width(node: &mut Node) -> f32 {
    const FOR_TEXT: f32 = 190.0;
    let mut has_text = false;
    visit_numbers(node, &mut |path, number| {
        // Those that are only in Details lie deeper, or have a line that is cut to fit.
        has_text |= path.0.len() <= 3 && matches!(number, Numeric::Formula(Formula::Text(_)));
    });
    let of_actions = |actions: &[Action]| actions.iter().map(action::face_width).fold(0.0, f32::max);
    let width: f32 = match node {
        Node::End => return 0.0,
        Node::Do { actions, .. } if actions.len() == 1 => of_actions(actions),
        Node::Do { actions, .. } | Node::Projectile { actions, .. } => (of_actions(actions) + 42.0).max(164.0),
        Node::Delay { .. } => 124.0,
        Node::Commit { .. } | Node::Dash { .. } | Node::WeaponTrace { .. } => 146.0,
        Node::Targets { r#where: None, order_by: None, .. } => 160.0,
        _ => FOR_TEXT,
    };
    if has_text { width.max(FOR_TEXT) } else { width }
}

/// What Details calls the fields that are also on the node. Actions have rows of their own there.
fn main_label(node: &Node) -> Option<&'static str> {
    Some(match node {
        Node::End | Node::Do { .. } => return None,
        Node::Commit { .. } => "Commits",
        Node::Branch { .. } | Node::WaitUntil { .. } => "Condition",
        Node::Delay { .. } | Node::Montage { .. } => "Lasts",
        Node::Repeat { .. } => "Repeats",
        Node::WaitEvent { .. } | Node::WaitInput { .. } | Node::WaitAttribute { .. } => "Waits for",
        Node::Targets { .. } => "Finds",
        Node::Dash { .. } => "Moves",
        Node::WeaponTrace { .. } => "Swings",
        Node::Projectile { .. } => "Flies",
    })
}

const TIMEOUT: Field =
    Field("timeout", "Times out", "After this long it stops waiting, and goes on from its “Timed out” pin.");
const ONCE: Field = Field("once", "Only once", "Off, it goes on each time and keeps waiting.");

pub const SIDE: Field = Field("side", "Hits", "Whom it can hit. It never hits its owner.");
pub const TAGS: Field = Field("tags", "Their tags", "Only actors whose tags pass this.");

impl Form<'_> {
    /// A labelled line on a node for each.
    pub fn sizes<const N: usize>(&mut self, ui: &mut Ui, sizes: [(&'static str, &'static str, &mut Formula); N]) {
        for (index, (key, label, size)) in sizes.into_iter().enumerate() {
            if index > 0 {
                next_line(ui);
            }
            widgets::subdued(ui, label);
            self.inline(ui, key, label, size, Self::amount);
        }
    }

    /// As it is written, or else the longest that it was in the preview.
    fn montage_length(&mut self, seconds: &Formula) -> Option<f64> {
        without_live(seconds).constant().or_else(|| Some(self.at("seconds", |form| form.previewed())?.most))
    }

    /// What stands on the node itself.
    pub fn node_face(&mut self, ui: &mut Ui, node: &mut Node) {
        self.node_main(ui, node);
        for line in targets::lines(&self.view.project.bundle, node).into_iter().chain(flight_phrases(node)) {
            next_line(ui);
            widgets::summary(ui, capitalised(&line));
        }
        match node {
            Node::Montage { seconds, notifies, windows, .. } => {
                next_line(ui);
                let length = self.montage_length(seconds);
                self.montage_timeline(ui, length, notifies, windows);
            }
            Node::Projectile { actions, .. } => {
                next_line(ui);
                widgets::subdued(ui, "On a hit");
                self.at("actions", |form| {
                    let effect = form.add_reference(ui, "effect");
                    next_line(ui);
                    form.action_lines(ui, actions);
                    actions.extend(effect.map(|effect| Action::apply(effect, None, Map::default())));
                });
            }
            Node::WaitEvent { timeout: Some(timeout), .. }
            | Node::WaitInput { timeout: Some(timeout), .. }
            | Node::WaitUntil { timeout: Some(timeout), .. } => {
                next_line(ui);
                widgets::subdued(ui, "For up to");
                self.inline(ui, "timeout", "Timeout", timeout, Self::seconds);
            }
            _ => {}
        }
    }

    fn node_main(&mut self, ui: &mut Ui, node: &mut Node) {
        match node {
            Node::End => {}
            Node::Commit { only, .. } => {
                let options = [
                    (None, "Cost and cooldown", ""),
                    (Some(CommitPart::Cost), "Only the cost", ""),
                    (Some(CommitPart::Cooldown), "Only the cooldown", ""),
                ];
                self.inline(ui, "only", "Commits", only, |form, ui, only| {
                    _ = form.named(widgets::choice(ui, only, &options))
                });
            }
            Node::Do { actions, .. } => self.at("actions", |form| match &mut actions[..] {
                [only] => form.at(0, |form| form.action_face(ui, only)),
                [] => form.add_action(ui, actions),
                _ => form.action_lines(ui, actions),
            }),
            Node::Branch { condition, .. } | Node::WaitUntil { condition, .. } => {
                self.inline(ui, "condition", "Condition", condition, |form, ui, condition| {
                    let mut edited = Some(condition.clone()).filter(|condition| *condition != "".into());
                    form.condition(ui, &mut edited);
                    *condition = edited.unwrap_or("".into());
                })
            }
            Node::Delay { seconds, .. } | Node::Montage { seconds, .. } => {
                self.inline(ui, "seconds", "Seconds", seconds, Self::live_seconds)
            }
            Node::Repeat { times, every, .. } => {
                widgets::subdued(ui, "Every");
                self.inline(ui, "every", "Every", every, Self::live_seconds);
                next_line(ui);
                widgets::subdued(ui, "Times");
                self.inline(ui, "times", "Times", times, Self::optional("For ever", 3.0.into(), Self::amount));
            }
            Node::WaitEvent { tag, .. } => self.inline(ui, "tag", "Event", tag, Self::reference),
            Node::WaitInput { edge, input, .. } => {
                self.inline(ui, "edge", "Edge", edge, Self::choice);
                self.inline(ui, "input", "Input", input, Self::optional_reference("Its own input"));
            }
            Node::WaitAttribute { attribute, .. } => {
                self.inline(ui, "attribute", "Attribute", attribute, Self::reference)
            }
            Node::Targets { side, shape, .. } => {
                self.inline(ui, "side", "Side", side, Self::choice);
                next_line(ui);
                self.at("shape", |form| form.shape(ui, shape));
            }
            Node::Dash { distance, seconds, .. } => {
                self.sizes(ui, [("distance", "Distance", distance), ("seconds", "Seconds", seconds)])
            }
            Node::WeaponTrace { reach, seconds, .. } => {
                self.sizes(ui, [("reach", "Reach", reach), ("seconds", "Seconds", seconds)])
            }
            Node::Projectile { speed, range, .. } => {
                self.sizes(ui, [("speed", "Speed", speed), ("range", "Range", range)])
            }
        }
    }

    /// Every field is named here, so that a new one does not compile until it is shown.
    pub fn node_details(&mut self, ui: &mut Ui, node: &mut Node) {
        if let Some(label) = main_label(node) {
            self.field(ui, Field("", label, look(node).help), node, Self::node_main);
        }
        let timeout_editor = || Self::optional("Never", Formula::ONE, Self::seconds);
        match node {
            Node::End
            | Node::Commit { only: _, then: _, failed: _ }
            | Node::Branch { condition: _, then: _, otherwise: _ }
            | Node::Delay { seconds: _, then: _ }
            | Node::Dash { distance: _, seconds: _, then: _ }
            | Node::Repeat { times: _, every: _, each: _, then: _ } => {}
            Node::Do { actions, then: _ } if actions.len() == 1 => {
                self.at("actions", |form| form.at(0, |form| form.action_rows(ui, &mut actions[0])));
                self.field(ui, Field("", "And then", "More actions on this one node."), actions, Self::add_action);
            }
            Node::Do { actions, then: _ } => {
                self.actions(ui, Field("actions", "Actions", "They run in order."), actions)
            }
            Node::Montage { name, seconds, rate, notifies, windows, then: _, interrupted: _ } => {
                self.field(ui, Field("name", "Animation", "The name by which the game finds it."), name, Self::text);
                self.field(
                    ui,
                    Field("rate", "Rate", "How fast it plays. All its times divide by this."),
                    rate,
                    Self::live_rate,
                );
                let length = self.montage_length(seconds).unwrap_or(1.0);
                self.montage_marks(ui, length, notifies, windows);
            }
            Node::WaitEvent { tag: _, once, timeout, then: _, timed_out: _ } => {
                self.field(ui, ONCE, once, Self::flag);
                self.field(ui, TIMEOUT, timeout, timeout_editor());
            }
            Node::WaitInput { edge: _, input: _, timeout, then: _, timed_out: _ }
            | Node::WaitUntil { condition: _, timeout, then: _, timed_out: _ } => {
                self.field(ui, TIMEOUT, timeout, timeout_editor());
            }
            Node::WaitAttribute { attribute: _, once, then: _ } => self.field(ui, ONCE, once, Self::flag),
            Node::WeaponTrace { reach: _, radius, from, until, seconds: _, substeps, side, tags, each: _, then: _ } => {
                self.field(
                    ui,
                    Field("from", "From angle", "Degrees from straight ahead at the start. Left is positive."),
                    from,
                    Self::number,
                );
                self.field(
                    ui,
                    Field("until", "To angle", "Degrees from straight ahead at the end. Left is positive."),
                    until,
                    Self::number,
                );
                self.field(ui, Field("radius", "Blade radius", "Half of the blade's thickness."), radius, Self::amount);
                let help =
                    "Tests in each sixtieth of a second. With too few, a fast swing passes through a thin target.";
                self.field(ui, Field("substeps", "Sub-steps", help), substeps, Self::count);
                self.field(ui, SIDE, side, Self::choice);
                self.requirement(ui, TAGS, tags);
            }
            Node::Projectile { .. } => self.projectile_details(ui, node),
            Node::Targets { .. } => self.targets_details(ui, node),
        }
    }

    /// The nodes that a pin runs, where there are several to put in order.
    pub fn pin_order(&mut self, ui: &mut Ui, label: &str, pin: &mut Pin) {
        if pin.len() > 1 {
            self.listing(
                ui,
                Field("", label, "The nodes that this pin runs, in order."),
                pin,
                |_, ui, _| _ = widgets::subdued(ui, "in this order"),
                |form, ui, pin| {
                    let mut place = 1..;
                    form.cards(ui, pin, "wire", |form, ui, name| {
                        form.short_item(
                            ui,
                            |_, ui| _ = ui.label(format!("{}.  {name}", place.next().unwrap_or_default())),
                            |_, _| {},
                        )
                    });
                },
            );
        }
    }
}
