//! The names of curves in Unreal, whose import of a sheet takes spaces, quotes and commas out of them.

use std::collections::HashMap;

use gasworks_core::authoring::*;
use gasworks_project::edit::origin::Origin;

use crate::curve_sheet::Curves;

/// `INVALID_NAME_CHARACTERS`, which `UCurveTable::MakeValidName` removes.
const REMOVED: [char; 7] = ['"', '\'', ' ', ',', '\n', '\r', '\t'];
/// In the `data` of a table from Unreal whose curves keep the names that they had here.
const NAMES_IN_UNREAL: &str = "names_in_unreal";

/// What Unreal calls the row of a sheet.
pub fn in_unreal(row: &str) -> Name {
    row.replace(REMOVED, "").as_str().into()
}

/// The curve that Unreal's assets mean by `row`.
pub fn find<'t>(table: &'t CurveTable, row: &Name) -> Option<&'t Name> {
    let names = || table.curves.names();
    names().find(|name| name.matches(row)).or_else(|| names().find(|name| in_unreal(name.as_str()).matches(row)))
}

/// What Unreal's assets have to call a curve. Only a table that was made in its editor can have spaces there.
pub fn to_refer_to(table: &Asset, row: &str) -> Name {
    let is_from_unreal = Origin::of(table).is_some_and(|origin| origin.source.starts_with('/'));
    if is_from_unreal && table.data().find(&NAMES_IN_UNREAL.into()).is_none() { row.into() } else { in_unreal(row) }
}

/// Gives curves the names that they have in `own`, which formulas use, where Unreal takes the two for the same.
/// Says whether any differed.
pub fn respell(curves: &mut Curves, own: &CurveTable) -> bool {
    let own_names: HashMap<String, &Name> =
        own.curves.names().map(|name| (in_unreal(name.as_str()).key().to_owned(), name)).collect();
    let mut has_differed = false;
    for index in 0..curves.len() {
        let name = &curves[index].0;
        let Some(&own_name) = own_names.get(in_unreal(name.as_str()).key()) else { continue };
        if !own_name.matches(name) && own.curves.find(name).is_none() && curves.find(own_name).is_none() {
            (curves[index].0, has_differed) = (own_name.clone(), true);
        }
    }
    has_differed
}

/// For a table that comes back from Unreal, which then has to remember that its names are others there.
pub fn restore(table: &mut CurveTable, own: &CurveTable) {
    if respell(&mut table.curves, own) {
        table.data.set(NAMES_IN_UNREAL.into(), "without spaces, quotes and commas".into());
    }
}
