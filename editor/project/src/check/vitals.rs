//! The project's `vitals`: what is wrong with them, and what they probably ought to be.

use gasworks_core::authoring::*;

use crate::refactor::rename::present_name;
use crate::{Project, SettingFlaw};

fn flaw(code: DiagnosticCode, field: &'static str, message: String, near: Option<&str>) -> SettingFlaw {
    let (field, help) = (FieldPath::of("vitals").join(field), near.map(|near| format!("did you mean `{near}`?")));
    SettingFlaw { code, field, message, help }
}

/// A guess by name.
pub fn likely_health<'a>(attributes: impl Iterator<Item = &'a AttributeName>) -> Option<AttributeName> {
    let rank = |name: &AttributeName| {
        let plain = name.key().replace([' ', '_'], "");
        ["health", "currenthealth", "hp", "currenthp", "hitpoints", "life"].iter().position(|usual| *usual == plain)
    };
    attributes.filter_map(|name| Some((rank(name)?, name))).min_by_key(|(rank, _)| *rank).map(|(_, name)| name.clone())
}

impl Project {
    pub(crate) fn vitals_errors(&self) -> Vec<SettingFlaw> {
        let (Vitals { health, defeated }, mut errors) = (&self.bundle.vitals, Vec::new());
        let names = || self.bundle.attributes().map(|(name, _)| name);
        if let Some(health) = health
            && !names().any(|name| name.matches(health))
        {
            let now = present_name(&self.bundle, &Referent::Attribute(health.clone()));
            let reason = if now.is_some() { ", since it was renamed" } else { "" };
            let near =
                now.as_ref().map(Name::as_str).or_else(|| nearest(health.as_str(), names().map(|name| name.as_str())));
            errors.push(flaw(
                DiagnosticCode::MissingAttribute,
                "health",
                format!("there is no attribute `{health}`{reason}"),
                near,
            ));
        }
        if let Some(tag) = defeated
            && let Some(reason) = tag.flaw()
        {
            errors.push(flaw(
                DiagnosticCode::InvalidName,
                "defeated",
                format!("`{tag}` cannot be a tag: {reason}"),
                None,
            ));
        }
        errors
    }

    /// With a misspelt tag, nobody would ever be defeated.
    pub(crate) fn vitals_warning(&self) -> Option<SettingFlaw> {
        let written = self.bundle.vitals.defeated.as_ref().filter(|tag| tag.flaw().is_none())?;
        let tag = Redirects::of(&self.bundle).resolve(written)?;
        if self.is_partial() || self.declared_tags().any(|(declared, ..)| declared.is_under(&tag)) {
            return None;
        }
        let near = nearest(tag.as_str(), self.declared_tags().map(|(declared, ..)| declared.as_str()));
        Some(flaw(DiagnosticCode::UndeclaredTag, "defeated", format!("no tag file declares `{tag}`"), near))
    }

    /// The vitals as they are set, with a guess by name for each that is not. Only a quick fix may go by this.
    pub fn suggested_vitals(&self) -> Vitals {
        let Vitals { health, defeated } = self.bundle.vitals.clone();
        let health = health.filter(|health| self.attribute(health).is_some());
        let health = health.or_else(|| likely_health(self.bundle.attributes().map(|(name, _)| name)));
        Vitals { health, defeated: defeated.or_else(|| self.likely_defeat()) }
    }

    /// One that is declared, or that an effect grants.
    fn likely_defeat(&self) -> Option<Tag> {
        let declared = self.bundle.all::<Tags>().flat_map(|(_, file)| file.tags.iter().map(|(tag, _)| tag));
        let granted = self.bundle.all::<Effect>().flat_map(|(_, effect)| &effect.granted_tags);
        let is_likely = |tag: &&Tag| matches!(tag.key().rsplit('.').next(), Some("dead" | "defeated" | "downed"));
        granted.chain(declared).find(is_likely).cloned()
    }
}
