use gasworks_analysis::balance::{BatchFault, Grid, Knob};
use gasworks_analysis::report::listed;
use gasworks_core::authoring::*;
use gasworks_exchange::SweepResults;

use super::batches::*;
use super::staging::{Output, Staging, unknown};
use super::*;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    staging: Staging,
    /// Vary a parameter or a number in an asset over a..b, a..b:step or a,b,c, or a role over actors; up to three times
    #[arg(long, value_name = "NAME=VALUES", value_parser = axis)]
    vary: Vec<Axis>,
    /// Run a sweep that is saved with the scenario
    #[arg(long, value_name = "NAME", conflicts_with = "vary")]
    saved: Option<String>,
    /// How many seeds to run for each value [default: 100, or the saved sweep's]
    #[arg(long, value_name = "N", value_parser = run_count)]
    runs: Option<u32>,
    /// How to print the results
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Output,
}

#[derive(Clone)]
struct Axis {
    name: String,
    values: String,
}

fn axis(text: &str) -> Result<Axis, String> {
    // A name may hold `=`, and so does a range written `1..=5`.
    let sign = text.rmatch_indices('=').map(|(at, _)| at).find(|at| !text[..*at].ends_with(".."));
    let sign = sign.ok_or("write it as NAME=VALUES, such as level=1..18")?;
    Ok(Axis { name: text[..sign].trim().into(), values: text[sign + 1..].into() })
}

pub fn run(Arguments { staging, vary, saved, runs, format }: &Arguments) -> Outcome {
    let staged = Staged::new(staging)?;
    let Staged { disk, bundle, name, scenario, options, .. } = &staged;
    let sweep = match saved {
        Some(saved) => staged.question("saved sweep", Some(saved), &scenario.sweeps)?.1.clone(),
        None => {
            let vary = vary.iter().map(|axis| axis.resolve(bundle, scenario)).collect::<Result<_, _>>()?;
            Sweep { vary, runs: DEFAULT_RUNS, ..Sweep::default() }
        }
    };
    let is_varied =
        |set: &Name| sweep.vary.iter().any(|vary| matches!(vary, Vary::Parameter { name, .. } if name.matches(set)));
    if let Some((parameter, _)) = options.parameters.iter().find(|(parameter, _)| is_varied(parameter)) {
        return Err(Failure::Usage(format!("`{parameter}` is both set and varied")));
    }

    let (seed, seeds) = (staged.first_seed(), staged.seeds(runs.unwrap_or(sweep.runs)));
    let grid = Grid::new(bundle, name, &sweep.vary, seeds).map_err(|stopped| failure(disk, stopped))?;
    let cells = with_progress_bar(|progress| grid.run(bundle, name, seeds, progress, |_, _| {}))
        .map_err(|stopped| failure(disk, stopped))?;

    let target = grid.metric_of(&sweep).zip(sweep.target).map(|(metric, (low, high))| (metric, low.0, high.0));
    let results = SweepResults { scenario: name, seed, grid: &grid, cells: &cells, target };
    match format {
        Output::Text => emit(&results.text())?,
        Output::Json => emit_json(&results.json())?,
        Output::Csv => {
            emit_csv(results.csv())?;
            if let remarks @ [_, ..] = &results.order_remarks()[..] {
                Report::warning(remarks.join(" ")).print();
            }
        }
    }
    let faults = BatchFault::merged(cells.iter().flat_map(|cell| &cell.faults));
    staged.conclude(&faults, cells.iter().map(|cell| cell.tally.cut_short).sum())
}

/// What stands before a colon to say which of several things a name means.
fn prefix(vary: &Vary) -> String {
    match vary {
        Vary::Parameter { .. } => "parameter".into(),
        Vary::Role { .. } => "role".into(),
        Vary::Field { asset, .. } => kind_word(asset.kind),
    }
}

fn kind_word(kind: Kind) -> String {
    kind.noun().replace(' ', "-")
}

impl Axis {
    fn resolve(&self, bundle: &Bundle, scenario: &Scenario) -> Result<Vary, Failure> {
        let mut prefixes = Kind::ALL.iter().copied().map(kind_word).chain(["parameter".into(), "role".into()]);
        let (wanted, name) = match self.name.split_once(':') {
            Some((word, name)) if prefixes.any(|known| known == fold(word)) => (Some(fold(word)), name),
            _ => (None, self.name.as_str()),
        };
        let mut meanings = self.meanings(name, bundle, scenario);
        meanings.retain(|vary| wanted.as_ref().is_none_or(|wanted| *wanted == prefix(vary)));
        let flaw = |vary: &Vary| match vary {
            Vary::Field { asset, field, .. } => Knob::find(bundle, asset, field).err(),
            _ => None,
        };
        let (sound, flawed): (Vec<Vary>, Vec<Vary>) = meanings.into_iter().partition(|vary| flaw(vary).is_none());
        match (&sound[..], name.split_once('.')) {
            ([only], _) => Ok(only.clone()),
            ([_, _, ..], _) => {
                let choices = listed(sound.iter().map(|vary| format!("`{}:{name}`", prefix(vary))), "or");
                Err(Failure::Usage(format!("`{name}` is ambiguous; write {choices}")))
            }
            _ if !flawed.is_empty() => {
                Err(Failure::Usage(flawed.iter().filter_map(flaw).collect::<Vec<_>>().join("\n")))
            }
            (_, Some((asset, _))) => {
                let known =
                    bundle.assets.keys().filter(|id| wanted.as_ref().is_none_or(|it| *it == kind_word(id.kind)));
                Err(unknown(wanted.as_deref().unwrap_or("asset"), &asset.into(), known.map(|id| &id.name)))
            }
            (_, None) => {
                let parameters = scenario.parameters.names().filter(|_| wanted.as_deref() != Some("role"));
                let roles = scenario.actors.names().filter(|_| wanted.as_deref() != Some("parameter"));
                Err(unknown(wanted.as_deref().unwrap_or("parameter or role"), &name.into(), parameters.chain(roles)))
            }
        }
    }

    /// The parameter and the role that have this name, and a field of each asset that it starts with.
    fn meanings(&self, text: &str, bundle: &Bundle, scenario: &Scenario) -> Vec<Vary> {
        let (name, values) = (Name::from(text), &self.values);
        let parameter =
            scenario.parameters.find(&name).map(|_| Vary::Parameter { name: name.clone(), values: values.clone() });
        let actors = values.split(',').map(str::trim).filter(|actor| !actor.is_empty()).map(ActorName::from).collect();
        let role = scenario.actors.find(&name).map(|_| Vary::Role { name: name.clone(), actors });
        let fields = text.split_once('.').into_iter().flat_map(|(asset, field)| {
            let ids = Kind::ALL.iter().filter_map(move |kind| bundle.assets.get_key_value(&AssetId::new(*kind, asset)));
            ids.map(move |(id, _)| Vary::Field { asset: id.clone(), field: field.into(), values: values.clone() })
        });
        parameter.into_iter().chain(role).chain(fields).collect()
    }
}
