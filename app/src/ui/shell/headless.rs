//! The window with no display and no GPU, for a program to work as a user would.

use super::Desktop;
use crate::files::open::open_all;
use crate::state::{EditCommand, PlaybackCommand, SelectCommand};
use crate::ui::panels::{self, Panels};
use eframe::App;
use eframe::egui::{Context, Rect, Ui};
use eframe::wgpu::TextureFormat;
use footwork_analysis::{Attempt, Progress};
use footwork_session::Session;
use footwork_sim::setting::Value;
use std::path::Path;
use std::sync::Arc;

/// Not a stable interface: it is there for the benchmarks.
pub struct Headless(Desktop);

impl Headless {
    pub fn open(ctx: &Context, file: &Path) -> std::result::Result<Self, String> {
        let batch = open_all(&[file.into()], &[], &Progress::default())?;
        let mut desktop = Desktop::new(&eframe::CreationContext::_new_kittest(ctx.clone()), batch);
        // With a format the 3D view builds its batches, though nothing ever draws them.
        desktop.panels = Panels::new(Some(TextureFormat::Rgba8Unorm));
        Ok(Self(desktop))
    }

    pub fn show(&mut self, ui: &mut Ui) {
        self.0.ui(ui, &mut eframe::Frame::_new_kittest());
    }

    pub fn session(&self) -> &Arc<Session> {
        self.0.bench.session()
    }

    pub fn timeline_rect(&self) -> Option<Rect> {
        let tiles = &self.0.tree.tiles;
        tiles.rect(tiles.find_pane(&panels::timeline::PANE)?)
    }

    pub fn recorded_value(&self, key: &str) -> Option<f64> {
        self.0.bench.edits.recorded_value(key)?.number()
    }

    pub fn has_ghost(&self) -> bool {
        self.0.bench.ghost().or(self.0.bench.what_if.streamed()).is_some()
    }

    pub fn has_jobs(&self) -> bool {
        self.0.bench.jobs.running().next().is_some()
    }

    pub fn is_skimming(&self) -> bool {
        self.0.bench.playback.is_skimming()
    }

    pub fn wait_until_idle(&mut self) {
        self.0.bench.wait_until_idle();
    }

    pub fn play(&mut self, plays: bool) {
        self.0.bench.apply(if plays {
            PlaybackCommand::TogglePlay
        } else {
            PlaybackCommand::Pause
        });
    }

    pub fn seek(&mut self, frame: usize) {
        self.0.bench.apply(PlaybackCommand::Seek(frame));
    }

    pub fn select(&mut self, attempt: Attempt) {
        self.0.bench.apply(SelectCommand::Attempt(attempt));
    }

    pub fn set(&mut self, key: &str, number: f64) {
        self.0.bench.apply(EditCommand::Set(key.into(), Value::Number(number)));
    }

    pub fn reset_all(&mut self) {
        self.0.bench.apply(EditCommand::ResetAll);
    }
}
