//! Numbers and lists in running text.

use gasworks_core::authoring::{FieldPath, Formula, Kind, LaunchFrom, Node, Samples, Segment};

use crate::edit::ranks::Ranks;

/// For reading: at most four decimals, and more only where that would show 0.
pub fn number(value: f64) -> String {
    let size = value.abs();
    if value.is_nan() {
        return "no value".into();
    } else if size != 0.0 && !(1e-6..1e15).contains(&size) {
        return format!("{value:.3e}");
    }
    let text = format!("{:.*}", if size < 0.01 { 8 } else { 4 }, value + 0.0);
    text.trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// Without the noise that binary fractions leave, so that 0.1 + 0.2 is 0.3.
pub fn tidy(value: f64) -> f64 {
    if value.abs() < 1e-13 { 0.0 } else { format!("{value:.11e}").parse().unwrap_or(value) }
}

/// The digits that matter: 0.333, 5.83, 33.3, 119.6 and 1400. A number that ends soon after, such as 12.25, is whole.
pub fn rounded(value: f64) -> String {
    let (decimals, exact) = match value.abs() {
        size if size >= 1e6 => return format!("{value:.2e}"),
        size if size >= 1000.0 => (0, 1),
        size if size >= 100.0 => (1, 1),
        size if size >= 10.0 => (1, 2),
        size if size >= 1.0 => (2, 3),
        size if size >= 0.01 => (3, 3),
        size if size >= 1e-6 => (1 - size.log10().floor() as i32, 0),
        _ => return number(value),
    };
    let to = |decimals: i32| (value * 10_f64.powi(decimals)).round() / 10_f64.powi(decimals);
    number(if to(exact) == tidy(value) { to(exact) } else { to(decimals) })
}

/// A mean of some hundred runs, which has no more than three digits that matter.
pub fn mean_words(mean: f64) -> String {
    let scale = 10_f64.powf((2.0 - mean.abs().max(0.01).log10().floor()).max(0.0));
    rounded((mean * scale).round() / scale)
}

/// Of a share from 0 to 1: "25%", with a decimal only where it would read as none or as all.
pub fn percent(share: f64) -> String {
    // Halves go to the even number, so that a share and the rest make 100.
    let value = tidy(100.0 * share);
    match value.round_ties_even() {
        whole @ (0.0 | 100.0) if whole != value => format!("{:.1}%", value.clamp(0.1, 99.9)),
        whole => format!("{}%", number(whole)),
    }
}

/// For the marks of an axis, which have little room and should read alike: "950", "622k", "1M".
pub fn on_scale(value: f64) -> String {
    // Each starts where the one below would round up to a thousand.
    for (from, unit, suffix) in [(9.995e8, 1e9, "B"), (9.995e5, 1e6, "M"), (1e5, 1e3, "k")] {
        if (from..1e12).contains(&value.abs()) {
            let digits = 10_f64.powf(2.0 - (value.abs() / unit).log10().floor().max(0.0));
            return format!("{}{suffix}", number((value / unit * digits).round() / digits));
        }
    }
    rounded(value)
}

/// "5", "5 to 20".
pub fn value_range(samples: Samples, number: fn(f64) -> String) -> String {
    let (least, most) = (number(samples.least), number(samples.most));
    if least == most { least } else { format!("{least} to {most}") }
}

pub fn signed(value: f64) -> String {
    signed_with(value, number)
}

/// The same, with the digits that `number` gives it.
pub fn signed_with(value: f64, number: fn(f64) -> String) -> String {
    format!("{}{}", if value < 0.0 { '−' } else { '+' }, number(value.abs()))
}

pub fn plural(kind: Kind) -> String {
    if kind == Kind::Ability { "abilities".to_owned() } else { format!("{}s", kind.noun()) }
}

pub fn counted_assets(count: usize, kind: Kind) -> String {
    format!("{count} {}", if count == 1 { kind.noun().to_owned() } else { plural(kind) })
}

/// "1 tick", "6 ticks".
pub fn counted(count: usize, noun: &str) -> String {
    let ending = match count {
        1 => "",
        _ if noun.ends_with("ch") => "es",
        _ => "s",
    };
    format!("{count} {noun}{ending}")
}

/// "a", "a and b", "a, b and c".
pub fn listed<T: ToString>(items: impl IntoIterator<Item = T>, last_joint: &str) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} {last_joint} {last}", items.join(", ")) }
}

/// A formula that is short enough to stand among words: its number, its ranks as "1 / 2 / 3", or its text.
pub fn formula_words(formula: &Formula) -> String {
    match (formula.constant(), Ranks::of(formula)) {
        (Some(value), _) => number(value),
        (None, Some(ranks)) => ranks.0.join(" / "),
        (None, None) => formula.to_string(),
    }
}

/// How a `Projectile` node differs from one straight shot: "3 over 90°", "bounces 2 times" (P13).
pub fn flight_phrases(node: &Node) -> Vec<String> {
    let Node::Projectile { count, spread, pierce, bounces, homing, from, .. } = node else { return Vec::new() };
    let mut phrases = Vec::new();
    match spread.constant() {
        _ if *count == Formula::ONE => {}
        Some(0.0) => phrases.push(format!("{} at once", formula_words(count))),
        Some(360.0) => phrases.push(format!("{} in a ring", formula_words(count))),
        _ => phrases.push(format!("{} over {}°", formula_words(count), formula_words(spread))),
    }
    if *from == LaunchFrom::Target {
        phrases.push("starts at the target".to_owned());
    }
    if *homing {
        phrases.push("follows its target".to_owned());
    }
    if *pierce != Formula::default() {
        phrases.push(format!("pierces {}", formula_words(pierce)));
    }
    match bounces.constant() {
        Some(0.0) => {}
        Some(1.0) => phrases.push("bounces once".to_owned()),
        _ => phrases.push(format!("bounces {} times", formula_words(bounces))),
    }
    phrases
}

/// "Modifiers › 1 › Magnitude".
pub fn field_words(path: &FieldPath) -> String {
    let words = path.0.iter().map(|segment| match segment {
        Segment::Field(name) => capitalised(&name.replace('_', " ")),
        Segment::Index(index) => (index + 1).to_string(),
        Segment::Key(key) => key.to_string(),
    });
    words.collect::<Vec<_>>().join(" › ")
}

/// The name of the node, step or variable that a path ends at.
pub fn last_key(path: &FieldPath) -> String {
    if let Some(Segment::Key(key)) = path.0.last() { key.to_string() } else { field_words(path).to_lowercase() }
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
