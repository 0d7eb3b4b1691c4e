//! Conditions that a user types, such as `speed > 900 and state == "dash"`, and where they hold.
//!
//! MiniJinja parses them. Its own evaluator would order a missing value before every number and
//! find a text unequal to one, so the tree is checked against the session's names and walked here.

mod compile;
mod matches;
mod names;
mod syntax;
#[cfg(test)]
mod tests;
mod tree;

pub(crate) use matches::search_all;
pub use matches::{Match, search};
pub use names::{Names, Variable};
pub use syntax::Mistake;
pub use tree::Condition;

/// The manual's chapter on saved rules, in Markdown.
pub(crate) fn chapter() -> String {
    include_str!("chapter.md").into()
}
