//! A calculation as nodes and wires. They are derived from its formulas, and every edit is to their text.

use std::collections::HashSet;

use gasworks_core::authoring::*;

use crate::edit::operands::{Operand, OperandKind, operands, replaced, substitute};

/// What a node stands for.
#[derive(Clone, PartialEq)]
pub enum Part {
    Input(Name),
    Read(String),
    Step(Name),
    Result,
    Action(usize),
}

impl Part {
    /// Its key in the layout. No step can have a dot in its name, so the others start with one.
    pub fn key(&self) -> String {
        match self {
            Self::Input(name) | Self::Step(name) => name.to_string(),
            Self::Read(text) => format!(".read {text}"),
            Self::Result => ".result".into(),
            Self::Action(index) => format!(".action {index}"),
        }
    }

    pub fn path(&self) -> Option<FieldPath> {
        match self {
            Self::Input(name) => Some(FieldPath::of("inputs").join(name)),
            Self::Step(name) => Some(FieldPath::of("steps").join(name)),
            Self::Result => Some(FieldPath::of("result")),
            Self::Action(index) => Some(FieldPath::of("actions").join(*index)),
            Self::Read(_) => None,
        }
    }

    /// How a formula names its value.
    pub fn text(&self) -> Option<String> {
        match self {
            Self::Input(name) | Self::Step(name) => Some(quoted(name.as_str())),
            Self::Read(text) => Some(text.clone()),
            Self::Result | Self::Action(_) => None,
        }
    }

    pub fn is(&self, operand: &OperandKind) -> bool {
        match (self, operand) {
            (Self::Input(name) | Self::Step(name), OperandKind::Local(named)) => name.matches(named),
            // A step may have the name of a later format's term, such as `elapsed`, and wins over it.
            (Self::Input(name) | Self::Step(name), OperandKind::Read(read)) => name.key() == fold(read),
            (Self::Read(text), OperandKind::Read(read)) => fold(text) == fold(read),
            _ => false,
        }
    }

    /// Its formulas, each with the word that introduces it.
    pub fn formulas<'c>(&self, calculation: &'c mut Calculation) -> Vec<(String, &'c mut Formula)> {
        let only =
            |formula: Option<&'c mut Formula>| formula.map(|formula| (String::new(), formula)).into_iter().collect();
        match self {
            Self::Step(name) => {
                only(calculation.steps.iter_mut().find(|(step, _)| step == name).map(|(_, formula)| formula))
            }
            Self::Result => only(calculation.result.as_mut()),
            Self::Action(index) => calculation.actions.get_mut(*index).map(action_formulas).unwrap_or_default(),
            Self::Input(_) | Self::Read(_) => Vec::new(),
        }
    }
}

/// An input pin: which of its node's formulas it is in, and where.
pub struct Socket {
    formula: usize,
    pub operand: Operand,
    /// What is written after it, if it is its formula's last.
    pub tail: String,
}

pub fn parts(calculation: &Calculation) -> Vec<Part> {
    let named =
        calculation.inputs.names().cloned().map(Part::Input).chain(calculation.steps.names().cloned().map(Part::Step));
    let mut parts: Vec<Part> = named
        .chain(calculation.result.as_ref().map(|_| Part::Result))
        .chain((0..calculation.actions.len()).map(Part::Action))
        .collect();
    let mut copy = calculation.clone();
    let used: Vec<Operand> =
        parts.iter().flat_map(|part| sockets(part, &mut copy)).map(|(_, socket)| socket.operand).collect();
    // A read that is wired to nothing yet is kept in the layout alone.
    let loose = calculation
        .layout
        .names()
        .filter_map(|key| key.as_str().strip_prefix(".read "))
        .map(|text| OperandKind::Read(text.to_owned()));
    for read in used.into_iter().map(|operand| operand.kind).chain(loose) {
        if let (OperandKind::Read(text), false) = (&read, parts.iter().any(|part| part.is(&read))) {
            parts.push(Part::Read(text.clone()));
        }
    }
    parts
}

/// Each with what is written before it, which is its label.
pub fn sockets(part: &Part, calculation: &mut Calculation) -> Vec<(String, Socket)> {
    let mut sockets = Vec::new();
    for (index, (word, formula)) in part.formulas(calculation).into_iter().enumerate() {
        let (text, mut done) = (formula.to_string(), 0);
        let mut calls = Vec::new();
        let mut shown = |between: &str| in_words(between, &mut calls);
        let found = operands(&text);
        for (place, operand) in found.iter().enumerate() {
            let label = format!("{} {}", if place == 0 { &word } else { "" }, shown(&text[done..operand.span.start]));
            done = operand.span.end;
            let tail = if place + 1 == found.len() { shown(&text[done..]) } else { String::new() };
            sockets.push((label.trim().to_owned(), Socket { formula: index, operand: operand.clone(), tail }));
        }
    }
    sockets
}

/// The text between two operands, for reading. `calls` has each open bracket's function and argument.
fn in_words(text: &str, calls: &mut Vec<(Option<Function>, usize)>) -> String {
    let (mut words, mut function) = (String::new(), None);
    for token in tokens(text) {
        match token.kind {
            TokenKind::Open => calls.push((function, 0)),
            TokenKind::Close => _ = calls.pop(),
            TokenKind::Comma => {
                if let Some((_, argument)) = calls.last_mut() {
                    *argument += 1;
                }
            }
            _ => {}
        }
        function = text[token.span.clone()].to_lowercase().parse().ok();
        words += match (&text[token.span], calls.last()) {
            (",", Some((Some(Function::If), 1))) => " then ",
            (",", Some((Some(Function::If), _))) => " else ",
            (",", Some((Some(Function::Clamp), 1))) => " at least ",
            (",", Some((Some(Function::Clamp), _))) => " at most ",
            (",", Some((Some(Function::Calc), 1))) => " of ",
            (",", Some((Some(Function::ByLevel), _))) => " then ",
            (",", Some((Some(Function::Roll), _))) => " d ",
            (",", _) | ("&&", _) => " and ",
            ("||", _) => " or ",
            ("!", _) => " not ",
            ("*", _) => " × ",
            ("/", _) => " ÷ ",
            ("-", _) => " − ",
            ("+", _) => " + ",
            (">=", _) => " ≥ ",
            ("<=", _) => " ≤ ",
            (written, _) => written,
        };
    }
    words.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Writes `text` in place of the operand at a pin.
pub fn fill(calculation: &mut Calculation, part: &Part, pin: usize, text: &str) {
    if let Some((_, socket)) = sockets(part, calculation).into_iter().nth(pin) {
        let (_, formula) = part.formulas(calculation).swap_remove(socket.formula);
        *formula = replaced(&formula.to_string(), &socket.operand.span, text);
    }
}

pub fn connect(calculation: &mut Calculation, from: &Part, to: &Part, pin: usize) -> Result<(), String> {
    if let (Part::Step(from), Part::Step(to)) = (from, to) {
        if from == to {
            return Err(format!("That would make a loop: {to} cannot use its own value."));
        } else if depends_on(calculation, from, to) {
            return Err(format!("That would make a loop: {from} already depends on {to}."));
        }
    }
    if let Some(text) = from.text() {
        fill(calculation, to, pin, &text);
    }
    Ok(())
}

fn depends_on(calculation: &Calculation, step: &Name, other: &Name) -> bool {
    let (mut pending, mut seen) = (vec![step.clone()], HashSet::new());
    while let Some(step) = pending.pop() {
        let used = calculation
            .steps
            .find(&step)
            .filter(|_| seen.insert(step.key().to_owned()))
            .map(|formula| operands(&formula.to_string()));
        for operand in used.into_iter().flatten() {
            pending.push(match operand.kind {
                OperandKind::Local(name) => name,
                OperandKind::Read(text) => text.as_str().into(),
                OperandKind::Literal { .. } => continue,
            });
        }
    }
    seen.contains(other.key())
}

/// Rewrites every use of a part's value.
pub fn replace_uses(calculation: &mut Calculation, part: &Part, text: &str) {
    for user in parts(calculation) {
        for (_, formula) in user.formulas(calculation) {
            substitute(formula, |operand| part.is(operand).then(|| text.to_owned()));
        }
    }
}

/// Renames a step or an input, in the formulas that use it too.
pub fn rename(calculation: &mut Calculation, old: &Name, new: &Name) {
    replace_uses(calculation, &Part::Step(old.clone()), &quoted(new.as_str()));
    let inputs = calculation.inputs.iter_mut().map(|(name, _)| name);
    let names = inputs
        .chain(calculation.steps.iter_mut().map(|(name, _)| name))
        .chain(calculation.layout.iter_mut().map(|(name, _)| name));
    names.filter(|name| name.matches(old)).for_each(|name| name.clone_from(new));
}

/// The formulas of an action that are in use, each with the word that introduces it.
fn action_formulas(action: &mut Action) -> Vec<(String, &mut Formula)> {
    fn keyed<K: Named>(map: &mut Map<K, Formula>) -> impl Iterator<Item = (String, &mut Formula)> {
        map.iter_mut().map(|(key, formula)| (format!("{} =", key.name()), formula))
    }
    fn set<'f>(
        formulas: impl IntoIterator<Item = (&'static str, Option<&'f mut Formula>)>,
    ) -> Vec<(String, &'f mut Formula)> {
        formulas.into_iter().filter_map(|(word, formula)| Some((word.to_owned(), formula?))).collect()
    }
    let (mut formulas, when) = match action {
        Action::ApplyEffect { level, set_by_caller, stacks, delay, when, .. } => {
            let (stacks, delay) = (
                Some(stacks).filter(|stacks| **stacks != Formula::ONE),
                Some(delay).filter(|delay| **delay != Formula::default()),
            );
            (
                keyed(set_by_caller)
                    .chain(set([("level", level.as_mut()), ("stacks", stacks), ("delay", delay)]))
                    .collect(),
                when,
            )
        }
        Action::Calculate { inputs, scoped_modifiers, when, .. } => {
            let scoped =
                scoped_modifiers.iter_mut().map(|scoped| (scoped.attribute.to_string(), &mut scoped.magnitude));
            (keyed(inputs).chain(scoped).collect(), when)
        }
        Action::RemoveEffects { stacks, limit, when, .. } => {
            (set([("stacks", stacks.as_mut()), ("at most", limit.as_mut())]), when)
        }
        Action::AdjustDuration { seconds: amount, when, .. } | Action::Modify { magnitude: amount, when, .. } => {
            (set([("by", Some(amount))]), when)
        }
        Action::SendEvent { value, when, .. } | Action::PlayCue { value, when, .. } | Action::Reply { value, when } => {
            (set([("with", Some(value))]), when)
        }
        Action::SetLevel { level: value, when, .. } | Action::Set { value, when, .. } => {
            (set([("to", Some(value))]), when)
        }
        Action::Push { distance, seconds, when, .. } => (set([("by", Some(distance)), ("in", Some(seconds))]), when),
        Action::Spawn { count, spread, seconds, level, when, .. } => {
            let spread = Some(spread).filter(|spread| **spread != Formula::default());
            let optional = [("spread", spread), ("for", seconds.as_mut()), ("level", level.as_mut())];
            (set([("count", Some(count))].into_iter().chain(optional)), when)
        }
        Action::Despawn { when, .. }
        | Action::SetTarget { when }
        | Action::AddTag { when, .. }
        | Action::RemoveTag { when, .. }
        | Action::Activate { when, .. }
        | Action::Cancel { when, .. }
        | Action::Press { when, .. }
        | Action::Release { when, .. }
        | Action::RemoveSelf { when } => (Vec::new(), when),
    };
    formulas.extend(set([("when", when.as_mut())]));
    formulas
}
