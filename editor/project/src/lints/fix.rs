//! Quick fixes, and the ways of changing an asset that several of them share.

use super::*;

/// A change to the project that answers one problem.
pub struct Fix {
    /// For a button, such as "Change to 1.2".
    pub label: String,
    /// Starts the name of its undo step.
    pub verb: &'static str,
    change: Box<dyn FnOnce(&mut Project)>,
}

impl Fix {
    /// The quick fix, where one is safe.
    pub fn of(project: &Project, warning: &Diagnostic) -> Option<Self> {
        if warning.code == DiagnosticCode::MissingAttribute {
            return Self::creating_attribute(project, warning);
        }
        let (.., mend) = LINTS.iter().find(|(code, ..)| *code == warning.code)?;
        mend.filter(|_| project.contains(&warning.asset))?(project, warning)
    }

    /// Not for what looks like a slip of the keys, or may be in a file that did not load.
    fn creating_attribute(project: &Project, error: &Diagnostic) -> Option<Self> {
        let Referent::Attribute(name) = referent_at(project, error)? else { return None };
        let is_new = error.suggestion.is_none() && project.unreadable.is_empty() && name.flaw().is_none();
        let create = move |project: &mut Project| project.declare_attribute(&name, Attribute::default());
        is_new.then(|| Self::new("Create the attribute", create))
    }

    /// Adds the code to its asset's `allow`. Errors cannot be silenced.
    pub fn silencing(warning: &Diagnostic) -> Option<Self> {
        let code = Name::from(<&str>::from(warning.code));
        let add = move |allow: &mut Vec<Name>| {
            if !allow.iter().any(|allowed| allowed.matches(&code)) {
                allow.push(code);
            }
        };
        (warning.code.severity() == Severity::Warning)
            .then(|| Self { verb: "silence", ..Self::in_allow("Silence here", warning, add) })
    }

    pub fn apply(self, project: &mut Project) {
        (self.change)(project)
    }

    pub(super) fn new(label: impl Into<String>, change: impl FnOnce(&mut Project) + 'static) -> Self {
        Self { label: label.into(), verb: "fix", change: Box::new(change) }
    }

    /// Changes the asset that the warning is about.
    pub(super) fn in_asset<T: AssetType>(
        label: impl Into<String>,
        warning: &Diagnostic,
        change: impl FnOnce(&mut T) + 'static,
    ) -> Self {
        let id = warning.asset.clone();
        Self::new(label, move |project| {
            if project.contains(&id) {
                project.update(id.name, change);
            }
        })
    }

    pub(super) fn in_allow(
        label: impl Into<String>,
        warning: &Diagnostic,
        change: impl FnOnce(&mut Vec<Name>) + 'static,
    ) -> Self {
        let id = warning.asset.clone();
        Self::new(label, move |project| {
            let Some(mut asset) = project.bundle.assets.get(&id).cloned() else { return };
            *asset.allow_mut() = allowed(&project.bundle, &id);
            change(asset.allow_mut());
            project.set(&id, asset);
        })
    }

    /// `mend` changes the modifier that the warning is about, and returns the label.
    /// Modifiers that were inherited become an override.
    pub(super) fn in_modifier(
        project: &Project,
        warning: &Diagnostic,
        mend: impl FnOnce(&mut Modifier) -> Option<String>,
    ) -> Option<Self> {
        let [Segment::Field("modifiers"), Segment::Index(row), ..] = warning.path.0[..] else { return None };
        let mut whole = project.bundle.whole_effect(project.bundle.get(&warning.asset.name)?);
        let label = mend(whole.modifiers.get_mut(row)?)?;
        Some(Self::in_asset(label, warning, move |effect: &mut Effect| effect.take(EffectField::Modifiers, &whole)))
    }
}

pub(super) fn referent_at(project: &Project, problem: &Diagnostic) -> Option<Referent> {
    let mut references = project.bundle.assets.get(&problem.asset)?.references().into_iter();
    Some(references.find(|reference| reference.path == problem.path && reference.span == problem.span)?.to)
}

/// The tag that a warning points at, after its redirects.
pub(super) fn tag_at(project: &Project, warning: &Diagnostic) -> Option<Tag> {
    let Referent::Tag(tag) = referent_at(project, warning)? else { return None };
    Redirects::of(&project.bundle).resolve(&tag)
}
