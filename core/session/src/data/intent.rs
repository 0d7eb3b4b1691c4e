//! What the user has said of a game's findings and habits.

use super::Thresholds;
use std::sync::Arc;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Intent {
    /// Groups of findings that are by design.
    pub intended: Vec<String>,
    /// Kinds of habit that are not.
    pub not_intended: Vec<String>,
    pub rules: Vec<SavedRule>,
    /// They take the place of what each session would teach.
    pub normal: Option<Arc<Thresholds>>,
}

/// A condition that should never hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SavedRule {
    pub name: String,
    pub condition: String,
    /// How an error names it: its file, line and key, as far as it has them.
    pub place: String,
}

impl Intent {
    /// Replaces the rule of that name, if there is one.
    pub fn set_rule(&mut self, name: &str, condition: &str) {
        match self.rules.iter_mut().find(|rule| rule.name == name) {
            Some(rule) => rule.condition = condition.into(),
            None => self.rules.push(SavedRule {
                name: name.into(),
                condition: condition.into(),
                place: format!("rule `{name}`"),
            }),
        }
    }
}
