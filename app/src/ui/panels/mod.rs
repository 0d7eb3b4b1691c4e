//! The panels. Each is a folder with a [`Pane`], and one line in [`ALL`].

pub(super) mod actors;
pub(super) mod assets;
pub(super) mod attempts;
pub(super) mod bookmarks;
pub(super) mod builds;
pub(super) mod compare;
pub(super) mod console;
pub(super) mod findings;
pub(super) mod fit;
pub(super) mod habits;
pub(super) mod inspector;
pub(super) mod learn;
pub(super) mod log;
pub(super) mod map;
pub(super) mod parameters;
pub(super) mod plots;
pub(super) mod proof;
pub(super) mod reach;
pub(super) mod rig;
pub(super) mod scene;
pub(super) mod search;
pub(super) mod sessions;
pub(super) mod sweep;
pub(super) mod timeline;
pub(super) mod tracks;
pub(super) mod tune;
pub(super) mod units;
pub(super) mod why;

use crate::state::{Request, Workbench};
use crate::ui::widgets::desk::Desk;
use eframe::egui::{Ui, Vec2, vec2};
use eframe::wgpu::TextureFormat;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::any::Any;

/// Those of one [`Slot`] are its tabs in this order, with the first in front.
pub(super) const ALL: &[Pane] = &[
    findings::PANE,
    habits::PANE,
    search::PANE,
    attempts::PANE,
    actors::PANE,
    sessions::PANE,
    map::PANE,
    scene::PANE,
    reach::PANE,
    sweep::PANE,
    tune::PANE,
    fit::PANE,
    learn::PANE,
    builds::PANE,
    why::PANE,
    inspector::PANE,
    compare::PANE,
    assets::PANE,
    parameters::PANE,
    timeline::PANE,
    plots::PANE,
    tracks::PANE,
    proof::PANE,
    log::PANE,
    units::PANE,
    rig::PANE,
    console::PANE,
    bookmarks::PANE,
];

/// A panel's drawing. The value is what it remembers between repaints.
pub(super) trait Panel: Any {
    fn show(&mut self, ui: &mut Ui, desk: &mut Desk);

    /// Its own controls in its tab bar, laid out from the right.
    fn controls(&mut self, _: &mut Ui, _: &mut Desk) {}

    /// The number beside its title; 0 shows none.
    fn count(&self, _: &Workbench) -> usize {
        0
    }

    /// In points.
    fn margin(&self) -> Vec2 {
        vec2(8.0, 5.0)
    }

    /// Every panel hears every request. Returns whether it must come to the front.
    fn serve(&mut self, _: &Request, _: &Workbench) -> bool {
        false
    }
}

/// The tab bar in which a panel opens.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Slot {
    Findings,
    Lists,
    Map,
    Scene,
    Why,
    Parameters,
    Timeline,
    Plots,
    Log,
}

/// A kind of panel, as a layout holds it.
#[derive(Clone, Copy)]
pub(super) struct Pane {
    /// Stored layouts know it by this, so it never changes.
    name: &'static str,
    pub title: &'static str,
    pub slot: Slot,
    /// Whether the open session has a use for it.
    pub applies: fn(&Workbench) -> bool,
    new: fn() -> Box<dyn Panel>,
}

impl Pane {
    const fn of<P: Panel + Default>(name: &'static str, slot: Slot) -> Self {
        Self { name, title: name, slot, applies: |_| true, new: || Box::new(P::default()) }
    }

    const fn when(self, applies: fn(&Workbench) -> bool) -> Self {
        Self { applies, ..self }
    }
}

/// Whether there is anything to try an edit on.
fn has_attempts(bench: &Workbench) -> bool {
    !bench.sessions.attempts.is_empty()
        || bench.proofs.corpus().is_some_and(|it| !it.baselines.is_empty())
}

impl PartialEq for Pane {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Serialize for Pane {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name)
    }
}

impl<'de> Deserialize<'de> for Pane {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        let known = ALL.iter().find(|pane| pane.name == name).copied();
        known.ok_or_else(|| D::Error::custom(format!("no panel is named `{name}`")))
    }
}

/// One of each, in the order of [`ALL`].
pub(super) struct Panels(Vec<Box<dyn Panel>>);

impl Panels {
    /// With no `target_format`, the 3D view draws only its text.
    pub(crate) fn new(target_format: Option<TextureFormat>) -> Self {
        let mut panels = Self(ALL.iter().map(|pane| (pane.new)()).collect());
        *panels.scene() = scene::ScenePanel::new(target_format);
        panels
    }

    pub(super) fn get(&mut self, pane: Pane) -> &mut dyn Panel {
        let place = ALL.iter().position(|each| *each == pane);
        &mut *self.0[place.expect("every pane is in ALL")]
    }

    /// The window needs its camera, for live play and for screenshots.
    pub(super) fn scene(&mut self) -> &mut scene::ScenePanel {
        let panel: &mut dyn Any = self.get(scene::PANE);
        panel.downcast_mut().expect("the scene's pane makes a ScenePanel")
    }
}
