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
        Fixes::new(project).of(warning)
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

    /// Changes the `Actor` asset that the warning is about, or that actor of its scenario.
    pub(super) fn in_actor(
        label: impl Into<String>,
        warning: &Diagnostic,
        change: impl FnOnce(&mut Actor) + 'static,
    ) -> Self {
        let [Segment::Field("actors"), Segment::Key(name), ..] = &warning.path.0[..] else {
            return Self::in_asset(label, warning, change);
        };
        let name = name.clone();
        Self::in_asset(label, warning, move |scenario: &mut Scenario| {
            if let Some(index) = scenario.actors.position(&name) {
                change(&mut scenario.actors[index].1);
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
}

/// The tag that a warning points at, after its redirects.
pub(super) fn tag_at(project: &Project, warning: &Diagnostic) -> Option<Tag> {
    let Referent::Tag(tag) = Fixes::new(project).referent_at(warning)? else { return None };
    Redirects::of(&project.bundle).resolve(&tag)
}
