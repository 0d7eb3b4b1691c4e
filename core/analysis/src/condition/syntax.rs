//! From what was typed to MiniJinja's tree, and from a place in that tree back to a column.

use minijinja::machinery::ast::Expr;
use minijinja::machinery::{Token, parse_expr, tokenize};
use std::fmt::{self, Display};

/// In characters.
const LONGEST: usize = 1000;
/// These two bound every recursion over the tree. MiniJinja's own limit misses chains of operators.
const DEEPEST: usize = 16;
const MOST_OPERATORS: usize = 100;

/// Why a condition is refused.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mistake {
    /// In characters, from 1.
    pub column: usize,
    pub cause: String,
    /// The name, if the cause is that the session lacks it.
    pub(crate) lacking: Option<String>,
}

impl Mistake {
    fn new(column: usize, cause: impl Into<String>) -> Self {
        Self { column, cause: cause.into(), lacking: None }
    }
}

impl Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "column {}: {}", self.column, self.cause)
    }
}

/// A condition with `&&`, `||` and `!` as the words that MiniJinja knows.
pub(super) struct Spelt {
    text: String,
    /// For each byte of `text`, the column that it was typed in.
    columns: Vec<usize>,
}

impl Spelt {
    pub(super) fn of(typed: &str) -> Result<Self, Mistake> {
        if typed.trim().is_empty() {
            return Err(Mistake::new(1, "the condition is empty"));
        }
        if typed.chars().nth(LONGEST).is_some() {
            let cause = format!("a condition may have at most {LONGEST} characters");
            return Err(Mistake::new(LONGEST + 1, cause));
        }
        let mut spelt = Self { text: String::new(), columns: Vec::new() };
        let (mut quote, mut is_escaped, mut depth) = (None, false, 0_usize);
        let mut rest = typed.chars().zip(1..).peekable();
        while let Some((c, column)) = rest.next() {
            let mut then = |wanted| rest.next_if(|&(next, _)| next == wanted).is_some();
            let own = c.to_string();
            let mut word = &*own;
            match (quote, c) {
                (Some((mark, _)), _) => {
                    quote = quote.filter(|_| is_escaped || c != mark);
                    is_escaped = !is_escaped && c == '\\';
                }
                (_, '"' | '\'') => quote = Some((c, column)),
                (_, '(' | '[' | '{') if depth == DEEPEST => {
                    let cause = format!("brackets may be at most {DEEPEST} deep");
                    return Err(Mistake::new(column, cause));
                }
                (_, '(' | '[' | '{') => depth += 1,
                (_, ')' | ']' | '}') => depth = depth.saturating_sub(1),
                (_, '&') if then('&') => word = " and ",
                (_, '|') if then('|') => word = " or ",
                (_, '!') => word = if then('=') { "!=" } else { " not " },
                (_, '<') if then('=') => word = "<=",
                (_, '>') if then('=') => word = ">=",
                (_, '=') if then('=') => word = "==",
                (_, '=') => {
                    return Err(Mistake::new(column, "write `==`, `<=` or `>=` to compare"));
                }
                (_, '“' | '”' | '„' | '‘' | '’') => {
                    return Err(Mistake::new(column, "write text between straight quotes"));
                }
                // Such as the no-break space of text that was pasted.
                _ if c.is_whitespace() => word = " ",
                _ => {}
            }
            spelt.text += word;
            spelt.columns.resize(spelt.text.len(), column);
        }
        quote.map_or(Ok(spelt), |(_, at)| Err(Mistake::new(at, "this quote is never closed")))
    }

    pub(super) fn parse(&self) -> Result<Expr<'_>, Mistake> {
        let tokens = tokenize(&self.text, true, Default::default()).map_while(Result::ok);
        if let Some((_, span)) = tokens.filter(|(token, _)| is_operator(token)).nth(MOST_OPERATORS)
        {
            let cause = format!("a condition may have at most {MOST_OPERATORS} operators");
            return Err(Mistake::new(self.column(span.start_offset as usize), cause));
        }
        parse_expr(&self.text).map_err(|error| {
            let offset = error.range().map_or(0, |range| range.start);
            let cause = match error.detail().unwrap_or("this cannot be read") {
                "unexpected input after expression" => "expected `and`, `or` or the end here",
                detail => detail,
            };
            Mistake::new(self.column(offset), cause)
        })
    }

    /// At the first word of `expr`.
    pub(super) fn refuse(&self, mut expr: &Expr, cause: impl Into<String>) -> Mistake {
        // The spans of these may start a token early or late.
        loop {
            expr = match expr {
                Expr::BinOp(it) => &it.left,
                Expr::Compare(it) => &it.expr,
                Expr::GetAttr(it) => &it.expr,
                Expr::GetItem(it) => &it.expr,
                _ => return Mistake::new(self.column(expr.span().start_offset as usize), cause),
            }
        }
    }

    fn column(&self, offset: usize) -> usize {
        self.columns.get(offset).or(self.columns.last()).copied().unwrap_or(1)
    }
}

fn is_operator(token: &Token) -> bool {
    match token {
        Token::Ident(word) => ["and", "or", "not", "in", "is", "if"].contains(word),
        Token::Str(_) | Token::String(_) | Token::Int(_) | Token::Float(_) => false,
        Token::Comma | Token::ParenClose | Token::BracketClose => false,
        _ => true,
    }
}
