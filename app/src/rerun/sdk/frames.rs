//! Turns frames, given in order, into batches of shapes, plot points, lanes and log lines.

use super::Result;
use super::feet::Feet;
use super::lanes::Lanes;
use super::machines::MachineSender;
use super::plots::Plots;
use super::scene::Scene;
use super::space::Space;
use super::store::{Row, Store};
use super::text::Log;
use super::trails::Trails;
use crate::draw::machines::Machines;
use crate::draw::{self, Switches};
use footwork_session::Frame;
use footwork_sim::{Model, Settings};
use std::collections::VecDeque;
use std::sync::Arc;

/// How many frames go out as one set of columns. It bounds the memory used.
pub(super) const BATCH: usize = 1024;
/// A frame counts once more for each this many units.
pub(super) const UNITS_PER_FRAME: usize = 50;
/// The heat maps are means over seconds, so they are renewed only once in this many frames.
const HEAT_STEP: usize = 15;

pub(super) struct FrameSender {
    history: VecDeque<Arc<Frame>>,
    unsent: usize,
    space: Space,
    /// The settings of the what-if, which say whose overlay is on.
    edited: Option<Settings>,
    scene: Scene,
    heat: Scene,
    trails: Trails,
    feet: Feet,
    plots: Plots,
    lanes: Lanes,
    log: Log,
    /// For a session of several machines, with the history that holds them all.
    machines: Option<(MachineSender, VecDeque<Arc<Frame>>)>,
}

impl FrameSender {
    pub(super) fn new(space: Space, edited: Option<Settings>, trails: Trails) -> Self {
        let [scene, heat] = [(); 2].map(|()| Scene::new(space, None));
        let (history, feet, plots, lanes, log, machines) = Default::default();
        Self {
            history,
            unsent: 0,
            space,
            edited,
            scene,
            heat,
            trails,
            feet,
            plots,
            lanes,
            log,
            machines,
        }
    }

    pub(super) fn show(&mut self, machines: Option<Machines>) {
        let Some(machines) = machines else { return };
        let new = || (MachineSender::new(machines.clone()), VecDeque::new());
        self.machines.get_or_insert_with(new).0.show(machines, self.space);
    }

    /// Adds the next frame, as the machine on show and the whole session have it.
    pub(super) fn add(
        &mut self,
        store: &mut Store,
        [frame, whole]: [Arc<Frame>; 2],
        model: &Model,
    ) -> Result<()> {
        let (row, settings) = (Row::single(frame.number, frame.time), &*model.settings);
        self.plots.add_frame(&frame, settings);
        self.plots.end_frame(row);
        self.feet.add(&frame);
        self.lanes.add(row, &frame);
        self.log.add(&frame, settings);
        self.unsent += 1 + frame.crowd.units.len() / UNITS_PER_FRAME;

        let history = remember(&mut self.history, frame);
        self.trails.add(row, history, self.space);
        let edited = self.edited.as_ref().unwrap_or(settings);
        let mut shapes = draw::shapes(history, settings, edited, Switches::default());
        if row.frame.is_multiple_of(HEAT_STEP) {
            self.heat.add(row, draw::crowd::ground::heat_maps(history, settings));
        }
        if let Some((sender, history)) = &mut self.machines {
            sender.machines.tint(&mut shapes);
            sender.add(row, remember(history, whole), settings);
        }
        shapes.extend(draw::crowd::ground::navmesh(model));
        self.scene.add(row, shapes);

        if self.unsent < BATCH { Ok(()) } else { self.flush(store, model) }
    }

    pub(super) fn flush(&mut self, store: &mut Store, model: &Model) -> Result<()> {
        let settings = &*model.settings;
        self.unsent = 0;
        self.heat.flush(store, settings)?;
        self.trails.flush(store)?;
        self.feet.flush(store, model)?;
        self.scene.flush(store, settings)?;
        self.plots.flush(store, settings)?;
        self.lanes.flush(store, settings)?;
        if let Some((sender, _)) = &mut self.machines {
            sender.flush(store, settings)?;
        }
        self.log.flush(store, settings)
    }
}

/// Returns as much of the history as the draws can use, with `frame` last.
fn remember(history: &mut VecDeque<Arc<Frame>>, frame: Arc<Frame>) -> &[Arc<Frame>] {
    if history.len() > draw::HISTORY {
        history.pop_front();
    }
    history.push_back(frame);
    history.make_contiguous()
}
