//! A project as the one file that a game loads.

use std::sync::Arc;

use gasworks_core::authoring::*;

use crate::project::{Problem, Project, problems};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, strum::VariantArray)]
pub enum BundleFormat {
    #[default]
    Ron,
    Json,
}

impl BundleFormat {
    pub fn suffix(self) -> &'static str {
        match self {
            Self::Ron => ".bundle.ron",
            Self::Json => ".bundle.json",
        }
    }
}

/// The bundle's text, without layouts. A project with errors is refused, with those errors.
pub fn export(project: &Project, format: BundleFormat, with_scenarios: bool) -> Result<String, Vec<Problem>> {
    let errors: Vec<Problem> =
        problems(project).into_iter().filter(|problem| problem.severity() == Severity::Error).collect();
    if !errors.is_empty() {
        return Err(errors);
    }
    let mut bundle = project.bundle.clone();
    bundle.assets.retain(|id, _| with_scenarios || id.kind != Kind::Scenario);
    bundle.assets.values_mut().for_each(|asset| *asset = without_layout(asset));
    Ok(match format {
        BundleFormat::Ron => bundle.to_ron(),
        BundleFormat::Json => bundle.to_json(),
    })
}

pub(super) fn without_layout(asset: &Asset) -> Asset {
    let mut asset = asset.clone();
    match &mut asset {
        Asset::Ability(ability) => Arc::make_mut(ability).layout.clear(),
        Asset::Calculation(calculation) => Arc::make_mut(calculation).layout.clear(),
        _ => {}
    }
    asset
}
