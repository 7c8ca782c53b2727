//! Unreal's four kinds of magnitude, as formulas.

use gasworks_analysis::report::role_noun;
use gasworks_core::authoring::*;

use super::linker::Linker;
use super::tree::Value;

/// The `3` of `Channel3`.
pub fn channel(value: &Value) -> u32 {
    value.variant().and_then(|name| name.strip_prefix("Channel")?.parse().ok()).unwrap_or(0)
}

pub fn role(capture: &Value) -> Role {
    if capture.get("AttributeSource").variant() == Some("Target") { Role::Target } else { Role::Source }
}

impl Linker<'_> {
    /// A scalable float. `unset` is its value where none is written.
    pub(super) fn scalable(&mut self, float: &Value, unset: f64) -> Formula {
        let written = float.get("Value");
        if written.number().is_none() && !written.is_blank() {
            self.notes.approximated(format!("`{written}` is not a number, and is taken as {unset}"));
        }
        let (value, registry) = (written.number().unwrap_or(unset), float.get("RegistryType"));
        if let Some(registry) = registry.name().or(registry.get("Name").name()) {
            self.notes.left_out(format!("a curve from the data registry `{registry}`"));
        }
        match self.curve(float.get("Curve")).filter(|_| value != 0.0) {
            None => value.into(),
            Some(curve) if value == 1.0 => format!("curve({})", quoted(&curve)).as_str().into(),
            Some(curve) => format!("{value} * curve({})", quoted(&curve)).as_str().into(),
        }
    }

    pub(super) fn magnitude(&mut self, magnitude: &Value) -> Formula {
        let text = match magnitude.get("MagnitudeCalculationType").variant().unwrap_or("ScalableFloat") {
            "ScalableFloat" => return self.scalable(magnitude.get("ScalableFloatMagnitude"), 0.0),
            "AttributeBased" => self.attribute_based(magnitude.get("AttributeBasedMagnitude")),
            "CustomCalculationClass" => self.custom(magnitude.get("CustomMagnitude")),
            "SetByCaller" => self.set_by_caller(magnitude.get("SetByCallerMagnitude")),
            _ => Err("is of an unknown kind"),
        };
        text.map(|text| text.as_str().into()).unwrap_or_else(|flaw| {
            self.notes.approximated(format!("a magnitude that {flaw} is taken as 0"));
            Formula::default()
        })
    }

    fn attribute_based(&mut self, float: &Value) -> Result<String, &'static str> {
        let capture = float.get("BackingAttribute");
        let attribute = self.attribute(capture.get("AttributeToCapture")).ok_or("names no attribute")?;
        let read = format!("{}.{}", role_noun(role(capture)), quoted(attribute.as_str()));
        let read = match float.get("AttributeCalculationType").variant().unwrap_or_default() {
            "AttributeBaseValue" => format!("base({read})"),
            "AttributeBonusMagnitude" => format!("bonus({read})"),
            "AttributeMagnitudeEvaluatedUpToChannel" => {
                format!("up_to({read}, {})", channel(float.get("FinalChannel")))
            }
            _ => read,
        };
        let read = if capture.get("bSnapshot").flag() == Some(true) { format!("snapshot({read})") } else { read };
        if !(float.get("SourceTagFilter").is_blank() && float.get("TargetTagFilter").is_blank()) {
            self.notes.approximated(format!("`{attribute}` is read without its tag filters"));
        }
        let looked_up = self.looked_up(float.get("AttributeCurve"), read);
        Ok(self.scaled(float, &looked_up))
    }

    fn custom(&mut self, float: &Value) -> Result<String, &'static str> {
        let class = float.get("CalculationClassMagnitude").object().ok_or("names no calculation")?;
        let call = format!("calc({})", quoted(self.calculation(&class, Some(0.0)).as_str()));
        let scaled = self.scaled(float, &call);
        Ok(self.looked_up(float.get("FinalLookupCurve"), scaled))
    }

    fn set_by_caller(&mut self, float: &Value) -> Result<String, &'static str> {
        let name = float.get("DataTag").get("TagName").name().or(float.get("DataName").name());
        let tag = name.and_then(|name| self.tag(name)).ok_or("is set by a caller, but has no tag")?;
        Ok(format!("caller({})", quoted(tag.as_str())))
    }

    fn looked_up(&mut self, handle: &Value, x: String) -> String {
        self.curve(handle).map_or(x.clone(), |curve| format!("curve({}, {x})", quoted(&curve)))
    }

    /// `coefficient * (core + before) + after`, without the parts that do nothing.
    fn scaled(&mut self, float: &Value, core: &str) -> String {
        let coefficient = self.scalable(float.get("Coefficient"), 1.0);
        let [before, after] = ["PreMultiplyAdditiveValue", "PostMultiplyAdditiveValue"].map(|key| {
            let added = self.scalable(float.get(key), 0.0).to_string();
            match added.strip_prefix('-') {
                _ if added == "0" => String::new(),
                Some(taken) => format!(" - {taken}"),
                None => format!(" + {added}"),
            }
        });
        match (coefficient == Formula::ONE, before.is_empty()) {
            (true, true) => format!("{core}{after}"),
            (false, true) => format!("{coefficient} * {core}{after}"),
            (_, false) => format!("{coefficient} * ({core}{before}){after}"),
        }
    }
}
