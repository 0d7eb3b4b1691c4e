//! Turns frames, given in order, into batches of shapes, plot points and log lines.

use super::Result;
use super::ghosts::Role;
use super::machines::MachineSender;
use super::plots::Plots;
use super::scene::Scene;
use super::space::Space;
use super::store::{Row, Store};
use super::text::Log;
use crate::draw::machines::Machines;
use crate::draw::{self, Switches};
use footwork_analysis::Take;
use footwork_session::Frame;
use footwork_sim::{Model, Settings};
use std::collections::VecDeque;
use std::sync::Arc;

/// How many frames go out as one set of columns. It bounds the memory used.
const BATCH: usize = 1024;
/// A frame counts once more for each this many units.
const UNITS_PER_FRAME: usize = 50;

pub(super) struct FrameSender {
    history: VecDeque<Arc<Frame>>,
    unsent: usize,
    scene: Scene,
    plots: Plots,
    log: Log,
    /// For a session of several machines, with the history that holds them all.
    machines: Option<(MachineSender, VecDeque<Arc<Frame>>)>,
}

impl FrameSender {
    pub(super) fn new(space: Space, machines: Option<Machines>) -> Self {
        let (scene, plots, log) = (Scene::new(space, None), Plots::default(), Log::default());
        let machines = machines.map(|all| (MachineSender::new(all, space), VecDeque::new()));
        Self { history: VecDeque::new(), unsent: 0, scene, plots, log, machines }
    }

    /// Adds the next frame, as the machine on show and the whole session have it, with the what-ifs that show in it.
    pub(super) fn add(
        &mut self,
        store: &mut Store,
        [frame, whole]: [Arc<Frame>; 2],
        model: &Model,
        ghosts: &[(Role, &Take)],
    ) -> Result<()> {
        let (row, settings) = (Row::single(frame.number, frame.time), &*model.settings);
        self.plots.add(row, &frame, settings, ghosts);
        self.log.add(&frame, settings);
        self.unsent += 1 + frame.crowd.units.len() / UNITS_PER_FRAME;

        let tuned = ghosts
            .iter()
            .find(|(role, _)| *role == Role::WhatIf)
            .map_or(settings, |(_, take)| &take.model.settings);
        let mut shapes =
            draw::shapes(remember(&mut self.history, frame), settings, tuned, Switches::default());
        if let Some((sender, history)) = &mut self.machines {
            sender.machines.tint(&mut shapes);
            sender.add(row, remember(history, whole), settings);
        }
        shapes.extend(ghosts.iter().flat_map(|(role, take)| match role {
            Role::WhatIf => draw::ghost(take, row.frame, Switches::default()),
            Role::Model => draw::model_run(take, row.frame, Switches::default()),
        }));
        shapes.extend(draw::crowd::ground::navmesh(model));
        self.scene.add(row, shapes);

        if self.unsent < BATCH { Ok(()) } else { self.flush(store, settings) }
    }

    pub(super) fn flush(&mut self, store: &mut Store, settings: &Settings) -> Result<()> {
        self.unsent = 0;
        self.scene.flush(store, settings)?;
        self.plots.flush(store, settings)?;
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
