//! Keeps a game's names as text in Markdown.

use footwork_session::escape::one_line;

/// A code span, in which no character of a name is markup.
pub fn code(name: &str) -> String {
    let name = one_line(name);
    let longest = name.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest + 1);
    let pad = if longest > 0 || name.is_empty() { " " } else { "" };
    format!("{fence}{pad}{name}{pad}{fence}")
}

/// Text that Markdown shows as it is, anywhere but at the start of a line.
pub fn plain(text: &str) -> String {
    let characters: Vec<char> = one_line(text).chars().collect();
    let is_letter = |at: usize| characters.get(at).is_some_and(|c| c.is_alphanumeric());
    let mut escaped = String::new();
    for (at, &character) in characters.iter().enumerate() {
        // Within a word, an underscore is no emphasis.
        let is_in_word = character == '_' && at > 0 && is_letter(at - 1) && is_letter(at + 1);
        if "\\`*_[]<>&~|$".contains(character) && !is_in_word {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

/// As [`plain`], for Footwork's own sentences, whose names in backticks become code spans.
pub fn sentence(text: &str) -> String {
    let pieces: Vec<_> = text.split('`').collect();
    // A name has backticks of its own.
    if pieces.len() % 2 == 0 || text.contains("``") {
        return plain(text);
    }
    let each = pieces.iter().enumerate();
    each.map(|(index, piece)| if index % 2 == 0 { plain(piece) } else { code(piece) }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sentence_keeps_its_code_spans_and_no_other_markup() {
        assert_eq!(sentence("*a* hit in `<b>`"), r"\*a\* hit in `<b>`");
        assert_eq!(sentence("_a_ and wall_run"), r"\_a\_ and wall_run");
        assert_eq!(sentence("a`[b](c) in `d`"), r"a\`\[b\](c) in \`d\`");
        assert_eq!(sentence("a\n# b"), r"a\\n# b");
    }
}
