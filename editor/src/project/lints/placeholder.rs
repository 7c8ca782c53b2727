//! A calculation that still stands in for code.

use super::*;

pub fn check(project: &Project) -> Vec<Diagnostic> {
    let placeholders = project.bundle.all::<Calculation>().filter(|(_, calculation)| calculation.placeholder);
    let warn = |(name, _): (&Name, _)| {
        let (asset, message) =
            (AssetId::new(Kind::Calculation, name.clone()), "this calculation is a stand-in, still to be filled in");
        warning(DiagnosticCode::Placeholder, &asset, FieldPath::of("placeholder"), message.into())
    };
    placeholders.map(warn).collect()
}
