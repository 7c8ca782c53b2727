//! The renames of classes and properties that a project lists in its `.ini` files. An asset that has not been saved
//! since still has the old names.

use super::panel_text;

/// Old names with their new ones: `Class`, or `Class.Property` with `Property`.
pub fn read(text: &str) -> Vec<(String, String)> {
    let redirect = |line: &str| {
        let (key, value) = line.split_once('=')?;
        let (old, new, parts) = match key.trim().trim_start_matches('+') {
            "ClassRedirects" => ("OldName", "NewName", 1),
            "ActiveClassRedirects" => ("OldClassName", "NewClassName", 1),
            "PropertyRedirects" => ("OldName", "NewName", 2),
            _ => return None,
        };
        let value = panel_text::parse(value.trim()).ok()?;
        let last = |name: &str, count: usize| {
            let parts: Vec<&str> = name.split(['/', '.']).collect();
            parts[parts.len().saturating_sub(count)..].join(".")
        };
        Some((last(value.get(old).name()?, parts), last(value.get(new).name()?, 1)))
    };
    text.lines().filter_map(redirect).collect()
}
