//! The user's changes to the settings, with undo. They never touch the recording.

use footwork_session::{Changes, Error, Result, changes_between, key, with_changes};
use footwork_sim::setting::Value;
use footwork_sim::{Entry, Settings};
use std::sync::Arc;

pub(crate) struct Tuning {
    recorded: Arc<Settings>,
    /// The recorded value of every setting.
    recorded_values: Changes,
    now: State,
    undo: Vec<State>,
    redo: Vec<State>,
    /// The key that is being dragged, whose further changes join the last undo step.
    editing: Option<String>,
    refusal: Option<String>,
}

struct State {
    changes: Changes,
    settings: Arc<Settings>,
    entries: Vec<(String, Entry)>,
}

impl State {
    fn new(changes: Changes, settings: Arc<Settings>) -> Self {
        let entries = settings.entries().into_iter().map(|e| (key::of_entry(&e), e)).collect();
        Self { changes, settings, entries }
    }
}

impl Tuning {
    pub(super) fn new(recorded: Arc<Settings>) -> Self {
        let now = State::new(Changes::new(), recorded.clone());
        let recorded_values =
            now.entries.iter().map(|(key, e)| (key.clone(), e.value.clone())).collect();
        let (undo, redo) = (Vec::new(), Vec::new());
        Self { recorded, recorded_values, now, undo, redo, editing: None, refusal: None }
    }

    /// Every setting in force under its dotted key, table by table.
    pub(crate) fn entries(&self) -> &[(String, Entry)] {
        &self.now.entries
    }

    /// The key of the list that holds `key`, if the changes replace that list whole.
    pub(crate) fn replaced_list<'a>(&self, key: &'a str) -> Option<&'a str> {
        let list = key.rsplitn(3, '.').nth(2)?;
        self.now.changes.contains_key(list).then_some(list)
    }

    /// None in a list that was replaced, whose elements are not the recorded ones.
    pub(crate) fn recorded_value(&self, key: &str) -> Option<&Value> {
        self.recorded_values.get(key).filter(|_| self.replaced_list(key).is_none())
    }

    /// Only values that differ from the recorded ones.
    pub(crate) fn changes(&self) -> &Changes {
        &self.now.changes
    }

    /// The recorded settings with the changes on them.
    pub(crate) fn settings(&self) -> &Arc<Settings> {
        &self.now.settings
    }

    /// Why the last change was not taken.
    pub(crate) fn refusal(&self) -> Option<&str> {
        self.refusal.as_deref()
    }

    pub(crate) fn is_editing(&self) -> bool {
        self.editing.is_some()
    }

    pub(super) fn can_undo(&self) -> bool {
        !self.undo.is_empty()
    }

    pub(super) fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }

    pub(super) fn set(&mut self, key: String, value: Value) {
        let mut changes = self.now.changes.clone();
        changes.insert(key.clone(), value);
        self.change_to(&changes, Some(key));
    }

    pub(super) fn end_edit(&mut self) {
        // A drag that came back to where it began leaves nothing to undo.
        if self.editing.take().is_some() {
            self.undo.pop_if(|before| before.changes == self.now.changes);
        }
    }

    pub(super) fn set_all(&mut self, more: Changes) {
        let mut changes = self.now.changes.clone();
        changes.extend(more);
        self.change_to(&changes, None);
    }

    pub(super) fn reset(&mut self, key: &str) {
        let mut changes = self.now.changes.clone();
        changes.remove(key);
        self.change_to(&changes, None);
    }

    pub(super) fn reset_all(&mut self) {
        self.change_to(&Changes::new(), None);
    }

    pub(super) fn undo(&mut self) {
        (self.editing, self.refusal) = (None, None);
        if let Some(state) = self.undo.pop() {
            self.redo.push(std::mem::replace(&mut self.now, state));
        }
    }

    pub(super) fn redo(&mut self) {
        (self.editing, self.refusal) = (None, None);
        if let Some(state) = self.redo.pop() {
            self.undo.push(std::mem::replace(&mut self.now, state));
        }
    }

    fn change_to(&mut self, changes: &Changes, editing: Option<String>) {
        let state = self.checked(changes);
        self.refusal = state.as_ref().err().map(Error::to_string);
        let Some(state) = state.ok().filter(|state| state.changes != self.now.changes) else {
            return;
        };
        let before = std::mem::replace(&mut self.now, state);
        if editing.is_none() || editing != self.editing {
            self.undo.push(before);
        }
        self.redo.clear();
        self.editing = editing;
    }

    fn checked(&self, changes: &Changes) -> Result<State> {
        if let Some((key, _)) = changes.iter().find(|(_, value)| !is_finite(value)) {
            return Err(Error::new(key, "expected a finite number"));
        }
        let settings = with_changes(&self.recorded, changes)?;
        let changes = changes_between(&self.recorded, &settings);
        let settings = if changes.is_empty() { self.recorded.clone() } else { Arc::new(settings) };
        Ok(State::new(changes, settings))
    }
}

fn is_finite(value: &Value) -> bool {
    match value {
        Value::List(items) => items.iter().all(is_finite),
        value => value.number().is_none_or(f64::is_finite),
    }
}
