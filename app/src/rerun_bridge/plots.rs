//! The plots: a line per actor and quantity, and another for the actor's what-ifs.

use super::ghosts::Role;
use super::store::{Row, Store, color};
use super::{Result, entity};
use crate::draw::palette;
use crate::draw::shape::Rgba;
use footwork_analysis::{Measures, Take};
use footwork_session::Frame;
use footwork_sim::{ActorId, Name, Settings};
use rerun::{EntityPath, Scalars, SeriesLines};
use std::collections::BTreeMap;
use std::mem::take;

pub(super) struct Quantity {
    pub key: &'static str,
    pub title: &'static str,
    value: fn(&Measures) -> Option<f64>,
}

/// The plot of a game's own numbers.
pub(super) const VALUES: &str = "values";
/// The plot of the distance between the machines' copies.
pub(super) const COPIES: &str = "copies";

pub(super) const QUANTITIES: [Quantity; 4] = [
    Quantity { key: "height", title: "Height (cm)", value: |measures| Some(measures.height) },
    Quantity { key: "gap", title: "Gap (cm)", value: |measures| measures.gap },
    Quantity { key: "speed", title: "Speed (cm/s)", value: |measures| Some(measures.speed) },
    Quantity { key: "facing_error", title: "Facing error (°)", value: |each| each.facing_error },
];

#[derive(Default)]
pub(super) struct Series {
    rows: Vec<Row>,
    values: Vec<f64>,
    drawing: bool,
    styled: bool,
}

impl Series {
    /// The line breaks where there is no value.
    pub(super) fn add(&mut self, row: Row, value: Option<f64>) {
        if value.is_some() || self.drawing {
            self.rows.push(row);
            self.values.push(value.unwrap_or(f64::NAN));
        }
        self.drawing = value.is_some();
    }

    pub(super) fn flush(
        &mut self,
        store: &mut Store,
        entity: EntityPath,
        style: impl Fn() -> SeriesLines,
    ) -> Result<()> {
        if self.rows.is_empty() {
            return Ok(());
        }
        if !std::mem::replace(&mut self.styled, true) {
            store.constant(entity.clone(), &style())?;
        }
        store.columns(entity, &take(&mut self.rows), &Scalars::new(take(&mut self.values)))
    }
}

#[derive(Default)]
pub(super) struct Plots {
    /// By actor and role; the recorded line has none.
    series: BTreeMap<(ActorId, Option<Role>), [Series; QUANTITIES.len()]>,
    /// A game's own numbers, by actor and name.
    values: BTreeMap<(ActorId, Name), Series>,
}

impl Plots {
    pub(super) fn add(
        &mut self,
        row: Row,
        frame: &Frame,
        settings: &Settings,
        ghosts: &[(Role, &Take)],
    ) {
        for actor in 0..frame.actors.len() {
            let replayed = |role| {
                let (_, take) =
                    ghosts.iter().find(|(r, take)| (*r, take.attempt.actor) == (role, actor))?;
                Measures::of(take.frame(frame.number)?, &take.model.settings, actor, None)
            };
            for role in [None, Some(Role::WhatIf), Some(Role::Model)] {
                let measures =
                    role.map_or_else(|| Measures::of(frame, settings, actor, None), replayed);
                let lines = self.series.entry((actor, role)).or_default();
                for (series, quantity) in lines.iter_mut().zip(&QUANTITIES) {
                    series.add(row, measures.as_ref().and_then(quantity.value));
                }
            }
            for (name, _) in &frame.actors[actor].values {
                self.values.entry((actor, name.clone())).or_default();
            }
        }
        for ((actor, name), series) in &mut self.values {
            let mut values = frame.actors.get(*actor).into_iter().flat_map(|sample| &sample.values);
            series.add(row, values.find(|(known, _)| known == name).map(|&(_, value)| value));
        }
    }

    pub(super) fn flush(&mut self, store: &mut Store, settings: &Settings) -> Result<()> {
        for (&(actor, role), lines) in &mut self.series {
            let line = match role {
                None => "recorded",
                Some(Role::WhatIf) => "what_if",
                Some(Role::Model) => "model",
            };
            for (series, quantity) in lines.iter_mut().zip(&QUANTITIES) {
                let entity = entity::series(quantity.key, settings.actor_name(actor), line);
                series.flush(store, entity, || style(settings, actor, role))?;
            }
        }
        for ((actor, name), series) in &mut self.values {
            let actor = settings.actor_name(*actor);
            let style = || SeriesLines::new().with_names([format!("{actor}, {name}")]);
            series.flush(store, entity::series(VALUES, actor, name), style)?;
        }
        Ok(())
    }
}

/// A line has its body's colour, paler for each earlier actor of the same team.
fn style(settings: &Settings, actor: ActorId, role: Option<Role>) -> SeriesLines {
    let name = settings.actor_name(actor);
    let (name, rgba) = if role == Some(Role::Model) {
        (format!("{name}, model"), palette::MODEL)
    } else if role == Some(Role::WhatIf) {
        (format!("{name}, what-if"), palette::GHOST)
    } else {
        let teams = settings.actors.iter().map(|each| each.settings.team);
        let team = teams.clone().nth(actor).unwrap_or_default();
        let earlier = teams.take(actor).filter(|&other| other == team).count();
        (name.into(), paler(palette::team(team), earlier))
    };
    SeriesLines::new().with_names([name]).with_colors([color(rgba)]).with_widths([1.5])
}

/// One of three shades, by how many `earlier` lines have the colour.
pub(super) fn paler(rgba: Rgba, earlier: usize) -> Rgba {
    rgba.map(|channel| channel + (255 - channel) / 5 * 2 * (earlier % 3) as u8)
}
