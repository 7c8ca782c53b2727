//! The little of C++ that sets default values, as plain data.

use gasworks_core::authoring::MAX_CHAIN;
use tree_sitter::Node;

const ON_THE_DEFAULT_OBJECT: &str = "(HasAnyFlags(RF_ClassDefaultObject))";

#[derive(Clone, Debug, PartialEq)]
pub enum Expression {
    Number(f64),
    Text(String),
    /// With its scopes, as `EMode::On`, and without template arguments.
    Name(String),
    Member(Box<Expression>, String),
    Call(Box<Expression>, Vec<Expression>),
    /// In braces, or the arguments of a variable's constructor.
    List(Vec<Expression>),
    Unknown,
}

#[derive(Clone, Debug)]
pub enum Statement {
    Declare(String, Option<Expression>),
    Assign(Expression, Expression),
    Evaluate(Expression),
    Return(Expression),
    /// A branch or a loop, with the names that are in it.
    Other(Vec<String>),
}

impl Expression {
    /// The `C` of `A::B::C` or `a.b.C`.
    pub fn last_name(&self) -> &str {
        match self {
            Self::Name(name) => name.rsplit("::").next().unwrap_or(name),
            Self::Member(_, name) => name,
            _ => "",
        }
    }

    /// The first string in it, however it is wrapped.
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            Self::Call(_, parts) | Self::List(parts) => parts.iter().find_map(Self::text),
            _ => None,
        }
    }

    /// The function's own name and its arguments, if it is a call.
    pub fn as_call(&self) -> Option<(&str, &[Expression])> {
        if let Self::Call(function, arguments) = self { Some((function.last_name(), arguments)) } else { None }
    }
}

/// A node with the text that it is of.
#[derive(Clone, Copy)]
pub struct Syntax<'t> {
    pub node: Node<'t>,
    pub source: &'t str,
}

impl<'t> Syntax<'t> {
    pub fn kind(self) -> &'t str {
        self.node.kind()
    }

    pub fn text(self) -> &'t str {
        self.source.get(self.node.byte_range()).unwrap_or_default()
    }

    pub fn line(self) -> usize {
        self.node.start_position().row + 1
    }

    pub fn field(self, name: &str) -> Option<Self> {
        self.node.child_by_field_name(name).map(|node| Self { node, ..self })
    }

    pub fn children_and_comments(self) -> Vec<Self> {
        self.node.named_children(&mut self.node.walk()).map(|node| Self { node, ..self }).collect()
    }

    pub fn children(self) -> Vec<Self> {
        self.children_and_comments().into_iter().filter(|child| child.kind() != "comment").collect()
    }

    /// The name that a declarator declares, under its `*`, `&` and parameters.
    pub fn declared_name(self) -> &'t str {
        let inner = |outer: &Self| match outer.kind() {
            "reference_declarator" => outer.children().pop(),
            _ => outer.field("declarator"),
        };
        std::iter::successors(Some(self), inner).last().map_or("", Self::text)
    }

    pub fn expression(self) -> Expression {
        self.expression_at(0).unwrap_or(Expression::Unknown)
    }

    fn expression_at(self, depth: usize) -> Option<Expression> {
        if depth > MAX_CHAIN {
            return None;
        }
        let of = |part: Self| part.expression_at(depth + 1).unwrap_or(Expression::Unknown);
        let all = |list: Self| list.children().into_iter().map(of).collect();
        let number = |name| if let Expression::Number(number) = of(self.field(name)?) { Some(number) } else { None };
        let without_arguments = |name: &str| name.split('<').next().unwrap_or(name).split_whitespace().collect();
        Some(match self.kind() {
            "number_literal" => Expression::Number(
                self.text().trim_end_matches(['f', 'F', 'u', 'U', 'l', 'L']).replace('\'', "").parse().ok()?,
            ),
            "string_literal" => Expression::Text(self.children().into_iter().map(Self::unescaped).collect()),
            "concatenated_string" => {
                let parts = self.children().into_iter().map(|part| of(part).text().map(String::from));
                Expression::Text(parts.collect::<Option<_>>()?)
            }
            "identifier"
            | "field_identifier"
            | "qualified_identifier"
            | "template_function"
            | "true"
            | "false"
            | "null"
            | "this" => Expression::Name(without_arguments(self.text())),
            "field_expression" => match (of(self.field("argument")?), without_arguments(self.field("field")?.text())) {
                (Expression::Name(owner), name) if owner == "this" => Expression::Name(name),
                (owner, name) => Expression::Member(owner.into(), name),
            },
            "call_expression" => Expression::Call(of(self.field("function")?).into(), all(self.field("arguments")?)),
            "compound_literal_expression" => {
                Expression::Call(Expression::Name(self.field("type")?.text().into()).into(), all(self.field("value")?))
            }
            "initializer_list" | "argument_list" => Expression::List(all(self)),
            "parenthesized_expression" => of(self.children().pop()?),
            "cast_expression" => of(self.field("value")?),
            "unary_expression" if self.text().starts_with('-') => Expression::Number(-number("argument")?),
            "binary_expression" => {
                let (left, right) = (number("left")?, number("right")?);
                Expression::Number(match self.field("operator")?.text() {
                    "+" => left + right,
                    "-" => left - right,
                    "*" => left * right,
                    // Whole numbers divide otherwise.
                    "/" if self.text().contains('.') => left / right,
                    _ => return None,
                })
            }
            _ => return None,
        })
    }

    fn unescaped(self) -> &'t str {
        match (self.kind(), self.text()) {
            ("escape_sequence", "\\n" | "\\t" | "\\r") => " ",
            ("escape_sequence", escape) => &escape[1..],
            (_, text) => text,
        }
    }

    /// What a declaration gives each of its variables.
    pub fn declared(self) -> Vec<(&'t str, Option<Expression>)> {
        let mut cursor = self.node.walk();
        let declarators = self.node.children_by_field_name("declarator", &mut cursor).map(|node| Self { node, ..self });
        let variable = |declarator: Self| {
            // `FGameplayTagContainer Tags(Tag);` looks like a function's declaration.
            let misread = declarator.field("parameters").map(|list| {
                let argument = |parameter: Self| match parameter.text().strip_suffix("()") {
                    Some(function) => Expression::Call(Expression::Name(function.into()).into(), Vec::new()),
                    None => Expression::Name(parameter.text().into()),
                };
                Expression::List(list.children().into_iter().map(argument).collect())
            });
            (declarator.declared_name(), declarator.field("value").map(Self::expression).or(misread))
        };
        declarators.map(variable).collect()
    }

    /// Each with its line. The statements of a plain block count as the outer one's.
    pub fn statements(self) -> Vec<(usize, Statement)> {
        let (mut statements, mut pending) = (Vec::new(), vec![self]);
        while let Some(next) = pending.pop() {
            let mut add = |statement| statements.push((next.line(), statement));
            match next.kind() {
                "compound_statement" | "expression_statement" | "field_initializer_list" => {
                    pending.extend(next.children().into_iter().rev())
                }
                "field_initializer" if let [member, value] = next.children()[..] => {
                    add(Statement::Assign(member.expression(), value.expression()))
                }
                "declaration" => {
                    next.declared().into_iter().for_each(|(name, value)| add(Statement::Declare(name.into(), value)))
                }
                "assignment_expression" if let Some((place, value)) = next.assignment() => {
                    add(Statement::Assign(place, value))
                }
                // The defaults are those of the class's default object.
                "if_statement" if next.field("condition").is_some_and(|test| test.text() == ON_THE_DEFAULT_OBJECT) => {
                    pending.extend(next.field("consequence"))
                }
                "return_statement" if let [value] = next.children()[..] => add(Statement::Return(value.expression())),
                "call_expression" => add(Statement::Evaluate(next.expression())),
                _ => add(Statement::Other(next.identifiers())),
            }
        }
        statements
    }

    pub fn assignment(self) -> Option<(Expression, Expression)> {
        let is_plain = self.field("operator")?.text() == "=";
        is_plain.then_some((self.field("left")?.expression(), self.field("right")?.expression()))
    }

    fn identifiers(self) -> Vec<String> {
        let (mut names, mut pending) = (Vec::new(), vec![self]);
        while let Some(next) = pending.pop() {
            if next.kind() == "identifier" {
                names.push(next.text().to_owned());
            }
            pending.extend(next.children());
        }
        names
    }
}
