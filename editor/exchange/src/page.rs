//! The frame of a report that is one web page and loads nothing. `maud` escapes all that is not `PreEscaped`.

use maud::{DOCTYPE, Markup, PreEscaped, html};

/// `style` is added to what every page has.
pub fn page(title: &str, project: &str, style: &'static str, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) @if !project.is_empty() { ": " (project) } }
                style { (PreEscaped(include_str!("page.css"))) (PreEscaped(style)) }
            }
            body { (body) }
        }
    };
    page.into_string() + "\n"
}

/// Whether [`page`] wrote this with that title, in any release.
pub fn is_page(text: &str, title: &str) -> bool {
    const START: &str = concat!(
        r#"<!DOCTYPE html><html lang="en"><head><meta charset="utf-8">"#,
        r#"<meta name="viewport" content="width=device-width, initial-scale=1"><title>"#
    );
    text.strip_prefix(START).is_some_and(|rest| rest.starts_with(title))
}
