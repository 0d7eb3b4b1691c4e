//! The plots: a line per actor and quantity, and another for the actor's what-ifs.

use super::store::{Row, Store, color};
use super::{Result, entity};
use crate::draw::palette;
use footwork_analysis::{Measures, Take};
use footwork_session::Frame;
use footwork_sim::{ActorId, Settings};
use rerun::{Scalars, SeriesLines};
use std::collections::BTreeMap;
use std::mem::take;

pub(super) struct Quantity {
    pub key: &'static str,
    pub title: &'static str,
    value: fn(&Measures) -> Option<f64>,
}

pub(super) const QUANTITIES: [Quantity; 3] = [
    Quantity { key: "gap", title: "Gap (cm)", value: |measures| measures.gap },
    Quantity { key: "speed", title: "Speed (cm/s)", value: |measures| Some(measures.speed) },
    Quantity { key: "facing_error", title: "Facing error (°)", value: |each| each.facing_error },
];

#[derive(Default)]
struct Series {
    rows: Vec<Row>,
    values: Vec<f64>,
    drawing: bool,
    styled: bool,
}

impl Series {
    /// The line breaks where there is no value.
    fn add(&mut self, row: Row, value: Option<f64>) {
        if value.is_some() || self.drawing {
            self.rows.push(row);
            self.values.push(value.unwrap_or(f64::NAN));
        }
        self.drawing = value.is_some();
    }
}

#[derive(Default)]
pub(super) struct Plots {
    /// By actor, and whether it is the what-if.
    series: BTreeMap<(ActorId, bool), [Series; QUANTITIES.len()]>,
}

impl Plots {
    pub(super) fn add(&mut self, row: Row, frame: &Frame, settings: &Settings, ghosts: &[&Take]) {
        for actor in 0..frame.actors.len() {
            let ghost = ghosts.iter().find(|take| take.attempt.actor == actor).and_then(|take| {
                Measures::of(take.frame(frame.number)?, &take.model.settings, actor, None)
            });
            for (what_if, measures) in
                [(false, Measures::of(frame, settings, actor, None)), (true, ghost)]
            {
                let lines = self.series.entry((actor, what_if)).or_default();
                for (series, quantity) in lines.iter_mut().zip(&QUANTITIES) {
                    series.add(row, measures.as_ref().and_then(quantity.value));
                }
            }
        }
    }

    pub(super) fn flush(&mut self, store: &mut Store, settings: &Settings) -> Result<()> {
        for (&(actor, what_if), lines) in &mut self.series {
            let name = settings.actor_name(actor);
            for (series, quantity) in lines.iter_mut().zip(&QUANTITIES) {
                if series.rows.is_empty() {
                    continue;
                }
                let entity = entity::series(quantity.key, name, what_if);
                if !std::mem::replace(&mut series.styled, true) {
                    store.constant(entity.clone(), &style(settings, actor, what_if))?;
                }
                let values = Scalars::new(take(&mut series.values));
                store.columns(entity, &take(&mut series.rows), &values)?;
            }
        }
        Ok(())
    }
}

/// A line has its body's colour, paler for each earlier actor of the same team.
fn style(settings: &Settings, actor: ActorId, what_if: bool) -> SeriesLines {
    let name = settings.actor_name(actor);
    let (name, rgba) = if what_if {
        (format!("{name}, what-if"), palette::GHOST)
    } else {
        let teams = settings.actors.iter().map(|each| each.settings.team);
        let team = teams.clone().nth(actor).unwrap_or_default();
        let shade = (teams.take(actor).filter(|&other| other == team).count() % 3) as u8;
        (name.into(), palette::team(team).map(|channel| channel + (255 - channel) / 5 * 2 * shade))
    };
    SeriesLines::new().with_names([name]).with_colors([color(rgba)]).with_widths([1.5])
}
