//! Reads a Blueprint's nodes, with their pins and wires.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;

use super::bytes::{Bytes, Read};
use super::package::{Package, Stream};
use super::panel_text;
use super::tree::Value;
use super::uasset::OpenAsset;

/// The versions of Unreal's streams from which a pin has each of these.
const PINS_HAVE_NAMES: i32 = 31;
const CONTAINER_IS_A_BYTE: i32 = 26;
const HAS_WRAPPER_FLAG: i32 = 32;
const HAS_SOURCE_INDEX: i32 = 50;
const HAS_PRECISION_FLAG: i32 = 36;
const MAP: u8 = 3;

/// The nodes of all of a class's graphs: its events, functions and macros.
#[derive(Clone, Default)]
pub struct Graph {
    pub nodes: Vec<GraphNode>,
}

#[derive(Clone)]
pub struct GraphNode {
    /// Without `K2Node_`, as in `CallFunction`.
    pub class: String,
    /// The export of the graph that it is in.
    pub page: usize,
    pub properties: Value,
    pub pins: Vec<GraphPin>,
}

#[derive(Clone)]
pub struct GraphPin {
    pub name: Arc<str>,
    pub is_output: bool,
    /// `exec` for flow, and otherwise the type of its value.
    pub category: Arc<str>,
    /// What an input has when no wire leads to it.
    pub default: Value,
    /// The node and the pin at the other end of each wire.
    pub wires: Vec<(usize, usize)>,
}

/// A node's object reference, and a pin's own id.
type PinId = (i32, [u8; 16]);

impl GraphPin {
    pub fn is_flow(&self) -> bool {
        &*self.category == "exec"
    }
}

impl GraphNode {
    /// The function, event, variable, task or macro that it stands for.
    pub fn title(&self) -> &str {
        let field = |key| self.properties.get(key);
        let members = ["FunctionReference", "EventReference", "VariableReference", "DelegateReference"];
        let names = ["CustomFunctionName", "ProxyFactoryFunctionName", "SignatureName", "SelectedFunctionName"];
        let macro_name = || field("MacroGraphReference").get("MacroGraph").name()?.rsplit([':', '.']).next();
        let member = || members.iter().find_map(|key| field(key).get("MemberName").name());
        names.iter().find_map(|key| field(key).name()).or_else(member).or_else(macro_name).unwrap_or(&self.class)
    }

    pub fn is_enabled(&self) -> bool {
        self.properties.get("EnabledState").variant() != Some("Disabled")
            && self.properties.get("bIsNodeEnabled").flag() != Some(false)
    }

    /// The page of a macro of the same class, or of nodes that were collapsed into this one.
    pub fn inner_page(&self) -> Option<usize> {
        let pages = [self.properties.get("MacroGraphReference").get("MacroGraph"), self.properties.get("BoundGraph")];
        pages.into_iter().find_map(|page| if let Value::Subobject(page) = page { Some(*page) } else { None })
    }

    pub fn input(&self, name: &str) -> Option<usize> {
        self.pins.iter().position(|pin| !pin.is_output && pin.name.eq_ignore_ascii_case(name))
    }

    pub fn output(&self, name: &str) -> Option<usize> {
        self.pins.iter().position(|pin| pin.is_output && pin.name.eq_ignore_ascii_case(name))
    }

    pub fn flow_outputs(&self) -> impl Iterator<Item = &GraphPin> {
        self.pins.iter().filter(|pin| pin.is_output && pin.is_flow())
    }

    /// The places of the pins that take values.
    pub fn arguments(&self) -> impl Iterator<Item = usize> {
        (0..self.pins.len()).filter(|pin| !self.pins[*pin].is_output && !self.pins[*pin].is_flow())
    }
}

impl Graph {
    pub(super) fn read(asset: &OpenAsset<impl io::Read + io::Seek>) -> Read<Self> {
        let package = &asset.package;
        let (mut nodes, mut places, mut wires) = (Vec::new(), HashMap::new(), Vec::new());
        for export in &package.exports {
            let Some(class) = package.name_of(export.class).strip_prefix("K2Node_") else { continue };
            let data = asset.data(export)?;
            let bytes = &mut Bytes(&data);
            let (properties, mut pins) = (package.whole_object(bytes)?, Vec::new());
            for _ in 0..bytes.count()? {
                let Some(id) = pin_id(bytes)? else { continue };
                let (pin, linked) = package.pin(bytes)?;
                places.insert(id, (nodes.len(), pins.len()));
                wires.push(((nodes.len(), pins.len()), linked));
                pins.push(pin);
            }
            let page = usize::try_from(export.outer.0).unwrap_or(0).wrapping_sub(1);
            nodes.push(GraphNode { class: class.to_owned(), page, properties, pins });
        }
        for ((node, pin), linked) in wires {
            nodes[node].pins[pin].wires = linked.iter().filter_map(|id| places.get(id).copied()).collect();
        }
        Ok(Self { nodes })
    }
}

fn pin_id(bytes: &mut Bytes) -> Read<Option<PinId>> {
    let is_none = bytes.i32()? != 0;
    Ok(if is_none { None } else { Some((bytes.i32()?, bytes.array()?)) })
}

fn pin_ids(bytes: &mut Bytes) -> Read<Vec<PinId>> {
    (0..bytes.count()?).filter_map(|_| pin_id(bytes).transpose()).collect()
}

impl Package {
    fn pin(&self, bytes: &mut Bytes) -> Read<(GraphPin, Vec<PinId>)> {
        let _own_id = bytes.take(20)?;
        let (name, _label) = (self.pin_word(bytes)?, self.display_text(bytes, 0)?);
        bytes.skip_if(self.version(Stream::Ue5Main) >= HAS_SOURCE_INDEX, 4)?;
        let (_tooltip, is_output, category) = (bytes.string()?, bytes.u8()? == 1, self.pin_type(bytes)?);
        let (written, _automatic, object) = (bytes.string()?, bytes.string()?, self.reference(bytes)?);
        let (_text, linked, _parts) = (self.display_text(bytes, 0)?, pin_ids(bytes)?, pin_ids(bytes)?);
        let (_whole, _passed_through, _rest) = (pin_id(bytes)?, pin_id(bytes)?, bytes.take(20)?);
        let default = match &*written {
            _ if object.name().is_some() => object,
            text if text.starts_with('(') => panel_text::parse(text).unwrap_or(Value::Opaque),
            text => Value::written(text),
        };
        Ok((GraphPin { name, is_output, category, default, wires: Vec::new() }, linked))
    }

    fn pin_word(&self, bytes: &mut Bytes) -> Read<Arc<str>> {
        if self.version(Stream::Framework) >= PINS_HAVE_NAMES { self.name(bytes) } else { bytes.string() }
    }

    /// Returns its category.
    fn pin_type(&self, bytes: &mut Bytes) -> Read<Arc<str>> {
        let (category, _subcategory, _object) = (self.pin_word(bytes)?, self.pin_word(bytes)?, bytes.i32()?);
        let is_a_byte = self.version(Stream::Framework) >= CONTAINER_IS_A_BYTE;
        let is_map = if is_a_byte { bytes.u8()? == MAP } else { bytes.i32()? != 0 };
        if is_map {
            let _value_type = (self.pin_word(bytes)?, self.pin_word(bytes)?, bytes.take(12)?);
            bytes.skip_if(self.version(Stream::Release) >= HAS_WRAPPER_FLAG, 4)?;
        }
        bytes.skip_if(!is_a_byte, 8)?;
        let _flags_and_member = bytes.take(40)?;
        bytes.skip_if(self.version(Stream::Release) >= HAS_WRAPPER_FLAG, 4)?;
        bytes.skip_if(self.version(Stream::Ue5Release) >= HAS_PRECISION_FLAG, 4)?;
        Ok(category)
    }
}
