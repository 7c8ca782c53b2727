//! Takes out of a source file what only Unreal's tools understand, and leaves its lines in place.

use super::preprocessor::{arguments_length, token_length};

/// Marks a class that was declared `UCLASS(Abstract)`, as an attribute that C++ accepts there.
pub const ABSTRACT: &str = "[[abstract]]";

/// With their brackets, these say nothing that is needed.
const DROPPED: [&str; 9] =
    ["UPROPERTY", "UFUNCTION", "USTRUCT", "UENUM", "UINTERFACE", "UDELEGATE", "UMETA", "UPARAM", "PURE_VIRTUAL"];

pub fn as_plain_cpp(text: &str) -> String {
    let (mut plain, mut rest, mut is_abstract) = (String::new(), text, false);
    while !rest.is_empty() {
        let (word, after) = rest.split_at(token_length(rest));
        let is_capitals = word.len() > 3
            && word.starts_with(|first: char| first.is_ascii_uppercase())
            && word.bytes().all(|letter| !letter.is_ascii_lowercase());
        let (arguments, after) = after.split_at(if is_capitals { arguments_length(after) } else { 0 });
        // A macro that stands as a statement often has no semicolon.
        let starts_line = is_capitals && plain.trim_end_matches([' ', '\t']).ends_with(['\n', '{', ';']);
        let is_statement = starts_line
            && !arguments.is_empty()
            && after.trim_start_matches([' ', '\t']).starts_with(['\n', '/', ';', '}']);
        if is_capitals && (word.contains("DEFINE_GAMEPLAY_TAG") || word == "DEFINE_ATTRIBUTE_CAPTUREDEF") {
            plain.extend(["auto _ = ", word, arguments, ";"]);
        } else if word == "class" && std::mem::take(&mut is_abstract) {
            plain.extend(["class ", ABSTRACT]);
        } else if DROPPED.contains(&word)
            || word == "UCLASS"
            || is_capitals && (word.ends_with("_API") || word.contains("FORCEINLINE") || word.contains("_DEPRECATED"))
            || is_statement && word != "TEXT"
        {
            is_abstract |= word == "UCLASS" && arguments.to_ascii_lowercase().contains("abstract");
            plain.extend(arguments.matches('\n'));
        } else {
            plain.extend([word, arguments]);
        }
        rest = after;
    }
    plain
}
