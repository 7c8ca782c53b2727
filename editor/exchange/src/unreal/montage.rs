//! An animation montage's length, notifies and windows.

use std::io;

use gasworks_core::authoring::*;
use gasworks_project::words::tidy;

use super::bytes::Read;
use super::linker::Linker;
use super::package::Export;
use super::tree::{ObjectPath, Value};
use super::uasset::OpenAsset;

/// Each notify gains these: the class of its object, and that object's values.
const CLASS: &str = "ObjectClass";
const VALUES: &str = "ObjectValues";
/// The modules whose notifies are only seen or heard.
const COSMETIC: [&str; 3] = ["/Script/Engine.AnimNotify", "/Script/Niagara", "/Script/MotionWarping."];

/// Keeps only what [`Linker::montage`] looks at, since a project has many montages that no ability plays.
pub(super) fn read(asset: &OpenAsset<impl io::Read + io::Seek>, export: &Export) -> Read<Value> {
    let (properties, mut notifies) = (asset.properties(export)?, Vec::new());
    for notify in properties.get("Notifies").items() {
        let kept = ["NotifyName", "Duration"].map(|key| (key, notify.get(key).clone()));
        let mut kept = Value::of(kept.into_iter().chain([("At", Value::written(time_of(notify)))]));
        for key in ["Notify", "NotifyStateClass"] {
            if let Value::Subobject(index) = notify.get(key) {
                let object = &asset.package.exports[*index];
                kept.set(CLASS, asset.package.object(object.class)?);
                kept.set(VALUES, asset.properties(object)?);
            }
        }
        notifies.push(kept);
    }
    let kept = ["SequenceLength", "RateScale", "CompositeSections"].map(|key| (key, properties.get(key).clone()));
    Ok(Value::of(kept.into_iter().chain([("Notifies", Value::List(notifies))])))
}

/// Of a notify or a section.
fn time_of(linked: &Value) -> f64 {
    let [value, start, length] =
        ["LinkValue", "SegmentBeginTime", "SegmentLength"].map(|key| linked.get(key).number().unwrap_or(0.0));
    match linked.get("LinkMethod").variant() {
        Some("Relative") => start + value,
        Some("Proportional") => start + value * length,
        _ => value,
    }
}

/// A montage as it plays from one of its sections.
pub struct Played {
    pub seconds: f64,
    pub rate: f64,
    pub notifies: Vec<Notify>,
    pub windows: Vec<Window>,
    /// What of it is not played, or is played otherwise in Unreal.
    pub remark: Option<String>,
}

/// The times between which it plays: each section goes on only into the one that it names as its next.
fn span(montage: &Value, first: Option<&str>) -> (f64, f64, Option<String>) {
    let length = montage.get("SequenceLength").number().unwrap_or(0.0).max(0.0);
    let mut sections: Vec<&Value> = montage.get("CompositeSections").items().iter().collect();
    sections.sort_by(|one, other| time_of(one).total_cmp(&time_of(other)));
    let name = |index: usize| sections.get(index).map(|section| section.get("SectionName").text());
    let start = (0..sections.len()).find(|index| name(*index) == first).unwrap_or(0);
    let next = |index: usize| sections.get(index)?.get("NextSectionName").name();
    let last = (start..).find(|index| next(*index).is_none() || next(*index) != name(index + 1)).unwrap_or(start);
    let time = |index: usize| sections.get(index).map(|section| time_of(section).clamp(0.0, length));
    let remark = match (next(last), name(start)) {
        (Some(next), _) => Some(format!("In Unreal it goes on to its section {next}")),
        (None, Some(name)) if last + 1 - start < sections.len() => {
            Some(format!("Plays from {name}: {} of its {} sections", last + 1 - start, sections.len()))
        }
        _ => None,
    };
    (if start == 0 { 0.0 } else { time(start).unwrap_or(0.0) }, time(last + 1).unwrap_or(length), remark)
}

/// Notifies are placed by hand on frames of some 30 ms, so further digits would only be noise.
fn to_the_millisecond(seconds: f64) -> f64 {
    tidy((seconds * 1e3).round() / 1e3)
}

impl Linker<'_> {
    pub(super) fn montage(&mut self, montage: &Value, section: Option<&str>) -> Played {
        let (start, end, remark) = span(montage, section);
        let rate = montage.get("RateScale").number().filter(|rate| *rate > 0.0).unwrap_or(1.0);
        let (mut notifies, mut windows) = (Vec::new(), Vec::new());
        let since_start = |time: f64| Number(to_the_millisecond(time.min(end) - start));
        for notify in montage.get("Notifies").items() {
            let [at, duration] = ["At", "Duration"].map(|key| notify.get(key).number().unwrap_or(0.0));
            let class = notify.get(CLASS).object().unwrap_or_default();
            let (tag, is_sent) = self.notify_tag(&class, notify.get(VALUES));
            if !(start..=end).contains(&at) || tag.is_none() && COSMETIC.iter().any(|kind| class.0.starts_with(kind)) {
                continue;
            }
            if duration <= 0.0 || is_sent {
                notifies.push(Notify { at: since_start(at), tag: tag.clone(), then: Pin::new() });
            }
            if duration > 0.0 && at < end {
                let name = notify.get("NotifyName").name().unwrap_or(class.name()).trim_end_matches("_C");
                let tag = tag.or_else(|| self.made_up_tag("Window", name));
                windows.extend(tag.map(|tag| Window { from: since_start(at), until: since_start(at + duration), tag }));
            }
        }
        notifies.sort_by(|one, other| one.at.0.total_cmp(&other.at.0));
        windows.sort_by(|one, other| one.from.0.total_cmp(&other.from.0));
        Played { seconds: since_start(end).0, rate, notifies, windows, remark }
    }

    /// The first tag among a notify's values, and whether its field is named as that of an event.
    fn notify_tag(&mut self, class: &ObjectPath, own: &Value) -> (Option<Tag>, bool) {
        let values = own.over(self.defaults(class));
        let tagged = values.fields().iter().find_map(|(key, value)| Some((key, value.tag_name()?)));
        tagged.map_or((None, false), |(key, tag)| (self.tag(tag), key.contains("Event")))
    }
}
