//! All that changes with an ability's rank: in its own formulas, its cost, its cooldown and what it applies.

use std::collections::VecDeque;

use gasworks_core::authoring::*;

use super::by_level_alone::Needs;
use super::labels::label;
use super::{MOST_RANKS, Ranks, at_levels, cell_number, lists_in, values_in};
use crate::Project;
use crate::edit::action_sites::actions;
use crate::edit::live::without_live;
use crate::edit::whole_asset;
use crate::words::{number, rounded};

/// Without a list to say how many ranks there are, the keys of the curves do, within these.
const RANKS_WITHOUT_LISTS: std::ops::RangeInclusive<f64> = 5.0..=20.0;
/// Ends a loop of effects that apply each other at ever new levels.
const MOST_ASSETS: usize = 64;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct RankTable {
    pub ranks: usize,
    /// Only those that have a row.
    pub groups: Vec<RankGroup>,
}

/// The rows of one asset.
#[derive(Clone, Debug, PartialEq)]
pub struct RankGroup {
    /// "Cost", "Cooldown", or the asset's name.
    pub title: String,
    pub asset: AssetId,
    pub rows: Vec<RankRow>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct RankRow {
    pub path: FieldPath,
    pub label: String,
    /// Such as "s", "turns" or "×".
    pub unit: String,
    /// If the row is only a part of its formula: the whole, with `□` for that part.
    pub part_of: Option<String>,
    /// For each rank, as it reads.
    pub cells: Vec<String>,
    /// The same in full, where it is a number.
    pub values: Vec<Option<f64>>,
    /// `None` for a row that is worked out.
    pub list: Option<RankList>,
}

/// The `by_level` behind a row.
#[derive(Clone, Debug, PartialEq)]
pub struct RankList {
    /// As the row shows them: a cost without its minus sign.
    pub ranks: Ranks,
    /// For each rank of the ability, the cell that its effect's level picks. It may lie past the end.
    pub picks: Vec<usize>,
    /// Which of its formula's lists it is.
    place: usize,
    is_cost: bool,
}

/// An asset that the ability uses, and its level at each rank.
struct Use {
    title: String,
    id: AssetId,
    asset: Asset,
    levels: Vec<f64>,
    is_cost: bool,
}

impl RankTable {
    pub fn of(bundle: &Bundle, ability: &Name) -> Self {
        let ranks = rank_count(bundle, ability);
        let mut groups = Vec::new();
        for used in uses(bundle, ability, ranks) {
            let formulas = used.asset.walked().formulas;
            let rows: Vec<_> = formulas.iter().flat_map(|(path, text)| used.rows(bundle, path, text)).collect();
            if !rows.is_empty() {
                groups.push(RankGroup { title: used.title, asset: used.id, rows });
            }
        }
        Self { ranks, groups }
    }

    pub fn rows(&self) -> impl Iterator<Item = (&RankGroup, &RankRow)> {
        self.groups.iter().flat_map(|group| group.rows.iter().map(move |row| (group, row)))
    }

    /// Of the lists that have a cell for each rank.
    pub fn longest_list(&self) -> Option<usize> {
        let lists = self.rows().filter_map(|(_, row)| row.list.as_ref());
        lists.filter(|list| list.follows_rank()).map(|list| list.ranks.0.len()).max()
    }

    /// Gives each list that reaches the last rank one more.
    pub fn add_rank(&self, project: &mut Project) {
        self.change_full_lists(project, |ranks| ranks.insert_after(self.ranks - 1));
    }

    pub fn remove_rank(&self, project: &mut Project) {
        self.change_full_lists(project, |ranks| ranks.0.truncate((self.ranks - 1).max(1)));
    }

    fn change_full_lists(&self, project: &mut Project, change: impl Fn(&mut Ranks)) {
        // Backwards, because a list that becomes one number shifts the later ones of its formula.
        for (group, row) in self.rows().collect::<Vec<_>>().into_iter().rev() {
            if let Some(list) = &row.list
                && list.follows_rank()
                && list.ranks.0.len() == self.ranks
            {
                let mut ranks = list.ranks.clone();
                change(&mut ranks);
                list.write(project, &group.asset, &row.path, &ranks);
            }
        }
    }
}

impl RankRow {
    /// "Duration (s)", "MoveSpeed ×".
    pub fn title(&self) -> String {
        match self.unit.as_str() {
            "" => self.label.clone(),
            sign @ ("×" | "÷") => format!("{} {sign}", self.label),
            unit => format!("{} ({unit})", self.label),
        }
    }
}

impl RankList {
    /// Whether its first cell is rank 1, its second rank 2, and so on.
    pub fn follows_rank(&self) -> bool {
        self.picks.iter().copied().eq(0..self.picks.len())
    }

    /// Puts other cells in its place, and leaves the rest of the formula. An inherited field is overridden.
    pub fn write(&self, project: &mut Project, id: &AssetId, path: &FieldPath, ranks: &Ranks) {
        let Some(mut edited) = whole_asset(&project.bundle, id) else { return };
        let ranks = if self.is_cost { ranks.negated() } else { ranks.clone() };
        visit_numbers(&mut edited, &mut |at, number| {
            if let Numeric::Formula(formula) = number
                && at == path
            {
                *formula = with_list(formula, self.place, &ranks);
            }
        });
        if let (Some(Asset::Effect(own)), Asset::Effect(whole)) = (project.bundle.assets.get(id), &edited) {
            let mut own = Effect::clone(own);
            for &field in EffectField::ALL.iter().filter(|field| path.0.first() == Some(&field.key().into())) {
                own.take(field, whole);
            }
            edited = own.into();
        }
        project.set(id, edited);
    }
}

fn with_list(formula: &Formula, place: usize, ranks: &Ranks) -> Formula {
    let text = formula.to_string();
    let Some((span, _)) = lists_in(&text).into_iter().nth(place) else { return formula.clone() };
    if text[span.clone()] == *text.trim() {
        return ranks.formula();
    }
    let new = match ranks.formula() {
        Formula::Text(_) if ranks.0.len() == 1 => format!("({})", ranks.0[0]),
        new => new.to_string(),
    };
    crate::edit::operands::replaced(&text, &span, &new)
}

fn rank_count(bundle: &Bundle, ability: &Name) -> usize {
    let (mut longest, mut last_key) = (0, 0.0_f64);
    // Two ranks tell an asset whose level is the rank from one that is given another.
    for used in uses(bundle, ability, 2).into_iter().filter(|used| used.levels == [1.0, 2.0]) {
        for (_, text) in used.asset.walked().formulas {
            longest = lists_in(&text).iter().map(|(_, ranks)| ranks.0.len()).fold(longest, usize::max);
            last_key =
                worked_out(bundle, &text).iter().filter_map(|(_, needs)| needs.last_key()).fold(last_key, f64::max);
        }
    }
    if longest > 1 {
        longest
    } else {
        last_key.clamp(*RANKS_WITHOUT_LISTS.start(), *RANKS_WITHOUT_LISTS.end()) as usize
    }
}

/// The ability, its cost and its cooldown, and then what they apply and calculate, nearest first.
fn uses(bundle: &Bundle, name: &Name, ranks: usize) -> Vec<Use> {
    let Some(ability) = bundle.get::<Ability>(name) else { return Vec::new() };
    let by_rank: Vec<f64> = (1..=ranks).map(|rank| rank as f64).collect();
    let mut pending = VecDeque::from([(None, AssetId::new(Kind::Ability, name.clone()), by_rank.clone())]);
    for (title, effect) in [("Cost", &ability.cost), ("Cooldown", &ability.cooldown)] {
        if let Some(effect) = effect {
            pending.push_back((Some(title), AssetId::new(Kind::Effect, effect.0.clone()), by_rank.clone()));
        }
    }
    let mut found: Vec<Use> = Vec::new();
    while let Some((title, id, levels)) = pending.pop_front()
        && found.len() < MOST_ASSETS
    {
        let is_fixed = levels.iter().all(|level| *level == levels[0]);
        if is_fixed || found.iter().any(|used| used.id == id && used.levels == levels) {
            continue;
        }
        let Some(((id, _), asset)) = bundle.assets.get_key_value(&id).zip(whole_asset(bundle, &id)) else { continue };
        for (_, action) in actions(&asset) {
            let Action::ApplyEffect { effect, level, .. } = action else { continue };
            let given = level.as_ref().map_or(Some(levels.clone()), |level| at_levels(bundle, level, &levels));
            if let Some(given) = given.filter(|given| given.iter().all(|level| level.is_finite())) {
                pending.push_back((None, AssetId::new(Kind::Effect, effect.0.clone()), given));
            }
        }
        if let Some(area) = Effect::of(&asset).and_then(|effect| effect.area.as_ref()) {
            pending.push_back((None, AssetId::new(Kind::Effect, area.effect.0.clone()), levels.clone()));
        }
        for Reference { to, .. } in asset.references() {
            if let Some(called) = to.asset().filter(|called| called.kind == Kind::Calculation) {
                pending.push_back((None, called, levels.clone()));
            }
        }
        let (is_cost, title) = (title == Some("Cost"), title.map_or_else(|| id.name.to_string(), str::to_owned));
        found.push(Use { title, id: id.clone(), asset, levels, is_cost });
    }
    found
}

/// The largest parts of a formula that depend on the level alone, other than its lists.
fn worked_out(bundle: &Bundle, text: &str) -> Vec<(std::ops::Range<usize>, Needs)> {
    let Ok(whole) = parse(text) else { return Vec::new() };
    let (mut parts, mut pending) = (Vec::new(), vec![&whole]);
    while let Some(expression) = pending.pop() {
        if Ranks::in_text(text, expression).is_some() {
            continue;
        }
        match Needs::of(bundle, expression) {
            Some(needs) if needs.reads_level => parts.push((expression.span.clone(), needs)),
            Some(_) => {}
            None => pending.extend(values_in(expression).into_iter().rev()),
        }
    }
    parts
}

impl Use {
    fn rows(&self, bundle: &Bundle, path: &FieldPath, text: &str) -> Vec<RankRow> {
        let text = without_live(&text.into()).to_string();
        let (parts, lists) = (worked_out(bundle, &text), lists_in(&text));
        if parts.is_empty() && lists.is_empty() {
            return Vec::new();
        }
        let (label, unit) = label(&self.asset, path);
        let is_spent = self.is_cost && path.0.first() == Some(&"modifiers".into()) && unit.is_empty();
        let row = |span: std::ops::Range<usize>| {
            let mut part_of = text.clone();
            let others = lists.iter().map(|(list, _)| (list, "by_level(…)"));
            let others = others.filter(|(list, _)| list.end <= span.start || span.end <= list.start);
            let mut marks: Vec<_> = others.chain([(&span, "□")]).collect();
            marks.sort_by_key(|(bytes, _)| std::cmp::Reverse(bytes.start));
            for (bytes, mark) in marks {
                part_of.replace_range(bytes.clone(), mark);
            }
            let is_whole = part_of.trim() == "□";
            RankRow {
                path: path.clone(),
                label: label.clone(),
                unit: if is_whole { unit.clone() } else { String::new() },
                part_of: (!is_whole).then_some(part_of),
                cells: Vec::new(),
                values: Vec::new(),
                list: None,
            }
        };
        let mut rows = Vec::new();
        for (span, _) in parts {
            let Some(values) = at_levels(bundle, &text[span.clone()].into(), &self.levels) else { continue };
            let row = row(span);
            let sign = if is_spent && row.part_of.is_none() { -1.0 } else { 1.0 };
            if values.iter().any(|value| value.total_cmp(&values[0]).is_ne()) {
                let cells = values.iter().map(|value| rounded(sign * value)).collect();
                rows.push(RankRow { cells, values: values.iter().map(|value| Some(sign * value)).collect(), ..row });
            }
        }
        for (place, (span, ranks)) in lists.iter().cloned().enumerate() {
            let row = row(span);
            let is_cost = is_spent && row.part_of.is_none();
            let ranks = if is_cost { ranks.negated() } else { ranks };
            let picks: Vec<usize> = self.levels.iter().map(|level| pick(*level)).collect();
            let read = |cell: &str| cell_number(cell).map_or_else(|| cell.to_owned(), number);
            let cells = picks.iter().map(|pick| read(ranks.at(*pick))).collect();
            let values = picks.iter().map(|pick| cell_number(ranks.at(*pick))).collect();
            rows.push(RankRow { cells, values, list: Some(RankList { ranks, picks, place, is_cost }), ..row });
        }
        rows
    }
}

/// The cell that `by_level` takes at a level.
fn pick(level: f64) -> usize {
    (tolerance::floor(level - 1.0).max(0.0) as usize).min(MOST_RANKS - 1)
}
