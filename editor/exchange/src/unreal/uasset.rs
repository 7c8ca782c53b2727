//! Tells what a `.uasset` holds, by its contents.

use std::io;

use gasworks_core::authoring::CurveTable;

use super::bytes::{Bytes, Read, Unreadable};
use super::components::{self, Component};
use super::curve_table;
use super::package::{Export, Package, Source};
pub use super::package::{LFS_POINTER, MAGIC};
use super::tree::{ObjectPath, Value};
use crate::Notes;

const ENGINE_EFFECT: &str = "/Script/GameplayAbilities.GameplayEffect";
/// No other class has properties by these names.
const TELLING_FIELDS: [&str; 8] = [
    "DurationPolicy",
    "DurationMagnitude",
    "GEComponents",
    "InheritableGameplayEffectTags",
    "InheritableOwnedTagsContainer",
    "OngoingTagRequirements",
    "StackLimitCount",
    "bExecutePeriodicEffectOnApplication",
];
const TELLING_TYPES: [&str; 4] =
    ["GameplayEffectVersion", "GameplayModifierInfo", "GameplayEffectExecutionDefinition", "GameplayEffectCue"];

pub enum Uasset {
    Blueprint(Blueprint),
    Curves(ObjectPath, CurveTable),
    Other,
}

#[derive(Clone)]
pub struct Blueprint {
    pub path: ObjectPath,
    /// `None` for the engine's own class.
    pub parent: Option<ObjectPath>,
    /// With those of its components, under the names that they had before there were components.
    pub properties: Value,
    /// One that changes little of its parent is known for an effect only by its relatives.
    pub is_surely_an_effect: bool,
}

pub fn read(reader: impl io::Read + io::Seek, notes: &mut Notes) -> Read<Uasset> {
    let mut source = Source::new(reader)?;
    let package = Package::read(&mut source)?;
    if let Some(class) = package.export_of_class("BlueprintGeneratedClass") {
        return blueprint(&package, class, &mut source, notes);
    } else if let Some(table) = package.export_of_class("CurveTable") {
        let curves = curve_table::read(&package, &mut Bytes(&source.slice(table.start, table.size)?), notes)?;
        return Ok(Uasset::Curves(package.path, curves));
    }
    let holds_rows = |row| package.export_of_class("DataTable").is_some() && package.mentions(row);
    if holds_rows("GameplayTagTableRow") || holds_rows("AttributeMetaData") {
        notes.left_out("this data table; export it from Unreal as CSV, and import that");
    } else if package.export_of_class("CompositeCurveTable").is_some() {
        notes.left_out("this composite curve table; export it from Unreal as CSV, and import that");
    }
    Ok(Uasset::Other)
}

fn blueprint(
    package: &Package,
    class: &Export,
    source: &mut Source<impl io::Read + io::Seek>,
    notes: &mut Notes,
) -> Read<Uasset> {
    let mut properties_of =
        |export: &Export| package.export_properties(&mut Bytes(&source.slice(export.start, export.size)?));
    let parent = package.object(class.parent)?.object().filter(|parent| parent.0 != ENGINE_EFFECT);
    let is_direct = parent.is_none() && class.parent.0 != 0;
    let defaults = format!("Default__{}", class.name);
    let defaults = package.exports.iter().find(|export| *export.name == defaults);
    let may_be_effect = is_direct || TELLING_TYPES.iter().chain(&TELLING_FIELDS).any(|name| package.mentions(name));
    let mut properties =
        match defaults.ok_or(Unreadable::Damaged("its values are missing")).and_then(&mut properties_of) {
            Err(_) if !may_be_effect => return Ok(Uasset::Other),
            properties => properties?,
        };
    let has = |key: &str, member: &str| properties.get(key).items().iter().any(|item| item.get(member).is_present());
    let is_surely_an_effect = is_direct
        || TELLING_FIELDS.iter().any(|key| properties.get(key).is_present())
        || properties.get("DataVersion").is_present() && package.mentions("GameplayEffectVersion")
        || has("Modifiers", "ModifierMagnitude")
        || has("Executions", "CalculationClass")
        || has("GameplayCues", "GameplayCueTags");

    let mut parts = Vec::new();
    for part in properties.get("GEComponents").items().iter().chain([properties.get("UIData")]) {
        if let Value::Subobject(index) = part {
            let export = &package.exports[*index];
            parts.push(Component {
                class: package.object(export.class)?.object().unwrap_or_default(),
                is_inherited: export.template.0 != 0 && !package.name_of(export.template).starts_with("Default__"),
                properties: properties_of(export)?,
            });
        }
    }
    components::fold_into(&mut properties, &parts, notes);
    Ok(Uasset::Blueprint(Blueprint { path: package.path.clone(), parent, properties, is_surely_an_effect }))
}
