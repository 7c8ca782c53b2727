//! A cost that only adds, and so pays the caster and never stops a cast (A5).

use super::*;

pub fn check(survey: &Survey) -> Vec<Warning> {
    let used: HashSet<&str> = survey.costs().map(|cost| cost.id.name.key()).collect();
    let gives = |Modifier { op, magnitude, .. }: &Modifier| {
        matches!(op, Op::Add | Op::AddFinal)
            && Estimate::of(survey.bundle, magnitude).is_some_and(|amount| amount.least > 0.0)
    };
    let rows = survey.costs().flat_map(|cost| &cost.modifiers);
    let spent: HashSet<&str> = rows.filter(|row| !gives(row)).map(|row| row.attribute.key()).collect();
    // Damage is a price, and so is a gauge that starts empty and that no cost drains, such as heat.
    let is_price = |name: &AttributeName| {
        survey.attributes.get(name.key()).is_none_or(|attribute| {
            let is_gauge = attribute.max.is_some() && !attribute.starts_full && attribute.default.0 == 0.0;
            attribute.meta || (is_gauge && !spent.contains(name.key()))
        })
    };
    // A template is a cost too if all its heirs are.
    let mut is_cost: HashMap<&str, bool> = HashMap::new();
    for effect in survey.effects.values().filter(|effect| !effect.is_template) {
        for (name, _) in &effect.line {
            *is_cost.entry(name.key()).or_insert(true) &= used.contains(effect.id.name.key());
        }
    }
    survey.harmful_fields(|effect| {
        let name = effect.id.name.key();
        let only_gives = (used.contains(name) || is_cost.get(name) == Some(&true))
            && effect.executions.is_empty()
            && effect.modifiers.iter().all(|row| gives(row) && !is_price(&row.attribute));
        let finding = |(row, Modifier { attribute, .. }): (usize, &Modifier)| {
            (modifier_path(row, "magnitude"), format!("this cost gives `{attribute}`; to take it, make it negative"))
        };
        effect.modifiers.iter().enumerate().filter(|_| only_gives).map(finding).collect()
    })
}

pub fn fix(project: &Project, warning: &Diagnostic) -> Option<Fix> {
    Fix::in_modifier(project, warning, |modifier| {
        Estimate::of(&project.bundle, &modifier.magnitude).filter(|amount| amount.least > 0.0)?;
        modifier.magnitude = match &modifier.magnitude {
            Formula::Constant(amount) => (-amount).into(),
            Formula::Text(text) => {
                let is_sum = matches!(&parse(text).ok()?.form, Form::Chain(_, rest)
                    if rest.iter().any(|(operator, _)| matches!(operator, Operator::Add | Operator::Subtract)));
                if is_sum { format!("-({text})") } else { format!("-{}", text.trim_start()) }.as_str().into()
            }
        };
        Some("Make it negative".into())
    })
}
