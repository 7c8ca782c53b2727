//! Runs the lints on the assets that an edit reaches, and keeps the warnings of the rest.

use super::*;

#[derive(Default)]
pub struct WarningCache {
    indexes: Indexes,
    /// Both go by the numbers of the checks.
    of_assets: AssetMemos<Vec<(usize, Warning)>>,
    of_project: HashMap<usize, Memo<Vec<Warning>>>,
}

/// Every pass of every lint, with its number.
fn checks() -> impl Iterator<Item = (usize, (DiagnosticCode, &'static Check))> {
    LINTS.iter().flat_map(|&(code, checks, _)| checks.iter().map(move |check| (code, check))).enumerate()
}

impl WarningCache {
    /// `diff` is from the project of the last call.
    pub fn update(&mut self, project: &Project, bundle: &TrackedBundle, diff: &BundleDiff) -> Vec<Diagnostic> {
        let survey = Survey::new(project, bundle, diff, std::mem::take(&mut self.indexes));
        survey.update(&mut self.of_assets, |subject| check_asset(&survey, subject));
        let mut found: Vec<Vec<Warning>> = checks().map(|_| Vec::new()).collect();
        for (number, warning) in self.of_assets.in_order(bundle).into_iter().flat_map(|(_, warnings)| warnings) {
            found[*number].push(warning.clone());
        }

        let (mut diagnostics, mut allows) = (Vec::new(), HashMap::new());
        for ((number, (code, check)), mut warnings) in checks().zip(found) {
            match check {
                Check::Assets(_) | Check::DeadFields(_) => {}
                // Each heir that a field harms has warned where it is written.
                Check::HarmfulFields(_) => {
                    let mut warned = HashSet::new();
                    warnings.retain(|warning| warned.insert((warning.asset.clone(), warning.path.clone())));
                }
                Check::Project(check) => {
                    let memo = self.of_project.entry(number).or_default();
                    warnings.clone_from(memo.update(bundle, diff, || check(&survey)));
                }
            }
            for Warning { asset, path, span, message, suggestion } in warnings {
                let allow = allows.entry(asset.clone()).or_insert_with(|| allowed(&project.bundle, &asset));
                if !allow.iter().any(|allowed| allowed.key() == <&str>::from(code)) {
                    diagnostics.push(Diagnostic { code, asset, path, span, message, suggestion });
                }
            }
        }
        self.indexes = survey.into_indexes();
        diagnostics
    }
}

fn check_asset(survey: &Survey, subject: &Surveyed) -> Vec<(usize, Warning)> {
    let mut found = Vec::new();
    for (number, (_, check)) in checks() {
        let warnings = match (check, &subject.effect) {
            (Check::Assets(check), _) => check(survey, subject),
            (Check::DeadFields(find), Some(effect)) => survey.dead_fields(effect, *find),
            (Check::HarmfulFields(find), Some(effect)) => survey.harmful_fields(effect, *find),
            (Check::DeadFields(_) | Check::HarmfulFields(_), None) | (Check::Project(_), _) => continue,
        };
        found.extend(warnings.into_iter().map(|warning| (number, warning)));
    }
    found
}
