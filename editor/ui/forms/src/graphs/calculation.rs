//! A calculation's graph.

use canvas::{Contents, Gesture, Graph, Loose, Offer, Wire};
use egui::Ui;
use egui_phosphor::regular as icon;
use gasworks_analysis::report::value_range;
use gasworks_core::authoring::*;
use gasworks_project::edit::calculation_parts::{Part, Socket, connect, fill, parts, sockets};
use gasworks_project::edit::operands::OperandKind;

use super::calculation_edits::{add, delete, excerpt, insert};
use super::calculation_menu::{Addition, offers};
use super::{NODE_WIDTH, NUDGE, alarm, canvas_id, offset_to, pin_down, position};
use crate::{Form, action};

struct Model {
    parts: Vec<Part>,
    sockets: Vec<Vec<Socket>>,
    graph: Graph,
}

/// Names a read on the pin that it is wired to. Its own node has the whole of it.
fn pin_label(read: &str) -> String {
    let mut arguments = read.trim_end_matches(')').split(['(', ',']).skip(1).map(str::trim);
    let subject =
        arguments.find(|word| !["source", "target"].contains(word)).filter(|_| read.len() > 22).unwrap_or(read);
    widgets::shortened(if subject.len() > 22 { subject.rsplit('.').next().unwrap_or(subject) } else { subject }, 22)
        .into()
}

fn model(form: &Form, ui: &Ui, calculation: &Calculation) -> Model {
    let width = |text: &str| widgets::text_width(ui, text);
    let (parts, palette, mut copy) = (parts(calculation), form.view.palette, calculation.clone());
    let mut model = Model { sockets: Vec::new(), graph: Graph::default(), parts };
    for (index, part) in model.parts.iter().enumerate() {
        let (labels, sockets): (Vec<String>, Vec<Socket>) = sockets(part, &mut copy).into_iter().unzip();
        let source = |socket: &Socket| model.parts.iter().position(|part| part.is(&socket.operand.kind));
        model.graph.wires.extend(
            sockets
                .iter()
                .enumerate()
                .filter_map(|(pin, socket)| Some(Wire { from: (source(socket)?, 0), to: (index, pin) })),
        );
        let (title, icon, hue) = match part {
            Part::Input(name) => (name.to_string(), icon::SIGN_IN, 5),
            Part::Read(text) => (text.clone(), icon::EYE, 3),
            Part::Step(name) => (name.to_string(), icon::FUNCTION, 6),
            Part::Result => ("Result".to_owned(), icon::FLAG_CHECKERED, 1),
            Part::Action(index) => {
                (format!("{}. {}", index + 1, action::headline(&calculation.actions[*index])), icon::LIGHTNING, 1)
            }
        };
        let value = match part {
            Part::Action(_) => deed(form, part),
            _ => value_of(form, part).map(|samples| format!("= {}", value_range(samples))),
        }
        .unwrap_or_default();
        let alarm = part.path().and_then(|path| alarm(form, &path));
        let widest_row = labels.iter().zip(&sockets).map(|(label, socket)| {
            let operand = match &socket.operand.kind {
                OperandKind::Literal { value, .. } => width(&value.to_string()).max(36.0) + 28.0,
                OperandKind::Local(name) => width(name.as_str()),
                OperandKind::Read(text) => width(&pin_label(text)),
            };
            width(label) + operand + width(&socket.tail) + 24.0
        });
        // A source has no rows of its own, so its value goes on its pin.
        let is_source = matches!(part, Part::Input(_) | Part::Read(_));
        let heading = width(&title) * 1.08 + if is_source { 24.0 } else { width(&value).max(44.0) + 36.0 };
        model.graph.nodes.push(canvas::Node {
            key: part.key(),
            width: widest_row.fold(heading, f32::max).max(if alarm.is_some() { NODE_WIDTH } else { 64.0 }).ceil(),
            subtitle: String::new(),
            value: if is_source { String::new() } else { value.clone() },
            title,
            icon,
            color: palette.hues[hue],
            inputs: labels,
            outputs: part.text().map(|_| if is_source { value } else { String::new() }).into_iter().collect(),
            position: position(&calculation.layout, &part.key()),
            has_fields: alarm.is_some(),
            alarm,
            is_fixed: false,
            is_lit: false,
        });
        model.sockets.push(sockets);
    }
    model
}

/// What an action did in the preview.
fn deed(form: &Form, action: &Part) -> Option<String> {
    let (values, path) = (&form.view.outcome()?.values, action.path()?);
    let value = |field| values.get(&(form.asset.clone(), path.join(field)));
    let amount = ["magnitude", "value", "seconds"]
        .into_iter()
        .find_map(value)
        .map(|samples| format!("= {}", value_range(*samples)));
    amount.or_else(|| {
        value("when").map(|when| if when.least == 0.0 && when.most == 0.0 { "skipped" } else { "runs" }.into())
    })
}

fn value_of(form: &Form, part: &Part) -> Option<Samples> {
    let outcome = form.view.outcome()?;
    match part {
        Part::Step(_) | Part::Result => outcome.values.get(&(form.asset.clone(), part.path()?)).copied(),
        _ => outcome.probed.get(&(form.asset.clone(), part.key())).copied(),
    }
}

pub fn show(form: &mut Form, ui: &mut Ui, calculation: &mut Calculation) {
    let (model, id) = (model(form, ui, calculation), canvas_id(&form.asset));
    if let Some(revealed) = form.revealing() {
        canvas::reveal(
            ui.ctx(),
            id,
            model
                .parts
                .iter()
                .filter(|part| part.path().is_some_and(|path| revealed.starts_with(&path.0)))
                .map(Part::key),
        );
    }
    let shown = canvas::show(ui, id, &model.graph, &mut Nodes { form, calculation, model: &model });
    let Some(gesture) = shown.gesture else { return };
    let mut edited = calculation.clone();
    pin_down(&mut edited.layout, &model.graph, &shown.positions);
    let chosen = |nodes: Vec<usize>| nodes.into_iter().map(|node| model.parts[node].clone()).collect::<Vec<_>>();
    let select = |parts: Vec<Part>| canvas::select(ui.ctx(), id, parts.iter().map(Part::key));
    let copy = |parts: &[Part], from: &Calculation| ui.ctx().copy_text(Asset::from(excerpt(from, parts)).to_ron());
    let done = match gesture {
        Gesture::Move => Ok("move nodes".to_owned()),
        Gesture::Arrange => Ok("arrange the nodes".to_owned()),
        Gesture::Connect(Wire { from, to }) => {
            connect(&mut edited, &model.parts[from.0], &model.parts[to.0], to.1).map(|()| "add a wire".to_owned())
        }
        Gesture::Disconnect(wires) => {
            wires.iter().rev().for_each(|wire| {
                fill(&mut edited, &model.parts[wire.to.0], wire.to.1, &stand_in(form, &model.parts[wire.from.0]))
            });
            Ok("remove a wire".to_owned())
        }
        Gesture::Add { value, at, loose } => {
            let part = add(&mut edited, value, at);
            select(vec![part.clone()]);
            let wired = match loose {
                Some(Loose::Output((from, _))) => connect(&mut edited, &model.parts[from], &part, 0),
                Some(Loose::Input((to, pin))) => connect(&mut edited, &part, &model.parts[to], pin),
                None => Ok(()),
            };
            wired.map(|()| "add a node".to_owned())
        }
        Gesture::Delete(nodes) => Ok(delete(form, &mut edited, &chosen(nodes))),
        Gesture::Copy(nodes) => return copy(&chosen(nodes), &edited),
        Gesture::Cut(nodes) => {
            let parts = chosen(nodes);
            copy(&parts, &edited);
            Ok(delete(form, &mut edited, &parts))
        }
        Gesture::Duplicate(nodes) => {
            let excerpt = excerpt(&edited, &chosen(nodes));
            select(insert(&mut edited, excerpt, NUDGE));
            Ok("duplicate nodes".to_owned())
        }
        Gesture::Paste { text, at } => {
            match Asset::from_ron(Kind::Calculation, &text).ok().as_ref().and_then(Calculation::of) {
                Some(pasted) => {
                    select(insert(&mut edited, pasted.clone(), offset_to(&pasted.layout, at)));
                    Ok("paste nodes".to_owned())
                }
                None => Err("The clipboard holds no nodes of a calculation.".to_owned()),
            }
        }
        Gesture::Open(_) => return form.view.run(intents::Command::Show(intents::Panel::Details)),
    };
    match done {
        Ok(what) => {
            form.did(what);
            *calculation = edited;
        }
        Err(reason) => canvas::refuse(ui.ctx(), id, reason),
    }
}

/// What takes a wire's place: the value that it carried, so that nothing else changes at once.
pub fn stand_in(form: &Form, part: &Part) -> String {
    gasworks_analysis::report::number(value_of(form, part).map_or(0.0, |samples| samples.least))
}

struct Nodes<'f, 'a> {
    form: &'f mut Form<'a>,
    calculation: &'f mut Calculation,
    model: &'f Model,
}

impl Contents for Nodes<'_, '_> {
    type Offered = Addition;

    fn input(&mut self, ui: &mut Ui, (node, pin): canvas::Pin, label: &str) {
        let (part, Socket { operand, tail, .. }) = (&self.model.parts[node], &self.model.sockets[node][pin]);
        ui.spacing_mut().item_spacing.x = 4.0;
        if !label.is_empty() {
            widgets::subdued(ui, label);
        }
        match &operand.kind {
            &OperandKind::Literal { value, is_percent } => {
                let (mut edited, unit) = (value, if is_percent { "%" } else { "" });
                let field = widgets::number_field(ui, &mut edited, false).response;
                self.form.sweepable(
                    &widgets::named(field, &format!("Operand {pin} of {}", part.key())),
                    part.path().as_ref(),
                );
                if edited != value {
                    self.form.did("change a number");
                    fill(self.calculation, part, pin, &format!("{}{unit}", edited + 0.0));
                }
                if is_percent {
                    widgets::subdued(ui, unit);
                }
            }
            OperandKind::Local(name) => _ = ui.add(egui::Label::new(name.as_str()).extend()),
            OperandKind::Read(text) => _ = ui.add(egui::Label::new(pin_label(text)).extend()),
        }
        if !tail.is_empty() {
            widgets::subdued(ui, tail);
        }
    }

    fn fields(&mut self, ui: &mut Ui, node: usize) {
        let outer = std::mem::replace(&mut self.form.path, self.model.parts[node].path().unwrap_or_default());
        self.form.show_problems(ui);
        self.form.path = outer;
    }

    fn offers(&self, loose: Option<Loose>) -> Vec<Offer<Addition>> {
        offers(self.form, self.calculation, loose)
    }
}
