//! Where an imported asset came from. It is kept in the asset's `data`, so it follows renames, moves and merges.

use std::sync::Arc;

use gasworks_core::authoring::*;

const IMPORTED_FROM: &str = "imported_from";
const STANDS_IN_FOR: &str = "stands_in_for";
const CHECKSUM: &str = "import_checksum";
const MADE_FROM: &str = "made_from";
const CODE_CAPTURES: &str = "code_captures";
const CODE_MODIFIES: &str = "code_modifies";
const CODE_IS_GIVEN: &str = "code_set_by_caller";
/// Starts the key of each row that an actor was imported from.
const SHEET_ROW: &str = "imported_row ";
/// Starts the key of each attribute of a set that has been renamed here.
const IMPORTED_AS: &str = "imported_as ";

pub struct Origin<'a> {
    /// A path in Unreal, which starts with a slash, or a file with its folder.
    pub source: &'a str,
    /// Whether it was made as a placeholder, filled in since or not.
    pub stands_in: bool,
    /// Of what was imported. It tells an edit here from a change there.
    pub checksum: Option<&'a str>,
}

impl<'a> Origin<'a> {
    pub fn of(asset: &'a Asset) -> Option<Self> {
        let entry = |wanted| asset.data().iter().find(|(key, _)| key.key() == wanted).map(|(_, text)| text.as_str());
        let source = entry(IMPORTED_FROM).or(entry(STANDS_IN_FOR))?;
        Some(Self { source, stands_in: entry(IMPORTED_FROM).is_none(), checksum: entry(CHECKSUM) })
    }
}

pub fn source_in(data: &Map<Name, String>) -> Option<&str> {
    data.iter().find(|(key, _)| key.key() == IMPORTED_FROM).map(|(_, source)| source.as_str())
}

pub fn checksum(unmarked: &Asset) -> String {
    format!("{:016x}", fnv(unmarked.to_ron().as_bytes()))
}

/// Whether an entry of `data` is what an import keeps there for itself.
pub fn is_mark(entry @ (key, _): &(Name, String)) -> bool {
    [IMPORTED_FROM, STANDS_IN_FOR, CHECKSUM, MADE_FROM].contains(&key.key())
        || [SHEET_ROW, IMPORTED_AS].iter().any(|start| key.key().starts_with(start))
        || super::to_do::is_mark(entry)
}

pub fn unmarked(asset: Asset) -> Asset {
    let mut asset = super::sheet_links::without_marks(asset);
    asset.data_mut().retain(|entry| !is_mark(entry));
    stop_overriding_data(&mut asset);
    asset
}

/// A child would otherwise go on overriding its parent's data, with nothing.
pub(super) fn stop_overriding_data(asset: &mut Asset) {
    match asset {
        Asset::Effect(effect) => Arc::make_mut(effect).overrides.retain(|field| *field != EffectField::Data),
        Asset::Actor(actor) => Arc::make_mut(actor).overrides.retain(|field| *field != ActorField::Data),
        _ => {}
    }
}

pub fn marked(mut asset: Asset, source: &str) -> Asset {
    asset.data_mut().set(IMPORTED_FROM.into(), source.to_owned());
    asset
}

pub fn stamped(asset: Asset, source: &str, checksum: String) -> Asset {
    let mut asset = marked(asset, source);
    asset.data_mut().set(CHECKSUM.into(), checksum);
    asset
}

/// The names of the other assets and files that an import took parts of it from.
pub fn made_from(asset: &Asset) -> impl Iterator<Item = &str> {
    list_in(asset, MADE_FROM)
}

fn list_in<'a>(asset: &'a Asset, key: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    asset.data().find(&key.into()).into_iter().flat_map(|text| text.split(", "))
}

pub fn with_made_from<'n>(mut asset: Asset, names: impl Iterator<Item = &'n str>) -> Asset {
    match Vec::from_iter(names).join(", ") {
        names if !names.is_empty() => asset.data_mut().set(MADE_FROM.into(), names),
        _ if made_from(&asset).next().is_some() => asset.data_mut().retain(|(key, _)| key.key() != MADE_FROM),
        _ => {}
    }
    asset
}

/// The attributes of an imported set that have been renamed: the name that each was given, and the one that it has.
pub fn renamed_attributes(set: &AttributeSet) -> impl Iterator<Item = (AttributeName, AttributeName)> {
    set.data.iter().filter_map(|(key, now)| Some((key.as_str().strip_prefix(IMPORTED_AS)?.into(), now.as_str().into())))
}

/// Lets the next import find an attribute under its new name.
pub(crate) fn with_renamed_attribute(set: Asset, old: &AttributeName, new: &AttributeName) -> Asset {
    let Some(own) = AttributeSet::of(&set).filter(|own| source_in(&own.data).is_some()) else { return set };
    let first = renamed_attributes(own).find(|(_, now)| now.matches(old)).map_or(old.clone(), |(first, _)| first);
    let mut rows = sheet_rows(&set);
    for (name, _) in rows.iter_mut().flat_map(|row| row.values.iter_mut()).filter(|(name, _)| name.matches(old)) {
        *name = new.clone();
    }
    let (mut set, key) = (with_sheet_rows(set, &rows), Name::from(format!("{IMPORTED_AS}{first}").as_str()));
    if first.matches(new) {
        set.data_mut().retain(|(held, _)| !held.matches(&key));
    } else {
        set.data_mut().set(key, new.to_string());
    }
    set
}

/// A calculation has a field to say that it is one. Any other asset is a placeholder until it is edited.
pub fn placeholder(asset: Asset, source: &str) -> Asset {
    let mut asset = unmarked(asset);
    let checksum = (asset.kind() != Kind::Calculation).then(|| (CHECKSUM.into(), checksum(&asset)));
    asset.data_mut().extend([(STANDS_IN_FOR.into(), source.to_owned())].into_iter().chain(checksum));
    asset
}

pub fn is_placeholder(asset: &Asset) -> bool {
    let is_untouched =
        |origin: Origin| origin.stands_in && origin.checksum == Some(&checksum(&unmarked(asset.clone())));
    Calculation::of(asset)
        .map_or_else(|| Origin::of(asset).is_some_and(is_untouched), |calculation| calculation.placeholder)
}

pub(super) fn finish_placeholder(asset: &mut Asset) {
    asset.data_mut().retain(|(key, _)| key.key() != CHECKSUM);
    if let Asset::Calculation(calculation) = asset {
        Arc::make_mut(calculation).placeholder = false;
    }
}

/// What the C++ of a calculation's class shows without being run. It is kept in the placeholder's `data`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CodeFacts {
    pub captured: Vec<(Role, AttributeName)>,
    /// By its output modifiers.
    pub modified: Vec<AttributeName>,
    pub set_by_caller: Vec<Tag>,
}

impl CodeFacts {
    pub fn of(asset: &Asset) -> Self {
        let list = |key| list_in(asset, key);
        let capture = |text: &str| {
            let (who, attribute) = text.split_once('.')?;
            Some((if who == "target" { Role::Target } else { Role::Source }, attribute.into()))
        };
        Self {
            captured: list(CODE_CAPTURES).filter_map(capture).collect(),
            modified: list(CODE_MODIFIES).map(AttributeName::from).collect(),
            set_by_caller: list(CODE_IS_GIVEN).map(Tag::from).collect(),
        }
    }

    pub fn data(&self) -> Map<Name, String> {
        let who = |role: Role| if role == Role::Target { "target" } else { "source" };
        let lists: [(&str, Vec<String>); 3] = [
            (CODE_CAPTURES, self.captured.iter().map(|(role, name)| format!("{}.{name}", who(*role))).collect()),
            (CODE_MODIFIES, self.modified.iter().map(ToString::to_string).collect()),
            (CODE_IS_GIVEN, self.set_by_caller.iter().map(ToString::to_string).collect()),
        ];
        lists
            .into_iter()
            .filter(|(_, list)| !list.is_empty())
            .map(|(key, list)| (key.into(), list.join(", ")))
            .collect()
    }
}

/// A row of a sheet, and the values that it last gave an actor. They tell an edit here from a change there.
#[derive(PartialEq)]
pub struct SheetRow {
    /// Such as `Data/Units.csv: Wolf`.
    pub source: String,
    pub values: Map<AttributeName, f64>,
}

impl SheetRow {
    pub fn sheet(&self) -> &str {
        self.source.split_once(": ").map_or(&self.source, |(sheet, _)| sheet)
    }

    pub fn is_from(&self, other: &Self) -> bool {
        fold(&self.source) == fold(&other.source)
    }
}

/// The values are written as `Health: 80. Armor: 5`, since no attribute's name holds a dot.
pub fn sheet_rows(actor: &Asset) -> Vec<SheetRow> {
    let value = |text: &str| {
        let (name, value) = text.rsplit_once(": ")?;
        Some((name.into(), value.parse().ok()?))
    };
    let row = |(key, values): &(Name, String)| {
        let source = key.as_str().strip_prefix(SHEET_ROW)?.to_owned();
        Some(SheetRow { source, values: values.split(". ").filter_map(value).collect() })
    };
    actor.data().iter().filter_map(row).collect()
}

/// These take the place of the one origin that an actor from a sheet may have had.
pub fn with_sheet_rows(mut actor: Asset, rows: &[SheetRow]) -> Asset {
    if Origin::of(&actor).is_some_and(|origin| rows.iter().any(|row| row.source == origin.source)) {
        actor.data_mut().retain(|(key, _)| ![IMPORTED_FROM, CHECKSUM].contains(&key.key()));
    }
    for SheetRow { source, values } in rows {
        let values: Vec<String> = values.iter().map(|(name, value)| format!("{name}: {value}")).collect();
        actor.data_mut().set(format!("{SHEET_ROW}{source}").as_str().into(), values.join(". "));
    }
    actor
}
