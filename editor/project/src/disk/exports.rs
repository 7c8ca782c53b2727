//! The formats that a project is exported in, and the list of exports that it keeps.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use gasworks_core::authoring::*;
use strum::VariantArray;

use crate::SettingFlaw;
use crate::disk::files::{is_named_like_a_project_file, resolved};
use crate::words::listed;

/// A new one needs a row in `about`, and its text in `exchange/src/export.rs`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize, strum::VariantArray)]
pub enum ExportFormat {
    #[default]
    Ron,
    Json,
    Schema,
    Rust,
    BevyTags,
    UnrealTags,
    UnrealCurves,
    Workbook,
}

pub struct About {
    /// On the command line and in `gasworks.ron`.
    pub name: &'static str,
    pub title: &'static str,
    /// How a file's name ends when that alone is to say the format.
    pub suffix: &'static str,
    pub purpose: &'static str,
}

impl ExportFormat {
    pub fn about(self) -> About {
        let (name, title, suffix, purpose) = match self {
            Self::Ron => ("ron", "RON bundle", ".bundle.ron", "The whole project, as a game loads it"),
            Self::Json => ("json", "JSON bundle", ".bundle.json", "The same bundle, for any language"),
            Self::Schema => ("schema", "JSON Schema", ".schema.json", "What a JSON bundle may hold"),
            Self::Rust => ("rust", "Rust constants", ".rs", "The names of tags, attributes and assets"),
            Self::BevyTags => ("bevy-tags", "Bevy tags", ".tags.json", "The tags, for bevy_gameplay_tag"),
            Self::UnrealTags => ("unreal-tags", "Unreal tags", ".ini", "The tags and redirects, as Unreal's ini"),
            Self::UnrealCurves => {
                ("unreal-curves", "Unreal curves", ".csv", "The table of the file's name, or all of them")
            }
            Self::Workbook => ("xlsx", "Workbook", ".xlsx", "Curves, effects, abilities and actors, as sheets"),
        };
        About { name, title, suffix, purpose }
    }

    pub fn called(name: &str) -> Option<Self> {
        Self::VARIANTS.iter().copied().find(|format| format.about().name.eq_ignore_ascii_case(name))
    }

    /// Only a bundle can hold scenarios.
    pub fn is_bundle(self) -> bool {
        matches!(self, Self::Ron | Self::Json)
    }

    pub fn is_text(self) -> bool {
        self != Self::Workbook
    }

    pub fn extension(self) -> &'static str {
        self.about().suffix.rsplit('.').next().unwrap_or_default()
    }

    pub fn suits(self, file: &Path) -> bool {
        file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(self.extension()))
    }

    pub fn is_named_by(self, file: &Path) -> bool {
        file.to_string_lossy().to_ascii_lowercase().ends_with(self.about().suffix)
    }

    /// The format whose suffix the file has, or else the first with its extension.
    pub fn of_file(file: &Path) -> Option<Self> {
        let suited = Self::VARIANTS.iter().copied().filter(|format| format.suits(file));
        suited.min_by_key(|format| !format.is_named_by(file))
    }

    /// The same file, with this format's suffix instead of the one that it has.
    pub fn rename(self, file: &Path) -> PathBuf {
        let name = file.to_string_lossy();
        let stem = Self::VARIANTS.iter().find_map(|format| name.strip_suffix(format.about().suffix));
        let mut renamed = stem.map_or_else(|| file.with_extension("").into_os_string(), Into::into);
        renamed.push(self.about().suffix);
        renamed.into()
    }
}

/// Each entry's format, or what is wrong with the entry.
pub fn check(exports: &[Export]) -> impl Iterator<Item = Result<ExportFormat, SettingFlaw>> {
    let mut taken = HashSet::new();
    exports.iter().enumerate().map(move |(index, entry)| {
        let (Export { format: name, path, on_save: _ }, file) = (entry, file_of(entry));
        let flaw = |code, field: &'static str, message| SettingFlaw {
            code,
            field: FieldPath::of("exports").join(index).join(field),
            message,
            help: None,
        };
        let format = ExportFormat::called(name).ok_or_else(|| SettingFlaw {
            help: Some(help_with_format(name)),
            ..flaw(DiagnosticCode::UnknownName, "format", format!("there is no export format `{name}`"))
        })?;
        // Some file systems ignore case.
        let place: Vec<String> =
            file.iter().filter(|part| *part != ".").map(|part| fold(&part.to_string_lossy())).collect();
        let (code, message) = if !format.suits(&file) {
            // This also keeps someone else's project from replacing just any file when it is saved.
            (
                DiagnosticCode::InvalidName,
                format!("a `{name}` export needs a file that ends in .{}", format.extension()),
            )
        } else if is_named_like_a_project_file(&file) {
            (DiagnosticCode::InvalidName, format!("`{path}` is named like one of a project's own files"))
        } else if !taken.insert(place) {
            (DiagnosticCode::RepeatedName, format!("an earlier export already writes `{path}`"))
        } else {
            return Ok(format);
        };
        Err(flaw(code, "path", message))
    })
}

fn help_with_format(wanted: &str) -> String {
    let names = || ExportFormat::VARIANTS.iter().map(|format| format.about().name);
    match nearest(wanted, names()) {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!("the formats are {}", listed(names(), "and")),
    }
}

/// From the project's folder. Either kind of slash works on every system.
pub fn file_of(entry: &Export) -> PathBuf {
    entry.path.replace('\\', "/").into()
}

/// Lists an export to `file` in the project in `folder`, instead of any other to that file.
pub fn add(exports: &mut Vec<Export>, folder: &Path, file: &Path, format: ExportFormat) {
    let (folder, file, format) = (resolved(folder), resolved(file), format.about().name.to_owned());
    match exports.iter_mut().find(|entry| resolved(&folder.join(file_of(entry))) == file) {
        Some(entry) => entry.format = format,
        None => exports.push(Export { format, path: way_between(&folder, &file), on_save: false }),
    }
}

/// Relative, unless the two are on different drives.
pub(crate) fn way_between(folder: &Path, file: &Path) -> String {
    let found = folder.ancestors().enumerate().find_map(|(ups, shared)| Some((ups, file.strip_prefix(shared).ok()?)));
    let Some((ups, rest)) = found else { return file.display().to_string() };
    let parts = std::iter::repeat_n(Component::ParentDir, ups).chain(rest.components());
    parts.map(|part| part.as_os_str().to_string_lossy()).collect::<Vec<_>>().join("/")
}
