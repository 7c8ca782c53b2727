//! What a project's C++ declares: classes with their constructors, attributes, and native tags.

mod calculation;
pub mod constructor;
mod macros;
mod preprocessor;
mod syntax;
pub mod tags;

use std::ops::ControlFlow;

pub use calculation::facts;
pub use preprocessor::tag_headers;
use syntax::{Expression, Statement, Syntax};
use tags::NativeTag;

/// No file that people write is so long.
pub const LONGEST_SOURCE: u64 = 2 << 20;
/// A file with none of these is not worth parsing.
const TELLING_WORDS: [&str; 6] = ["UCLASS", "::U", "::A", "GameplayTag", "GAMEPLAY_TAG", "CAPTUREDEF"];
/// The parser reports after each hundred of its steps, and takes about one step for a byte of sound C++.
const BYTES_PER_REPORT: usize = 10;

#[derive(Clone, Default)]
pub struct Source {
    /// The folder under `Source` that it is in.
    pub module: String,
    pub classes: Vec<Class>,
    /// By the name of their class.
    pub constructors: Vec<(String, Vec<(usize, Statement)>)>,
    /// The classes whose functions it defines.
    pub implements: Vec<String>,
    pub tags: Vec<NativeTag>,
    /// Outside any class or function.
    constants: Vec<(String, f64)>,
    /// What tells what a calculation reads and writes.
    clues: Vec<Statement>,
}

#[derive(Clone)]
pub struct Class {
    /// As Unreal's assets know it: without the `U` or `A` in front.
    pub name: String,
    pub base: String,
    pub is_abstract: bool,
    /// Each with the comment above it.
    pub attributes: Vec<(String, String)>,
    pub functions: Vec<String>,
    /// The values that its members are declared with.
    initialisers: Vec<(usize, Statement)>,
}

fn without_prefix(class: &str) -> &str {
    class.strip_prefix(['U', 'A']).unwrap_or(class)
}

/// `None` if there is nothing in it for an import. `headers` are the texts of its [`tag_headers`].
pub fn read(text: &str, headers: &[String], module: &str) -> Result<Option<Source>, &'static str> {
    if !TELLING_WORDS.iter().any(|word| text.contains(word)) {
        return Ok(None);
    }
    let (plain, mut parser) = (macros::as_plain_cpp(&preprocessor::run(text, headers)), tree_sitter::Parser::new());
    parser.set_language(&tree_sitter_cpp::LANGUAGE.into()).map_err(|_| "the C++ parser did not start")?;
    // Recovering from errors can take the square of a file's length.
    let mut reports = 0..100 + plain.len() / BYTES_PER_REPORT;
    let mut on_progress = |_: &_| reports.next().map_or(ControlFlow::Break(()), |_| ControlFlow::Continue(()));
    let options = tree_sitter::ParseOptions::new().progress_callback(&mut on_progress);
    let mut rest = |start: usize, _| plain.as_bytes().get(start..).unwrap_or_default();
    let tree = parser.parse_with_options(&mut rest, None, Some(options)).ok_or("it cannot be read as C++")?;

    let mut source = Source { module: module.to_owned(), ..Source::default() };
    source.gather(Syntax { node: tree.root_node(), source: &plain }, plain.contains(tags::ADD_NATIVE));
    let is_empty = source.classes.is_empty() && source.implements.is_empty() && source.tags.is_empty();
    Ok((!is_empty).then_some(source))
}

impl Source {
    fn gather(&mut self, root: Syntax, adds_native_tags: bool) {
        let (mut scopes, mut pending) = (vec![String::new()], vec![(root, 0, true)]);
        while let Some((next, mut scope, is_outermost)) = pending.pop() {
            match next.kind() {
                "namespace_definition" if let Some(name) = next.field("name") => {
                    // The innermost names tell a symbol from others, and are all that is kept.
                    let outer = &scopes[scope];
                    scopes.push(format!(
                        "{}{}::",
                        &outer[outer.ceil_char_boundary(outer.len().saturating_sub(200))..],
                        name.text()
                    ));
                    scope = scopes.len() - 1;
                }
                "class_specifier" => self.class(next),
                "function_definition" => self.function(next),
                "declaration" => {
                    for (name, value) in next.declared() {
                        let Some(value) = value else { continue };
                        let type_name = Expression::Name(next.field("type").map_or("", Syntax::text).into());
                        match value {
                            Expression::Number(number) if is_outermost => self.constants.push((name.into(), number)),
                            Expression::List(arguments) => {
                                self.note_clue(Statement::Evaluate(Expression::Call(type_name.into(), arguments)))
                            }
                            value if is_outermost => {
                                self.tags.extend(tags::assigned(&format!("{}{name}", scopes[scope]), &value))
                            }
                            _ => {}
                        }
                    }
                }
                "assignment_expression" if let Some((place, value)) = next.assignment() => {
                    self.tags.extend(tags::assigned(place.last_name(), &value));
                    self.note_clue(Statement::Assign(place, value));
                }
                "call_expression" => {
                    let call = next.expression();
                    self.tags.extend(tags::declared(&call, &scopes[scope], adds_native_tags));
                    self.note_clue(Statement::Evaluate(call));
                }
                _ => {}
            }
            let is_outermost = is_outermost && next.kind() != "function_definition";
            pending.extend(next.children().into_iter().rev().map(|child| (child, scope, is_outermost)));
        }
    }

    fn note_clue(&mut self, statement: Statement) {
        if calculation::is_clue(&statement) {
            self.clues.push(statement);
        }
    }

    fn function(&mut self, definition: Syntax) {
        let name = definition.field("declarator").map_or("", Syntax::declared_name);
        if definition.field("type").is_some_and(|returned| returned.text() == "FGameplayTag")
            && let [(_, Statement::Return(tag))] | [(_, Statement::Declare(_, Some(tag))), (_, Statement::Return(_))] =
                &definition.field("body").map(Syntax::statements).unwrap_or_default()[..]
        {
            self.tags.extend(tags::assigned(name, tag));
        }
        let Some((class, function)) = name.rsplit_once("::") else { return };
        if class == function {
            self.constructor(class, definition);
        }
        if class.starts_with(['U', 'A']) && self.implements.last().is_none_or(|last| last != without_prefix(class)) {
            self.implements.push(without_prefix(class).to_owned());
        }
    }

    fn constructor(&mut self, class: &str, definition: Syntax) {
        let parts = definition.children().into_iter();
        let parts = parts.filter(|part| matches!(part.kind(), "field_initializer_list" | "compound_statement"));
        self.constructors.push((without_prefix(class).to_owned(), parts.flat_map(Syntax::statements).collect()));
    }

    fn class(&mut self, specifier: Syntax) {
        let (Some(name), Some(body)) = (specifier.field("name").map(Syntax::text), specifier.field("body")) else {
            return;
        };
        let parts = specifier.children();
        let bases = parts.iter().find(|part| part.kind() == "base_class_clause").map(|clause| clause.children());
        let Some(base) = bases.into_iter().flatten().map(Syntax::text).find(|base| base.starts_with(['U', 'A'])) else {
            return;
        };
        let mut class = Class {
            name: without_prefix(name).to_owned(),
            base: without_prefix(base).to_owned(),
            is_abstract: parts.iter().any(|part| part.text() == macros::ABSTRACT),
            attributes: Vec::new(),
            functions: Vec::new(),
            initialisers: Vec::new(),
        };
        let (mut comments, mut last_line) = (Vec::new(), 0);
        for member in body.children_and_comments() {
            if member.kind() == "comment" {
                // One that ends a line of code is about that line, and a gap parts two comments.
                let (line, is_trailing) = (member.line(), comments.is_empty() && member.line() == last_line);
                if line > last_line + 1 {
                    comments.clear();
                }
                comments.extend((!is_trailing).then(|| member.text()));
            } else {
                self.member(&mut class, name, member, &std::mem::take(&mut comments));
            }
            last_line = member.node.end_position().row + 1;
        }
        self.classes.push(class);
    }

    fn member(&mut self, class: &mut Class, class_name: &str, member: Syntax, comments: &[&str]) {
        let Some(declarator) = member.field("declarator") else { return };
        let name = declarator.declared_name();
        if member.kind() == "function_definition" && name == class_name {
            return self.constructor(class_name, member);
        } else if declarator.text().contains('(') {
            return class.functions.push(name.to_owned());
        }
        let type_name = member.field("type").map_or("", Syntax::text);
        if type_name.starts_with('F') && type_name.ends_with("AttributeData") {
            let lines = comments.iter().flat_map(|comment| comment.lines());
            let words = lines.flat_map(|line| line.trim_matches(['/', '*', '-', '=', ' ', '\t']).split_whitespace());
            let description = words.collect::<Vec<_>>().join(" ");
            class
                .attributes
                .extend(member.declared().into_iter().map(|(name, _)| (name.to_owned(), description.clone())));
        }
        if let Some(value) = member.field("default_value") {
            class
                .initialisers
                .push((member.line(), Statement::Assign(Expression::Name(name.into()), value.expression())));
        }
    }
}
