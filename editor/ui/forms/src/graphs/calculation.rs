//! A calculation's graph.

use canvas::{Contents, Graph, Loose, Offer, Wire};
use egui::Ui;
use egui_phosphor::regular as icon;
use gasworks_core::authoring::*;
use gasworks_project::edit::calculation_parts::{Part, Socket, fill, parts, sockets};
use gasworks_project::edit::operands::OperandKind;

use super::calculation_edits::carry_out;
use super::calculation_menu::{Addition, offers};
use super::calculation_values::Previewed;
use super::{NODE_WIDTH, alarm, canvas_id, comments, position};
use crate::{Form, action};

pub struct Model {
    pub parts: Vec<Part>,
    sockets: Vec<Vec<Socket>>,
    pub graph: Graph,
}

/// Names a read on the pin that it is wired to. Its own node has the whole of it.
fn pin_label(read: &str) -> String {
    let mut arguments = read.trim_end_matches(')').split(['(', ',']).skip(1).map(str::trim);
    let subject =
        arguments.find(|word| !["source", "target"].contains(word)).filter(|_| read.len() > 22).unwrap_or(read);
    widgets::shortened(if subject.len() > 22 { subject.rsplit('.').next().unwrap_or(subject) } else { subject }, 22)
        .into()
}

fn model(form: &Form, ui: &Ui, calculation: &Calculation, previewed: &Previewed) -> Model {
    let width = |text: &str| widgets::text_width(ui, text);
    let (parts, palette, mut copy) = (parts(calculation), form.view.palette, calculation.clone());
    let comments = comments(&calculation.comment_boxes);
    let graph = Graph { comments, has_layout: true, ..Graph::default() };
    let mut model = Model { sockets: Vec::new(), graph, parts };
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
        let value = previewed.words(part);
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
            passage: (matches!(part, Part::Step(_)) && !labels.is_empty()).then_some((0, 0)),
            inputs: labels,
            outputs: part.text().map(|_| if is_source { value } else { String::new() }).into_iter().collect(),
            position: position(&calculation.layout, &part.key()),
            has_fields: alarm.is_some(),
            alarm,
            ..Default::default()
        });
        model.sockets.push(sockets);
    }
    model
}

pub fn show(form: &mut Form, ui: &mut Ui, calculation: &mut Calculation) {
    let previewed = Previewed::new(ui.ctx(), form.view, &form.asset);
    let (model, id) = (model(form, ui, calculation, &previewed), canvas_id(&form.asset));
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
    let shown =
        canvas::show(ui, id, &model.graph, &mut Nodes { form, calculation, model: &model, previewed: &previewed });
    if let Err(reason) = carry_out(form, ui, calculation, (&model, &previewed), shown) {
        canvas::refuse(ui.ctx(), id, reason);
    }
}

struct Nodes<'f, 'a> {
    form: &'f mut Form<'a>,
    calculation: &'f mut Calculation,
    model: &'f Model,
    previewed: &'f Previewed<'a>,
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

    fn tools(&mut self, ui: &mut Ui, takes_keys: bool) {
        ui.add_space(8.0);
        self.previewed.stepper(ui, takes_keys);
        ui.add_space(6.0);
    }

    fn offers(&self, loose: Option<Loose>) -> Vec<Offer<Addition>> {
        offers(self.form, self.calculation, loose)
    }
}
