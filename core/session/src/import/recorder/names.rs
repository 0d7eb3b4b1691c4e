//! The names in samples. Nearly all come again in every frame, and so are allocated once.

use foldhash::fast::RandomState;
use footwork_sim::Name;
use std::collections::HashSet;

/// A game's state may be a counter, which never comes again.
const MOST: usize = 1 << 15;

#[derive(Default)]
pub(super) struct Names(HashSet<Name, RandomState>);

impl Names {
    pub(super) fn of(&mut self, text: &str) -> Name {
        if let Some(known) = self.0.get(text) {
            return known.clone();
        }
        if self.0.len() >= MOST {
            self.0.clear();
        }
        let name = Name::from(text);
        self.0.insert(name.clone());
        name
    }
}
