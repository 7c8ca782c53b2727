use gasworks_analysis::report::listed;
use gasworks_core::authoring::{AssetId, Kind, Name, Referent, RenameKind, Rewritten};
use gasworks_project::Overwrite;
use gasworks_project::refactor::rename::{Change, NewNames, Published, Renaming};

use super::*;

#[derive(clap::Args)]
pub struct Arguments {
    /// A project folder or a bundle
    path: PathBuf,
    #[arg(help = format!("What OLD names: {}", kinds()))]
    kind: String,
    /// A curve is written as Table.Row
    old: String,
    /// Its new name, in full
    new: String,
    /// Print the changes, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Let a tag become one with the tag NEW, if that exists
    #[arg(long)]
    merge: bool,
    /// With an ability, also rename its own effects and tags that are named after it
    #[arg(long)]
    with_own: bool,
}

const TAG: &str = "tag";

fn kinds() -> String {
    listed([TAG.to_owned()].into_iter().chain(RenameKind::all().map(RenameKind::word)), "or")
}

fn referent(kind: &str, name: Name) -> Option<Referent> {
    if kind.eq_ignore_ascii_case(TAG) {
        return Some(Referent::Tag(name.into()));
    }
    Some(RenameKind::try_from(kind.to_owned()).ok()?.called(name))
}

pub fn run(Arguments { path, kind, old, new, dry_run, merge, with_own }: &Arguments) -> Outcome {
    let what = referent(kind, old.as_str().into());
    let what = what.ok_or_else(|| Failure::Usage(format!("there is no kind `{kind}`; use {}", kinds())))?;
    if *with_own && !matches!(what, Referent::Asset(AssetId { kind: Kind::Ability, .. })) {
        return Err(Failure::Usage("only an ability has effects of its own, so --with-own is for abilities".into()));
    }
    let mut disk = open(path).map_err(Refusal::print)?;
    let renaming = Renaming { what, to: new.as_str().into(), merges: *merge, with_own: *with_own };
    let mut renamed = renaming.apply(&disk.saved).map_err(|refusal| {
        let hint = if refusal.calls_for_a_merge() { "; --merge makes the two one" } else { "" };
        Failure::Usage(format!("{refusal}{hint}"))
    })?;
    renamed.record(&disk.saved, &disk.saved.bundle, &Published::default());
    let displaced = renaming.displaced(&disk.saved.bundle);
    if !dry_run {
        let mut new_names = NewNames::default();
        for made in &renamed.renamings {
            new_names.note(made);
        }
        let errors = disk.save_renamed(&renamed.project, &new_names, Overwrite::Never);
        if !errors.is_empty() {
            for error in errors {
                Report::error(error.to_string()).print();
            }
            return Err(Failure::Usage("nothing was renamed".into()));
        }
    }
    emit_with(|output| {
        for Change { asset, path, old, new } in &renamed.changes {
            let field = if path.is_empty() { String::new() } else { format!(", {path}") };
            writeln!(output, "{asset}{field}: {old} → {new}")?;
        }
        for Rewritten { path, old, new } in &renamed.settings {
            writeln!(output, "the project, {path}: {old} → {new}")?;
        }
        for (what, refusal) in &renamed.left_behind {
            writeln!(output, "{} `{}` keeps its name: {refusal}", what.noun(), what.name())?;
        }
        if let Some(other) = &displaced {
            let noun = renaming.what.noun();
            writeln!(output, "`{new}` is the old name of `{other}`; saves that still have it will get this {noun}")?;
        }
        writeln!(output, "{}{}", renamed.summary(), if *dry_run { "; nothing was written" } else { "" })
    })
}
