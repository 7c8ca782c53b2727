//! What a formula reads, and what a live one follows (V4).

use super::*;

/// A base or a snapshot, which no lasting modifier changes.
pub fn is_frozen(read: &Reference) -> bool {
    read.within.iter().any(|function| matches!(function, Function::Base | Function::Snapshot))
}

/// The first argument of each call of `function`, in the order written.
pub fn first_arguments(text: &str, function: Function) -> Vec<Expression> {
    if !text.to_ascii_lowercase().contains(function.name()) {
        return Vec::new();
    }
    let Ok(root) = parse(text) else { return Vec::new() };
    let (mut pending, mut found) = (vec![&root], Vec::new());
    while let Some(expression) = pending.pop() {
        match &expression.form {
            Form::Number(_) | Form::Word(_) => {}
            Form::Negate(operand) | Form::Not(operand) => pending.push(operand),
            Form::Chain(first, rest) => pending.extend(rest.iter().rev().map(|(_, operand)| operand).chain([&**first])),
            Form::Call(called, arguments) if *called == function => found.extend(arguments.first().cloned()),
            Form::Call(_, arguments) => pending.extend(arguments.iter().rev()),
        }
    }
    found
}

/// Whether a name in this formula is read from `owner`, as in `owner.Power` or `has_tag(owner, Tag)`.
fn is_of_owner(text: &str, read: &Reference) -> bool {
    let Some(span) = &read.span else { return false };
    let word = |token: Token| if let TokenKind::Word(word) = token.kind { Some(fold(&word)) } else { None };
    if let Referent::Attribute(_) = read.to {
        return tokens(&text[span.clone()]).find_map(word).is_some_and(|word| word.starts_with("owner."));
    }
    tokens(&text[..span.start]).filter_map(word).last().is_some_and(|word| word == "owner")
}

impl Survey<'_> {
    /// All that it names and is not frozen, in the calculations that it calls too. What it reads of `owner` is left
    /// out, since that is written for a summon, whose own effects do not change its owner (P12).
    pub fn live_reads(&self, formula: &Formula) -> Vec<Reference> {
        let (own, text) = (formula.references(), formula.to_string());
        let mut pending: Vec<&Reference> = own.iter().filter(|read| !is_of_owner(&text, read)).collect();
        let (mut reads, mut called) = (Vec::new(), HashSet::new());
        while let Some(reference) = pending.pop() {
            match &reference.to {
                Referent::Asset(id) if id.kind == Kind::Calculation => {
                    if called.insert(id) {
                        pending.extend(self.subject(id).into_iter().flat_map(reads_of_value));
                    }
                }
                _ if is_frozen(reference) => {}
                _ => reads.push(reference.clone()),
            }
        }
        reads
    }
}

/// What a calculation's steps and result name.
fn reads_of_value<'s>(calculation: &'s Surveyed) -> Vec<&'s Reference> {
    let texts: HashMap<&FieldPath, &str> = calculation.formulas().iter().map(|(path, text)| (path, &**text)).collect();
    let is_value = |read: &&Reference| {
        read.path.0.first() != Some(&Segment::Field("actions"))
            && !texts.get(&read.path).is_some_and(|text| is_of_owner(text, read))
    };
    calculation.references().iter().filter(is_value).collect()
}
