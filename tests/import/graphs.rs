//! Writes an ability's Blueprint graph from a few lines of text.
//!
//! A line is a node: its name, `Class:Title`, and its pins. `Pin=value` is typed in, `Pin<node.Output` is wired, and
//! `>Pin:node` is where flow goes. `#` after a pin's name says that a wire carries a number. A line such as `[Heal]`
//! starts a function's or macro's page.

use super::uasset::{Fields, Package, Property, class, int, string};

pub const ENGINE_ABILITY: &str = "/Script/GameplayAbilities.GameplayAbility";

struct Pin {
    name: &'static str,
    is_output: bool,
    category: &'static str,
    default: &'static str,
    wires: Vec<(usize, usize)>,
}

struct Node {
    name: &'static str,
    class: &'static str,
    title: &'static str,
    page: usize,
    pins: Vec<Pin>,
}

fn pin(node: &mut Node, name: &'static str, is_output: bool, category: &'static str) -> usize {
    node.pins.iter().position(|pin| (pin.name, pin.is_output) == (name, is_output)).unwrap_or_else(|| {
        node.pins.push(Pin { name, is_output, category, default: "", wires: Vec::new() });
        node.pins.len() - 1
    })
}

/// The names of the pages, and the nodes.
fn parse(text: &'static str) -> (Vec<&'static str>, Vec<Node>) {
    let (mut pages, mut nodes, mut pins) = (vec!["EventGraph"], Vec::new(), Vec::new());
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
        if let Some(page) = line.strip_prefix('[') {
            pages.push(page.trim_end_matches(']'));
            continue;
        }
        let mut words = line.split_whitespace();
        let (name, (class, title)) = (words.next().unwrap(), words.next().unwrap().split_once(':').unwrap());
        pins.extend(words.map(|word| (nodes.len(), word)));
        nodes.push(Node { name, class, title, page: pages.len() - 1, pins: Vec::new() });
    }
    for (own, word) in pins {
        let (name, other, is_output, category) =
            match (word.strip_prefix('>'), word.split_once('='), word.split_once('<')) {
                (Some(flow), ..) => (flow.split_once(':').unwrap().0, flow.split_once(':').unwrap().1, true, "exec"),
                (_, Some((name, default)), _) => {
                    let is_number = default.parse::<f64>().is_ok() || default.parse::<bool>().is_ok();
                    let place = pin(&mut nodes[own], name, false, if is_number { "real" } else { "struct" });
                    nodes[own].pins[place].default = default;
                    continue;
                }
                (.., Some((name, from))) => {
                    (name.trim_end_matches('#'), from, false, if name.ends_with('#') { "real" } else { "struct" })
                }
                _ => panic!("{word} is no pin"),
            };
        let here = pin(&mut nodes[own], name, is_output, category);
        let (other, its_pin) = other.split_once('.').unwrap_or((other, "execute"));
        let Some(other) = nodes.iter().position(|node| node.name == other) else { continue };
        let there = pin(&mut nodes[other], its_pin, !is_output, category);
        nodes[own].pins[here].wires.push((other, there));
        nodes[other].pins[there].wires.push((own, here));
    }
    (pages, nodes)
}

fn properties(node: &Node, page_of: impl Fn(&str) -> Option<i32>) -> Fields {
    let member = |key| vec![(key, Property::Struct(vec![("MemberName", Property::Name(node.title))]))];
    match node.class {
        "Event" => member("EventReference"),
        "CallFunction" | "CallParentFunction" | "FunctionEntry" => member("FunctionReference"),
        "VariableGet" | "VariableSet" => member("VariableReference"),
        "CustomEvent" => vec![("CustomFunctionName", Property::Name(node.title))],
        "LatentAbilityCall" => vec![("ProxyFactoryFunctionName", Property::Name(node.title))],
        "Tunnel" => vec![(if node.title == "In" { "bCanHaveOutputs" } else { "bCanHaveInputs" }, Property::Bool(true))],
        "MacroInstance" => {
            let engines = || Property::Object(format!("/Engine/Macros.Macros:{}", node.title).leak());
            let graph = page_of(node.title).map_or_else(engines, Property::Export);
            vec![("MacroGraphReference", Property::Struct(vec![("MacroGraph", graph)]))]
        }
        _ => Vec::new(),
    }
}

fn pin_bytes(package: &mut Package, pin: &Pin, own: (usize, usize), first_node: usize) -> Vec<u8> {
    let id = |(node, pin): (usize, usize)| [int(first_node + node), int(pin), vec![9; 12]].concat();
    let (no_text, is_ue5) = ([int(0), vec![255], int(0)].concat(), usize::from(package.v5 > 0));
    let (text, object) =
        if pin.default.starts_with('/') { ("", package.import(pin.default)) } else { (pin.default, 0) };
    [
        [int(0), id(own), id(own), package.name(pin.name), no_text.clone(), vec![0; 4 * is_ue5], string("")].concat(),
        [vec![pin.is_output.into()], package.name(pin.category), package.name("None"), vec![0; 45 + 8 * is_ue5]]
            .concat(),
        [string(text), string(""), object.to_le_bytes().into(), no_text, int(pin.wires.len())].concat(),
        pin.wires.iter().flat_map(|wire| [int(0), id(*wire)].concat()).collect(),
        [int(0), int(1), int(1), vec![0; 20]].concat(),
    ]
    .concat()
}

pub fn ability(v5: i32, path: &str, parent: &str, fields: Fields, graph: &'static str) -> Vec<u8> {
    let (mut package, (pages, nodes)) = (class(v5, path, parent, fields, &[]), parse(graph));
    let (first_page, graph_class) = (package.exports.len() + 1, package.import("/Script/Engine.EdGraph"));
    for page in &pages {
        package.export([graph_class, 0, 0, 1], page, &Vec::new(), int(0));
    }
    let page_of = |name: &str| pages.iter().position(|page| *page == name).map(|page| (first_page + page) as i32);
    for (index, node) in nodes.iter().enumerate() {
        let class = package.import(&format!("/Script/BlueprintGraph.K2Node_{}", node.class));
        let mut rest = [int(0), int(node.pins.len())].concat();
        for (place, pin) in node.pins.iter().enumerate() {
            rest.extend(pin_bytes(&mut package, pin, (index, place), first_page + pages.len()));
        }
        package.export([class, 0, 0, (first_page + node.page) as i32], node.name, &properties(node, page_of), rest);
    }
    package.finish(path)
}
