//! A little of the preprocessor: conditions, and a project's own macros for tags. Lines stay in place.

use std::collections::HashMap;

/// Of macros within macros.
const MOST_PASSES: usize = 3;
/// How many times its length a file may grow.
const MOST_GROWTH: usize = 8;

struct Macro {
    parameters: Option<Vec<String>>,
    body: String,
}

/// Where the string, character or comment that starts `text` ends, if one does.
fn literal_length(text: &str) -> Option<usize> {
    let through = |end: &str| text[2..].find(end).map_or(text.len(), |place| place + 2 + end.len());
    if text.starts_with("//") {
        return Some(text.find('\n').unwrap_or(text.len()));
    } else if text.starts_with("/*") {
        return Some(through("*/"));
    }
    let quote = text.chars().next().filter(|first| matches!(first, '"' | '\''))?;
    let mut letters = text.char_indices().skip(1);
    while let Some((place, letter)) = letters.next() {
        match letter {
            '\\' => _ = letters.next(),
            '\n' => return Some(place),
            _ if letter == quote => return Some(place + 1),
            _ => {}
        }
    }
    Some(text.len())
}

fn word_length(text: &str) -> usize {
    text.find(|letter: char| !letter.is_alphanumeric() && letter != '_').unwrap_or(text.len())
}

pub fn token_length(text: &str) -> usize {
    literal_length(text).unwrap_or_else(|| word_length(text).max(text.ceil_char_boundary(1)))
}

/// The length of the bracketed arguments that `text` starts with, if it does. Unclosed ones take all that is left.
pub fn arguments_length(text: &str) -> usize {
    let (mut place, mut depth) = (text.len() - text.trim_start_matches([' ', '\t']).len(), 0);
    if !text[place..].starts_with('(') {
        return 0;
    }
    while place < text.len() {
        depth += i32::from(text[place..].starts_with('(')) - i32::from(text[place..].starts_with(')'));
        place += token_length(&text[place..]);
        if depth == 0 {
            break;
        }
    }
    place
}

fn tokens(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let token;
        (token, text) = text.split_at(token_length(text));
        Some(token).filter(|token| !token.is_empty())
    })
}

/// What is between the commas of bracketed arguments.
fn split_arguments(bracketed: &str) -> Vec<String> {
    let (mut arguments, mut depth) = (vec![String::new()], 0);
    for token in tokens(bracketed.trim_start()) {
        depth -= i32::from(token == ")");
        match (token, depth, arguments.last_mut()) {
            (",", 1, _) => arguments.push(String::new()),
            (_, 1.., Some(last)) if !token.starts_with("//") => last.push_str(token),
            _ => {}
        }
        depth += i32::from(token == "(");
    }
    arguments.iter().map(|argument| argument.trim().replace('\n', " ")).collect()
}

impl Macro {
    /// From what follows `#define`. Only strings and what mentions tags are of use.
    fn defined(definition: &str) -> Option<(String, Self)> {
        let (name, rest) = definition.split_at(word_length(definition));
        let (parameters, body) = rest.split_at(if rest.starts_with('(') { arguments_length(rest) } else { 0 });
        let body: String = tokens(body.trim()).filter(|token| !token.starts_with("//")).collect();
        let is_of_use = body.starts_with(['"', 'T']) && body.contains('"') || body.to_ascii_lowercase().contains("tag");
        let parameters = (!parameters.is_empty()).then(|| split_arguments(parameters));
        is_of_use.then(|| (name.to_owned(), Self { parameters, body }))
    }

    fn expand(&self, arguments: &[String], into: &mut String, limit: usize) {
        let mut hashes = 0;
        for token in tokens(&self.body).filter(|token| !token.trim().is_empty()) {
            let given = self.parameters.iter().flatten().zip(arguments).find(|(name, _)| *name == token);
            let text = given.map_or(token, |(_, argument)| argument);
            match (token, hashes) {
                _ if into.len() > limit => return,
                ("#", _) => {}
                (_, 1) => into.extend([" \"", text, "\""]),
                // Two words stay two, unless they are pasted.
                (_, 0) if word_length(text) > 0 && into.ends_with(char::is_alphanumeric) => into.extend([" ", text]),
                _ => into.push_str(text),
            }
            hashes = if token == "#" { hashes + 1 } else { 0 };
        }
    }
}

/// Of each `#if`, the first branch is kept, unless it is `#if 0`.
fn without_directives(text: &str) -> (String, HashMap<String, Macro>) {
    let (mut kept, mut macros, mut lines) = (String::new(), HashMap::new(), text.lines());
    // For each open `#if`: whether its present branch is skipped, and whether one has been taken.
    let (mut open, mut skipped) = (Vec::<(bool, bool)>::new(), 0);
    while let Some(line) = lines.next() {
        let Some(mut directive) = line.trim_start().strip_prefix('#').map(|rest| rest.trim().to_owned()) else {
            kept.extend([if skipped == 0 { line } else { "" }, "\n"]);
            continue;
        };
        kept.push('\n');
        while directive.ends_with('\\') {
            directive.pop();
            directive.extend([" ", lines.next().unwrap_or_default().trim()]);
            kept.push('\n');
        }
        let (word, rest) = directive.split_at(word_length(&directive));
        let closed = if matches!(word, "else" | "elif" | "endif") { open.pop() } else { None };
        skipped -= usize::from(closed.is_some_and(|(was_skipped, _)| was_skipped));
        if word.starts_with("if") || word.starts_with("el") {
            let (was_taken, is_never) =
                (closed.is_some_and(|(_, taken)| taken), rest.split_whitespace().next() == Some("0"));
            open.push((was_taken || is_never, was_taken || !is_never));
            skipped += usize::from(was_taken || is_never);
        } else if word == "define" && skipped == 0 {
            macros.extend(Macro::defined(rest.trim_start()));
        }
    }
    (kept, macros)
}

fn expanded(text: &str, macros: &HashMap<String, Macro>, limit: usize) -> Option<String> {
    let (mut result, mut rest) = (String::new(), text);
    while !rest.is_empty() && result.len() <= limit {
        let (word, after) = rest.split_at(token_length(rest));
        let used = macros.get(word);
        let takes_arguments = used.is_some_and(|used| used.parameters.is_some());
        let arguments;
        (arguments, rest) = after.split_at(if takes_arguments { arguments_length(after) } else { 0 });
        match used {
            Some(used) => used.expand(&split_arguments(arguments), &mut result, limit),
            None => result.push_str(word),
        }
        result.extend(arguments.matches('\n'));
    }
    (result.len() <= limit).then_some(result)
}

/// The headers that `text` includes and that may, by their names, define macros for tags.
pub fn tag_headers(text: &str) -> impl Iterator<Item = &str> {
    let included = text.lines().filter_map(|line| line.trim_start().strip_prefix("#include")?.split('"').nth(1));
    included.filter(|name| name.contains("Tag") || name.contains("Macro"))
}

pub fn run(text: &str, headers: &[String]) -> String {
    let (mut text, own) = without_directives(text);
    let macros: HashMap<_, _> = headers.iter().flat_map(|header| without_directives(header).1).chain(own).collect();
    let limit = MOST_GROWTH * text.len();
    for _ in (0..MOST_PASSES).filter(|_| !macros.is_empty()) {
        text = expanded(&text, &macros, limit).unwrap_or(text);
    }
    text
}
