//! The editor for formulas: a constant, a row of ranks, one of the four named kinds, or free text.

use egui::{RichText, Ui};
use egui_phosphor::regular as icon;
use gasworks_analysis::report::{rounded, value_range};
use gasworks_core::authoring::*;
use gasworks_project::edit::ranks::Ranks;
use strum::VariantArray;
use widgets::theme::palette;

use crate::formula_text::Language;
use crate::reference::Sort;
use crate::shape::{Core, Part, Shaped};
use crate::shorthand::with_dice;
use crate::{Form, ranks};

/// Left beside a formula's text for its value.
const VALUE_ROOM: f32 = 72.0;

#[derive(Clone, Copy, PartialEq, VariantArray)]
enum Style {
    Constant,
    ByLevel,
    Scalable,
    AttributeBased,
    Calculated,
    SetByCaller,
    Free,
}

impl Style {
    fn texts(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::Constant => (icon::HASH, "Constant", "A plain number. Type a formula into it to change that."),
            Self::ByLevel => (ranks::ICON, "By level", "A value for each rank"),
            Self::Scalable => (icon::CHART_LINE, "Scalable float", "Follows a curve over levels"),
            Self::AttributeBased => (icon::SLIDERS_HORIZONTAL, "Attribute based", "Follows an attribute"),
            Self::Calculated => (icon::MATH_OPERATIONS, "Custom calculation", "A calculation's result"),
            Self::SetByCaller => (icon::SIGN_IN, "Set by caller", "Given when it is applied"),
            Self::Free => (icon::FUNCTION, "Formula", "Anything, typed"),
        }
    }

    fn of(core: &Core) -> Self {
        match core {
            Core::Curve(_) => Self::Scalable,
            Core::Attribute { .. } => Self::AttributeBased,
            Core::Calculation(_) => Self::Calculated,
            Core::Caller(_) => Self::SetByCaller,
        }
    }
}

/// `2d4` is `roll(2, 4)`, unless it is one of these variables.
fn typed(text: &str, variables: &[Name]) -> Formula {
    let constant = text.trim().parse().ok().filter(|value: &f64| value.is_finite());
    constant.map_or_else(|| with_dice(text, variables).as_str().into(), Formula::Constant)
}

/// Whether it rolls dice, so that its values in the preview are not its range.
fn is_rolled(formula: &Formula) -> bool {
    let Formula::Text(text) = formula else { return false };
    let is_call = |pair: &[Token]| {
        matches!(&pair[0].kind, TokenKind::Word(word) if matches!(fold(word).as_str(), "roll" | "random"))
            && pair[1].kind == TokenKind::Open
    };
    tokens(text).collect::<Vec<_>>().windows(2).any(is_call)
}

/// What a formula's editor remembers.
#[derive(Clone, Default)]
struct Memory {
    /// The text as typed, while it is edited as text. It stays so even if it fits a kind.
    text: Option<String>,
    wants_focus: bool,
    /// The two additions of a named kind are shown even while they are 0.
    shows_additions: bool,
}

impl Form<'_> {
    pub fn formula(&mut self, ui: &mut Ui, formula: &mut Formula) {
        self.formula_in(ui, formula, "", false);
    }

    pub fn seconds(&mut self, ui: &mut Ui, formula: &mut Formula) {
        self.formula_in(ui, formula, "s", false);
    }

    /// A formula whose constant moves in whole steps.
    pub fn amount(&mut self, ui: &mut Ui, formula: &mut Formula) {
        self.formula_in(ui, formula, "", true);
    }

    /// Always text, and unset while that is empty.
    pub fn condition(&mut self, ui: &mut Ui, condition: &mut Option<Formula>) {
        self.condition_or(ui, condition, "Always");
    }

    pub fn condition_or(&mut self, ui: &mut Ui, condition: &mut Option<Formula>, unset: &'static str) {
        widgets::remembering(ui, ui.id().with(("condition", &self.path)), |ui, memory: &mut Memory| {
            let variables = self.variables.clone();
            let as_condition = |text: &str| (!text.is_empty()).then(|| typed(text, &variables));
            let text = memory.text.take().filter(|text| as_condition(text) == *condition);
            let text = text.unwrap_or_else(|| condition.as_ref().map(Formula::to_string).unwrap_or_default());
            let mut edited = None;
            self.reserving(VALUE_ROOM, |form| edited = form.code_field(ui, &text, Language::Condition(unset), false));
            if let Some(edited) = &edited {
                *condition = as_condition(edited);
            }
            memory.text = Some(edited.unwrap_or(text));
            if let Some(Samples { least, most }) = self.previewed() {
                show_value(
                    ui,
                    if least != most && (least == 0.0 || most == 0.0) {
                        "true at times"
                    } else if least == 0.0 {
                        "= false"
                    } else {
                        "= true"
                    },
                    None,
                );
            }
        });
    }

    fn memory_id(&self, ui: &Ui) -> egui::Id {
        ui.id().with(("formula", &self.path))
    }

    /// Whether the keyboard is in this formula's text, and that is all of `formula`.
    pub fn is_being_typed(&self, ui: &Ui, formula: &Formula) -> bool {
        let (memory, field) = (self.memory_id(ui), self.code_id(ui));
        ui.memory(|memory| memory.has_focus(field))
            && ui
                .data(|data| data.get_temp::<Memory>(memory)?.text)
                .is_some_and(|text| typed(&text, &self.variables) == *formula)
    }

    pub fn formula_in(&mut self, ui: &mut Ui, formula: &mut Formula, unit: &str, is_whole: bool) {
        widgets::remembering(ui, self.memory_id(ui), |ui, memory: &mut Memory| {
            // An undo, or a row that moved, has put another formula here.
            memory.text.take_if(|text| typed(text, &self.variables) != *formula && formula.to_string() != *text);
            let shaped = if let Formula::Text(text) = &*formula { Shaped::of(text) } else { None };
            // An expectation or a metric is a question, and no magnitude.
            let is_observed = self.place == Place::Observer;
            let style = match (&*formula, &shaped) {
                _ if memory.text.is_some() || is_observed => Style::Free,
                (Formula::Constant(_), _) => Style::Constant,
                (_, Some(shaped)) => Style::of(&shaped.core),
                (_, None) if Ranks::of(formula).is_some() => Style::ByLevel,
                (_, None) => Style::Free,
            };
            let chosen = if is_observed { None } else { self.style_menu(ui, style) };
            let value = self.previewed().filter(|_| style != Style::Constant);
            let fault = self.previewed_fault();
            let sign = match value {
                _ if self.is_lower_bound() => "≥",
                Some(_) if is_rolled(formula) => "rolled",
                _ => "=",
            };
            let value_text = value.map(|samples| value_text(sign, samples, unit));
            let value_room =
                value_text.as_ref().map_or(0.0, |text| widgets::text_width(ui, text) + 12.0).max(VALUE_ROOM);
            match (style, shaped.clone()) {
                (Style::Constant | Style::ByLevel, _) => {
                    if let Some(text) = self.number_or_ranks(ui, formula, is_whole) {
                        *formula = typed(&text, &self.variables);
                    }
                }
                (Style::Free, _) | (_, None) => self.reserving(value_room, |form| {
                    let text = memory.text.clone().unwrap_or_else(|| formula.to_string());
                    if let Some(edited) =
                        form.code_field(ui, &text, Language::Formula, std::mem::take(&mut memory.wants_focus))
                    {
                        *formula = typed(&edited, &form.variables);
                        memory.text = Some(edited);
                    }
                }),
                (_, Some(mut edited)) => {
                    self.shaped(ui, &mut edited, &mut memory.shows_additions);
                    if Some(&edited) != shaped.as_ref() {
                        *formula = edited.to_string().as_str().into();
                    }
                }
            }
            match (value_text, fault) {
                (_, Some((color, words))) => {
                    ui.add(egui::Label::new(RichText::new("fault").color(color)).extend()).on_hover_text(words);
                }
                (Some(text), None) => show_value(ui, &text, value),
                (None, None) if !unit.is_empty() => _ = widgets::subdued(ui, unit),
                (None, None) => {}
            }
            if style == Style::Constant {
                self.by_level_button(ui, formula);
            }
            if let Some(chosen) = chosen.filter(|chosen| *chosen != style) {
                *memory = Memory {
                    text: (chosen == Style::Free).then(|| formula.to_string()),
                    wants_focus: chosen == Style::Free,
                    ..Memory::default()
                };
                self.restyle(ui, formula, shaped, chosen, value);
            }
        });
    }

    pub fn previewed(&self) -> Option<Samples> {
        self.view.outcome()?.values.get(&(self.asset.clone(), self.path.clone())).copied()
    }

    /// The colour and the words of a fault that the preview had at this field.
    fn previewed_fault(&self) -> Option<(egui::Color32, String)> {
        let faults = &self.view.outcome()?.faults;
        let fault = faults.iter().find(|fault| fault.site.asset == self.asset && fault.site.path == self.path)?;
        Some((self.view.palette.severity(fault.severity()).1, fault.sentence(&fault.when()) + "."))
    }

    /// Whether this is a time to kill, in a preview that did not finish (K7).
    fn is_lower_bound(&self) -> bool {
        let ([Segment::Field("metrics"), Segment::Key(name)], Some(outcome)) = (&self.path.0[..], self.view.outcome())
        else {
            return false;
        };
        let (simulation, run) = (&outcome.recording.simulation, &outcome.recording.run);
        outcome.scenario.metrics.position(name).is_some_and(|metric| simulation.is_lower_bound(run, metric))
    }

    fn style_menu(&mut self, ui: &mut Ui, style: Style) -> Option<Style> {
        let (icon, name, _) = style.texts();
        let button =
            widgets::named(widgets::glyph_button(ui, icon, palette(ui).accent), &format!("Kind of {}", self.label));
        let item = |ui: &mut Ui, offered: Style| {
            let (icon, name, help) = offered.texts();
            let has_meaning = match offered {
                Style::SetByCaller => self.place.has_function(Function::Caller),
                Style::ByLevel => self.has_levels(),
                _ => true,
            };
            (has_meaning
                && widgets::named(
                    widgets::explained_item(ui, &format!("{icon}  {name}"), help, offered == style),
                    name,
                )
                .clicked())
            .then_some(offered)
        };
        let button = button.on_hover_text(format!("{name}. Click for another kind of value."));
        widgets::menu(&button, |ui| Style::VARIANTS.iter().fold(None, |chosen, offered| item(ui, *offered).or(chosen)))?
    }

    /// Keeps what it can: the number as the coefficient, or the previewed value as the constant.
    fn restyle(
        &mut self,
        ui: &Ui,
        formula: &mut Formula,
        shaped: Option<Shaped>,
        style: Style,
        value: Option<Samples>,
    ) {
        let project = self.view.project;
        let first = |sort: Sort| sort.known(project).into_iter().next().map(|(name, _)| name).unwrap_or_default();
        let factor = shaped.as_ref().map_or(&*formula, |shaped| &shaped.coefficient);
        let coefficient = factor.constant().or_else(|| Ranks::of(factor)?.numbers()[0]).unwrap_or(1.0);
        let (core, coefficient) = match style {
            Style::Free => return,
            _ if shaped.is_some_and(|shaped| Style::of(&shaped.core) == style) => return,
            Style::Constant => {
                return *formula = formula.constant().or(value.map(|value| value.least)).unwrap_or(coefficient).into();
            }
            Style::ByLevel if Ranks::of(formula).is_some() => return,
            Style::ByLevel => return self.make_ranks(ui, formula),
            Style::Scalable => (Core::Curve(first(Sort::Curve)), coefficient),
            Style::Calculated => {
                let with_result =
                    project.bundle.all::<Calculation>().find(|(_, calculation)| calculation.result.is_some());
                (Core::Calculation(with_result.map(|(name, _)| name.clone()).unwrap_or_default().into()), 1.0)
            }
            Style::SetByCaller => {
                let data = project.declared_tags().find(|(tag, ..)| tag.key().starts_with("data."));
                (Core::Caller(data.map(|(tag, ..)| tag.clone()).unwrap_or_default()), 1_f64.copysign(coefficient))
            }
            Style::AttributeBased => {
                let who = if self.place.is_in_effect() || self.place == Place::Script { "source" } else { "self" };
                (
                    Core::Attribute {
                        who: who.into(),
                        attribute: first(Sort::Attribute).into(),
                        part: Part::Current,
                        is_snapshot: false,
                    },
                    1.0,
                )
            }
        };
        let (before, after) = Default::default();
        *formula = Shaped { coefficient: coefficient.into(), core, before, after }.to_string().as_str().into();
    }

    fn shaped(&mut self, ui: &mut Ui, shaped: &mut Shaped, shows_additions: &mut bool) {
        let Shaped { coefficient, core, before, after } = shaped;
        let (label, takes_additions) = (self.label.clone(), core.takes_additions());
        *shows_additions =
            takes_additions && (*shows_additions || *before != Formula::default() || *after != Formula::default());
        let part = |name: &str| format!("{label} {name}");
        self.number_or_ranks(ui, coefficient, false);
        // A curve is by level already.
        if !matches!(core, Core::Curve(_)) {
            self.by_level_button(ui, coefficient);
        }
        widgets::subdued(ui, if *shows_additions { "× (" } else { "×" });
        match core {
            Core::Curve(curve) => {
                self.inline(ui, "", &part("curve"), curve, |form, ui, curve| form.name_of(ui, Sort::Curve, curve, 0.0))
            }
            Core::Calculation(name) => self.inline(ui, "", &part("calculation"), name, Self::reference),
            Core::Caller(tag) => self.inline(ui, "", &part("tag"), tag, Self::reference),
            Core::Attribute { who, attribute, part: read, is_snapshot } => {
                self.attribute_reading(ui, who, read, is_snapshot);
                self.inline(ui, "", &part("attribute"), attribute, Self::reference);
            }
        }
        if takes_additions && !*shows_additions {
            *shows_additions =
                widgets::icon_button(ui, icon::PLUS_MINUS, "Add a number before or after multiplying").clicked();
        } else if *shows_additions {
            widgets::subdued(ui, "+");
            self.inline(ui, "", &part("added before"), before, Self::rankable);
            widgets::subdued(ui, ") +");
            self.inline(ui, "", &part("added after"), after, Self::rankable);
        }
    }

    /// Whose attribute is read, which part of it, and when.
    fn attribute_reading(&mut self, ui: &mut Ui, who: &mut Name, part: &mut Part, is_snapshot: &mut bool) {
        let parts = [
            (Part::Current, "", "Current value"),
            (Part::Base, " base", "Base value"),
            (Part::Bonus, " bonus", "Bonus: current minus base"),
        ];
        let part_word = parts.iter().find(|(offered, ..)| offered == part).map_or("", |(_, word, _)| word);
        let frozen = if *is_snapshot { format!("{} ", icon::CAMERA) } else { String::new() };
        let button = widgets::drop_down(ui, format!("{frozen}{who}{part_word}"), 0.0);
        let when = if *is_snapshot { "A snapshot, frozen when the effect is applied" } else { "Read live" };
        widgets::menu(&widgets::named(button, &format!("{} reading", self.label)).on_hover_text(when), |ui| {
            for &role in self.place.roles() {
                let whose = match role {
                    "self" => "Of its owner".to_owned(),
                    "owner" => "Of whoever spawned the source".to_owned(),
                    _ => format!("Of the {role}"),
                };
                if ui.selectable_label(who.key() == role, whose).clicked() {
                    *who = role.into();
                }
            }
            ui.separator();
            parts.into_iter().for_each(|(offered, _, name)| _ = ui.selectable_value(part, offered, name));
            if self.place.is_in_effect() || *is_snapshot {
                ui.separator();
                ui.selectable_value(is_snapshot, false, "Live: follows changes");
                ui.selectable_value(is_snapshot, true, "Snapshot: frozen when applied");
            }
        });
    }
}

fn value_text(sign: &str, samples: Samples, unit: &str) -> String {
    let (least, most) = (rounded(samples.least), rounded(samples.most));
    format!("{sign} {} {unit}", if least == most { least } else { format!("{least} to {most}") }).trim_end().to_owned()
}

fn show_value(ui: &mut Ui, value: &str, exactly: Option<Samples>) {
    let exactly = exactly
        .map(|samples| format!(": {}", value_range(samples, gasworks_analysis::report::number)))
        .unwrap_or_default();
    ui.add(egui::Label::new(RichText::new(value).color(palette(ui).accent)).extend())
        .on_hover_text(format!("Its value in the preview{exactly}"));
}
