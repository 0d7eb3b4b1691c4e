//! Keeps a name or a log line from a game as text, wherever it is written.

/// Whether a terminal or an editor would act on it, or XML cannot hold it: controls, line
/// separators and the marks that reorder text. All are below U+10000.
pub fn is_control(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}')
        || matches!(c, '\u{2066}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// With controls spelt out, for people to read.
pub fn one_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for c in text.chars() {
        if is_control(c) {
            line.extend(c.escape_default());
        } else {
            line.push(c);
        }
    }
    line
}

/// With the characters that `picks` chooses, which must be below U+10000, as `\u001B`.
pub fn spelt_out(text: &str, picks: impl Fn(char) -> bool) -> String {
    let mut spelt = String::with_capacity(text.len());
    for c in text.chars() {
        if picks(c) {
            spelt += &format!("\\u{:04X}", u32::from(c));
        } else {
            spelt.push(c);
        }
    }
    spelt
}

/// In double quotes, as TOML, JSON and Unreal all read a string.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", spelt_out(&text.replace('\\', r"\\").replace('"', "\\\""), is_control))
}

/// What follows a backslash: `u` and four hex digits, or else the character itself.
pub(crate) fn unescape(rest: &mut std::str::Chars) -> Option<char> {
    let text = rest.as_str();
    let digits = text.strip_prefix('u').and_then(|rest| rest.get(..4));
    match digits.and_then(|digits| char::from_u32(u32::from_str_radix(digits, 16).ok()?)) {
        Some(c) => rest.nth(4).map(|_| c),
        None => rest.next(),
    }
}
