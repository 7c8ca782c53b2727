//! Warnings: things that run, but are probably not what was meant. One file for each.

mod live_loop;
mod never_commits;
mod placeholder;
mod undeclared_tag;
mod unreachable_node;

use gasworks_core::authoring::*;

use super::Project;

pub fn warnings(project: &Project) -> Vec<Diagnostic> {
    let lints =
        [undeclared_tag::check, live_loop::check, placeholder::check, never_commits::check, unreachable_node::check];
    let is_allowed = |warning: &Diagnostic| {
        let code: &str = warning.code.into();
        project
            .bundle
            .assets
            .get(&warning.asset)
            .is_some_and(|asset| asset.allow().iter().any(|allowed| allowed.key() == code))
    };
    lints.into_iter().flat_map(|check| check(project)).filter(|warning| !is_allowed(warning)).collect()
}

fn warning(code: DiagnosticCode, asset: &AssetId, path: FieldPath, message: String) -> Diagnostic {
    Diagnostic { code, asset: asset.clone(), path, span: None, message, suggestion: None }
}
