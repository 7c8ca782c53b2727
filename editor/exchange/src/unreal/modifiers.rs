//! Modifiers, to and from the text that Unreal's details panel copies and pastes.

use gasworks_core::authoring::*;
use gasworks_project::Project;

use super::classes::Classes;
use super::linker::Linker;
use super::magnitude::channel;
use super::tree::Value;
use super::written_magnitude::Writer;
use super::{panel_text, requirement};
use crate::Notes;

/// The first name of each is the one that is written: Unreal 5.5 still reads the old ones.
const OPERATIONS: [(Op, &[&str]); 6] = [
    (Op::Add, &["Additive", "AddBase"]),
    (Op::MultiplyAdditive, &["Multiplicitive", "MultiplyAdditive"]),
    (Op::DivideAdditive, &["Division", "DivideAdditive"]),
    (Op::MultiplyCompound, &["MultiplyCompound"]),
    (Op::AddFinal, &["AddFinal"]),
    (Op::Override, &["Override"]),
];
const LAST_CHANNEL: u32 = 9;

impl Linker<'_> {
    pub(super) fn operation(&mut self, modifier: &Value) -> Option<Op> {
        let name = modifier.get("ModifierOp").variant().unwrap_or("Additive");
        let found = OPERATIONS.iter().find(|(_, names)| names.iter().any(|known| known.eq_ignore_ascii_case(name)));
        if found.is_none() {
            self.notes.left_out(format!("a modifier with the unknown operation `{name}`"));
        }
        found.map(|(op, _)| *op)
    }

    pub(super) fn modifiers(&mut self, written: &[Value]) -> Vec<Modifier> {
        let modifier = |(written, number): (&Value, usize)| {
            let Some(attribute) = self.attribute(written.get("Attribute")) else {
                self.notes.left_out(format!("modifier {number}, which names no attribute"));
                return None;
            };
            Some(Modifier {
                attribute,
                op: self.operation(written)?,
                magnitude: self.magnitude(written.get("ModifierMagnitude")),
                channel: channel(written.get("EvaluationChannelSettings").get("Channel")),
                group: None,
                source_tags: self.requirement(written.get("SourceTags")),
                target_tags: self.requirement(written.get("TargetTags")),
            })
        };
        written.iter().zip(1..).filter_map(modifier).collect()
    }
}

pub struct Pasted {
    pub modifiers: Vec<Modifier>,
    /// With all that they refer to.
    pub project: Project,
    pub notes: Notes,
}

pub fn looks_like_modifiers(text: &str) -> bool {
    text.trim_start().starts_with('(') && text.contains("AttributeName")
}

/// Takes the whole array, or one of its elements.
pub fn paste(project: &Project, text: &str) -> Result<Pasted, String> {
    let value = panel_text::parse(text.trim()).map_err(|flaw| flaw.to_string())?;
    let written = if value.fields().is_empty() { value.items() } else { std::slice::from_ref(&value) };
    if !written.iter().any(|modifier| !modifier.get("Attribute").fields().is_empty()) {
        return Err("there are no modifiers in this text".into());
    }
    let classes = Classes::default();
    let mut linker = Linker::new(project.clone(), &classes);
    let modifiers = linker.modifiers(written);
    linker.make_missing(modifiers.references());
    Ok(Pasted { modifiers, project: linker.project, notes: linker.notes })
}

pub struct Copied {
    pub text: String,
    pub count: usize,
    /// What cannot be expressed there.
    pub notes: Notes,
}

pub fn copy(bundle: &Bundle, modifiers: &[Modifier]) -> Copied {
    let mut writer = Writer { bundle, notes: Notes::default() };
    let written: Vec<Value> =
        modifiers.iter().zip(1..).filter_map(|(modifier, number)| writer.modifier(modifier, number)).collect();
    Copied { count: written.len(), text: Value::List(written).to_string(), notes: writer.notes }
}

impl Writer<'_> {
    fn modifier(&mut self, modifier: &Modifier, number: usize) -> Option<Value> {
        let Modifier { attribute, op, magnitude, channel, group, source_tags, target_tags } = modifier;
        let which = format!("modifier {number} ({attribute})");
        let (Some(source_tags), Some(target_tags)) =
            (requirement::written(source_tags), requirement::written(target_tags))
        else {
            self.notes.left_out(format!("{which}: Unreal cannot hold its tag query"));
            return None;
        };
        let Some(written) = self.magnitude(magnitude) else {
            let flaw = if parse(&magnitude.to_string()).is_ok_and(|parsed| parsed.names_actor("owner")) {
                "reads `owner`, while Unreal captures only the source and the target"
            } else {
                "is none of Unreal's four kinds of magnitude"
            };
            self.notes.left_out(format!("{which}: `{magnitude}` {flaw}, and needs a calculation class there"));
            return None;
        };
        let name = OPERATIONS.iter().find(|(known, _)| known == op)?.1[0];
        let limits = [
            (group.is_some(), "loses its group: in Unreal, every modifier counts".to_owned()),
            (*channel > LAST_CHANNEL, format!("goes in channel {LAST_CHANNEL}, which is Unreal's last")),
            (matches!(op, Op::MultiplyCompound | Op::AddFinal), format!("needs Unreal 5.5 or later, for {name}")),
            (
                [&source_tags, &target_tags].iter().any(|tags| tags.get("TagQuery").is_present()),
                "needs Unreal 5.3 or later, for its tag query".to_owned(),
            ),
        ];
        for (_, limit) in limits.iter().filter(|(applies, _)| *applies) {
            self.notes.approximated(format!("{which} {limit}"));
        }
        let channel = Value::of([("Channel", Value::written(format!("Channel{}", channel.min(&LAST_CHANNEL))))]);
        let unless_blank = |value: Value| if value.is_blank() { Value::Absent } else { value };
        Some(Value::of([
            ("Attribute", self.attribute(attribute)),
            ("ModifierOp", Value::written(name)),
            ("ModifierMagnitude", written),
            ("EvaluationChannelSettings", channel),
            ("SourceTags", unless_blank(source_tags)),
            ("TargetTags", unless_blank(target_tags)),
        ]))
    }
}
