//! The lanes: what each actor's state, mode and montage are over time, and where its findings lie.

use super::store::{Row, Store, color};
use super::{Result, entity};
use crate::draw::palette;
use footwork_analysis::Finding;
use footwork_analysis::overview::Label;
use footwork_session::{Frame, Session};
use footwork_sim::{ActorId, Name, Settings};
use rerun::{EntityPath, StateChange, StateConfiguration};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    /// A name that a sample has.
    Field(&'static str),
    /// One of a game's own numbers.
    Value(Name),
}

#[derive(Default)]
struct Lane {
    /// What the viewer shows after the last row, and what the frame being added has. Empty is a gap.
    shown: String,
    next: String,
    /// A value that has had a fraction is a quantity and no state, and has only its plot.
    is_quantity: bool,
    is_sent: bool,
    /// The names that the viewer has colours for.
    names: BTreeSet<String>,
    unsent: Vec<(Row, String)>,
}

#[derive(Default)]
pub(super) struct Lanes {
    lanes: BTreeMap<(ActorId, Key), Lane>,
}

impl Lanes {
    pub(super) fn add(&mut self, row: Row, frame: &Frame) {
        for (actor, sample) in frame.actors.present() {
            let labels = Label::ALL.map(|label| (label.key(), label.of(sample)));
            let names = labels.into_iter().chain([("move", sample.move_name.as_ref())]);
            for (field, name) in names {
                if let Some(name) = name {
                    self.lanes.entry((actor, Key::Field(field))).or_default().next =
                        name.to_string();
                }
            }
            for (name, value) in &sample.values {
                let lane = self.lanes.entry((actor, Key::Value(name.clone()))).or_default();
                lane.is_quantity |= value.is_finite() && value.fract() != 0.0;
                if !lane.is_quantity {
                    // Adding zero turns -0 into 0.
                    lane.next = (value + 0.0).to_string();
                }
            }
        }
        for lane in self.lanes.values_mut() {
            if lane.next != lane.shown {
                lane.shown.clone_from(&lane.next);
                lane.unsent.push((row, lane.next.clone()));
            }
            lane.next.clear();
        }
    }

    pub(super) fn flush(&mut self, store: &mut Store, settings: &Settings) -> Result<()> {
        for ((actor, key), lane) in &mut self.lanes {
            let changes = std::mem::take(&mut lane.unsent);
            if changes.is_empty() || lane.is_quantity && !lane.is_sent {
                continue;
            }
            lane.is_sent = true;
            let name = match key {
                Key::Field(field) => vec![*field],
                Key::Value(name) => vec!["values", &**name],
            };
            let entity = entity::lane(settings.actor_name(*actor), &name);
            let known = lane.names.len();
            if let Key::Field(_) = key {
                lane.names
                    .extend(changes.iter().map(|it| it.1.clone()).filter(|it| !it.is_empty()));
            }
            if lane.names.len() > known {
                let colors = StateConfiguration::new()
                    .with_values(lane.names.iter().map(String::as_str))
                    .with_colors(lane.names.iter().map(|name| color(palette::state(name))));
                store.constant(entity.clone(), &colors)?;
            }
            send(store, entity, &changes)?;
        }
        Ok(())
    }
}

fn send(store: &mut Store, entity: EntityPath, changes: &[(Row, String)]) -> Result<()> {
    let rows: Vec<_> = changes.iter().map(|&(row, _)| row).collect();
    let states = StateChange::new().with_state(changes.iter().map(|(_, state)| state.as_str()));
    store.changes(entity, &rows, &states)
}

/// A lane for each actor with `findings`, which are worst first. Where two overlap it has the worse.
pub(super) fn send_findings(
    store: &mut Store,
    session: &Session,
    findings: &[Finding],
) -> Result<()> {
    let (timeline, settings) = (session.timeline(), session.settings());
    // By actor and frame, the ranks of the findings that begin there, or have ended just before.
    let mut edges = BTreeMap::<ActorId, BTreeMap<usize, Vec<usize>>>::new();
    for (rank, finding) in findings.iter().enumerate() {
        let ([first, last], own) =
            (finding.frames(), edges.entry(finding.attempt.actor).or_default());
        own.entry(first).or_default().push(rank);
        own.entry(last + 1).or_default().push(rank);
    }
    for (actor, edges) in edges {
        let (mut open, mut changes) = (BTreeSet::new(), Vec::new());
        for (&frame, ranks) in edges.range(..=*timeline.frames().end()) {
            for &rank in ranks {
                if !open.remove(&rank) {
                    open.insert(rank);
                }
            }
            let symptom = open.first().map_or("", |&rank| findings[rank].symptom);
            changes.push((Row::single(frame, timeline.time_of(frame)), symptom.to_owned()));
        }
        let symptoms: BTreeSet<_> =
            edges.values().flatten().map(|&rank| findings[rank].symptom).collect();
        let red = StateConfiguration::new()
            .with_colors(vec![color(palette::MISS); symptoms.len()])
            .with_values(symptoms);
        let entity = entity::lane(settings.actor_name(actor), &["findings"]);
        store.constant(entity.clone(), &red)?;
        send(store, entity, &changes)?;
    }
    Ok(())
}
