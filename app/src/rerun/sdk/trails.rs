//! The trails. A frame sends only what it adds to them, and the 3D view shows the last seconds'
//! rows together. Whole trails in every frame would send each dot a hundred times.

use super::scene::{Columns, Kind};
use super::space::Space;
use super::store::{Row, Store};
use super::{Result, entity};
use crate::draw::shape::{Geometry, Shape};
use crate::draw::trail::{Tint, trails};
use footwork_analysis::overview::Overview;
use footwork_session::trace::Given;
use footwork_session::{Frame, Session};
use footwork_sim::ActorId;
use glam::DVec3;
use rerun::EntityPath;
use std::collections::BTreeMap;
use std::mem::take;
use std::sync::Arc;

/// How long a trail is.
pub(super) const SECONDS: f64 = 2.0;

pub(super) struct Trails {
    /// Whose is the boldest, and among many actors the only one.
    actor: ActorId,
    tint: Tint,
    /// Where each actor is, and the last frame before it got there.
    stops: BTreeMap<ActorId, (DVec3, usize)>,
    /// In the order of [`entities`].
    unsent: [(Vec<Row>, Columns); 2],
}

/// Of the lines and of the dots. All actors share them, so that a layout can name them before a
/// running game has named its actors.
pub(super) fn entities() -> [EntityPath; 2] {
    ["lines", "dots"].map(entity::trails)
}

/// By speed, on the scale that the window has for the whole session.
pub(super) fn tint_of(session: &Session) -> Result<Tint> {
    let gives_mode = session.trace().is_none_or(|trace| trace.gives(Given::Mode));
    let mut overview = Overview::default();
    for frame in session.frames(session.timeline().frames()) {
        overview.add(&*frame?, gives_mode);
    }
    Ok(Tint::Speed(overview.usual.speed.range().map_or(Tint::USUAL_TOP, |[_, top]| top.max(1.0))))
}

impl Trails {
    pub(super) fn new(actor: ActorId, tint: Tint) -> Self {
        Self { actor, tint, stops: BTreeMap::new(), unsent: Default::default() }
    }

    /// Adds the last of `history`.
    pub(super) fn add(&mut self, row: Row, history: &[Arc<Frame>], space: Space) {
        let Some(since) = history.last().and_then(|now| self.note_moves(now)) else { return };
        let recent = &history[history.partition_point(|frame| frame.number < since)..];
        let draw = |frames| trails(frames, self.actor, None, self.tint);
        let (old, mut new) = (draw(&recent[..recent.len() - 1]), draw(recent));
        new.iter_mut().for_each(|shape| leave_out(&old, shape));
        for ((rows, columns), kind) in self.unsent.iter_mut().zip([Kind::Lines, Kind::Points]) {
            let own = new.iter().filter(|shape| Kind::of(&shape.geometry) == kind);
            let instances = columns.extend(own, space);
            rows.extend((instances > 0).then_some(Row { instances, ..row }));
        }
    }

    /// The first frame that the new steps' colours and dots depend on; none if nobody has moved.
    fn note_moves(&mut self, now: &Frame) -> Option<usize> {
        let moved = now.actors.present().filter_map(|(actor, sample)| {
            let here = (sample.position, now.number.saturating_sub(1));
            let stop = self.stops.entry(actor).or_insert(here);
            (stop.0 != here.0).then(|| std::mem::replace(stop, here).1)
        });
        moved.min()
    }

    pub(super) fn flush(&mut self, store: &mut Store) -> Result<()> {
        let parts = entities().into_iter().zip([Kind::Lines, Kind::Points]);
        for ((rows, columns), (entity, kind)) in self.unsent.iter_mut().zip(parts) {
            store.columns(entity, &take(rows), &*take(columns).into_archetype(kind))?;
        }
        Ok(())
    }
}

/// Takes out of `shape` the lines and the dots that `old` has.
fn leave_out(old: &[Shape], shape: &mut Shape) {
    for known in old.iter().filter(|known| known.actor == shape.actor) {
        match (&mut shape.geometry, &known.geometry) {
            (Geometry::Segments { ends, .. }, Geometry::Segments { ends: sent, .. }) => {
                ends.retain(|each| !sent.contains(each));
            }
            // A dot grows once it is known to be a rest.
            (Geometry::Dots { points, width }, Geometry::Dots { points: sent, width: was })
                if *width <= *was =>
            {
                points.retain(|each| !sent.contains(each));
            }
            _ => {}
        }
    }
}
