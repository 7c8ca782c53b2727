//! What each actor does in a scenario.

use gasworks_analysis::balance::{Amounts, Breakdown, Profile, Uptime, share_range};
use maud::{Markup, html};

use super::heading;
use super::table::{Cell, table};

pub fn section(breakdown: &Breakdown) -> Markup {
    let most = breakdown.profiles.iter().map(|profile| profile.damage.total.mean).fold(f64::MIN_POSITIVE, f64::max);
    let row = |Profile { actor, damage, healing, fate, .. }: &Profile| {
        let actor = Cell::text(actor).with_bar(damage.total.mean / most);
        vec![
            actor,
            Cell::mean(&Ok(damage.total)),
            amount(damage.excess),
            amount(healing.total.mean),
            amount(healing.excess),
            Cell::text(fate),
        ]
    };
    let counting = if breakdown.pool.is_empty() { String::new() } else { format!(", counting {}", breakdown.pool) };
    html! {
        (heading("Breakdown", &format!("of {}{counting}", breakdown.words())))
        (table(&["Actor", "Damage", "Overkill", "Healing", "Overhealing", "At the end"], breakdown.profiles.iter().map(row)))
        @for it in &breakdown.profiles {
            @let tables = profile(it);
            @if !tables.0.is_empty() { details { summary { (it.actor.as_str()) } div.side-by-side { (tables) } } }
        }
    }
}

fn amount(value: f64) -> Cell {
    if value == 0.0 { Cell::number(None, "") } else { Cell::average(value) }
}

fn profile(profile: &Profile) -> Markup {
    let total: f64 = profile.defeats.iter().map(|(_, count)| count).sum();
    let defeats = profile.defeats.iter().map(|(cause, count)| {
        vec![Cell::text(cause.words()).with_bar(count / total), Cell::average(*count), Cell::share(count / total)]
    });
    let casts = profile.casts.iter().map(|(ability, casts)| vec![Cell::text(ability), Cell::average(casts.mean)]);
    html! {
        (amounts("Damage", "Overkill", &profile.damage))
        (amounts("Healing", "Overhealing", &profile.healing))
        (table(&["Defeated by", "In a run", "Share"], defeats))
        (times("Starved of", &profile.starved))
        (times("Effects on it", &profile.uptimes))
        (table(&["Ability", "Casts"], casts))
    }
}

/// By ability alone, since sorting would take an ability's effects from under it.
fn amounts(title: &str, excess: &str, amounts: &Amounts) -> Markup {
    let rows = amounts.portions.iter().map(|portion| {
        vec![
            Cell::text(portion.cause.words()).with_bar(portion.share),
            Cell::average(portion.hits),
            Cell::average(portion.amount.mean),
            Cell::share(portion.share),
            Cell::number(Some(portion.spread.1 - portion.spread.0), share_range(portion.spread)),
            amount(portion.excess),
        ]
    });
    table(&[title, "Hits", "Amount", "Share", "In 9 runs of 10", excess], rows)
}

fn times(title: &str, times: &[Uptime]) -> Markup {
    let rows = times.iter().map(|Uptime { name, seconds, share }| {
        let spread = Cell::number(Some(share.p95 - share.p5), share_range((share.p5, share.p95)));
        vec![Cell::text(name).with_bar(share.mean), Cell::average(*seconds), Cell::share(share.mean), spread]
    });
    table(&[title, "Seconds", "Share", "In 9 runs of 10"], rows)
}
