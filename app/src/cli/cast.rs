//! Whom `--actor` names: actors, groups of units, and single units.

use footwork_session::{Error, Result, Session};
use footwork_sim::crowd::Member;
use footwork_sim::{ActorId, Settings};
use std::sync::Arc;

/// With no names, it holds everyone.
#[derive(Default)]
pub(super) struct Cast {
    /// Of actors and squads, in the order given.
    ids: Vec<ActorId>,
    units: Vec<Member>,
}

/// Every unit that the session ever has. None is removed, so they are those of its last frame.
pub(super) fn roster(session: &Session) -> Result<Arc<Vec<Member>>> {
    if session.settings().squads.is_empty() {
        return Ok(Arc::default());
    }
    Ok(session.frame(*session.timeline().frames().end())?.crowd.roster.clone())
}

impl Cast {
    pub(super) fn named(session: &Session, names: &[String]) -> Result<Self> {
        let (settings, mut cast) = (session.settings(), Self::default());
        if names.is_empty() {
            return Ok(cast);
        }
        let (roster, ids) = (roster(session)?, 0..settings.squad_id(settings.squads.len()));
        for name in names {
            if let Some(id) = ids.clone().find(|&id| settings.actor_name(id) == name) {
                cast.ids.push(id);
            } else if let Some(unit) = settings.member(name).filter(|unit| roster.contains(unit)) {
                cast.units.push(unit);
            } else {
                let has: Vec<_> = ids.map(|id| described(&settings, &roster, id)).collect();
                let cause = format!("--actor {name}: no such actor; it has {}", has.join(", "));
                return Err(Error::new(session.name(), cause));
            }
        }
        Ok(cast)
    }

    fn is_everyone(&self) -> bool {
        self.ids.is_empty() && self.units.is_empty()
    }

    pub(super) fn actors(&self, settings: &Settings) -> Vec<ActorId> {
        match self.is_everyone() {
            true => (0..settings.actors.len()).collect(),
            false => self.ids.iter().copied().filter(|&id| id < settings.actors.len()).collect(),
        }
    }

    pub(super) fn has_unit(&self, settings: &Settings, unit: Member) -> bool {
        self.is_everyone()
            || self.ids.contains(&settings.squad_id(unit.squad))
            || self.units.contains(&unit)
    }

    /// Whether it has this actor or squad, or a unit of the squad.
    pub(super) fn touches(&self, settings: &Settings, id: Option<ActorId>) -> bool {
        let squads = self.units.iter().map(|unit| settings.squad_id(unit.squad));
        self.is_everyone() || self.ids.iter().copied().chain(squads).any(|own| Some(own) == id)
    }
}

/// Such as "hero" or "red (red.0 to red.11)".
fn described(settings: &Settings, roster: &[Member], id: ActorId) -> String {
    let name = settings.actor_name(id);
    let own = roster.iter().filter(|unit| settings.squad_id(unit.squad) == id);
    let last = own.map(|unit| unit.ordinal).max();
    last.map_or(name.into(), |last| format!("{name} ({name}.0 to {name}.{last})"))
}
