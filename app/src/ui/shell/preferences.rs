//! Keeps the window's scale, theme and layout in step with the preferences.

use super::{Desktop, dock, layouts};
use crate::state::{System, Theme};
use crate::ui::panels::Pane;
use crate::ui::widgets::theme;
use eframe::egui::Context;
use egui_tiles::Tree;

/// What the window has been set to.
#[derive(Default)]
pub(super) struct Applied {
    theme: Theme,
    scale: Option<u16>,
    /// The system of the layout on show, and that layout as it was last stored or recalled.
    layout: Option<(System, Tree<Pane>)>,
}

impl Desktop {
    pub(super) fn follow_preferences(&mut self, ctx: &Context) {
        let (preferences, system) = (&self.bench.shell.preferences, self.bench.shell.layout);
        if std::mem::replace(&mut self.applied.theme, preferences.theme) != preferences.theme {
            theme::install(ctx, preferences.theme);
        }
        if self.applied.scale.replace(preferences.scale) != Some(preferences.scale) {
            ctx.options_mut(|options| options.zoom_with_keyboard = false);
            ctx.set_zoom_factor(f32::from(preferences.scale) / 100.0);
        }
        if self.applied.layout.as_ref().is_none_or(|(shown, _)| *shown != system) {
            (self.tree, self.has_machines) = (layouts::recall(&mut self.bench), false);
            self.applied.layout = Some((system, self.tree.clone()));
        }
    }

    pub(super) fn reset_layout(&mut self) {
        let system = self.bench.shell.layout;
        self.bench.shell.preferences.layouts.remove(&system);
        (self.tree, self.has_machines) = (layouts::of(system), false);
        self.applied.layout = Some((system, self.tree.clone()));
    }

    /// Stores whatever has changed, once no drag is under way.
    pub(super) fn remember(&mut self, ctx: &Context) {
        if let Some((system, stored)) = &mut self.applied.layout
            && !ctx.input(|input| input.pointer.any_down())
            && let mut plain = dock::unhidden(&self.tree)
            && *stored != plain
        {
            stored.clone_from(&plain);
            if self.has_machines {
                dock::make_room_for_machines(&mut plain, false);
            }
            let plain = serde_json::to_value(plain).ok().map(|plain| (*system, plain));
            self.bench.shell.preferences.layouts.extend(plain);
        }
        self.bench.shell.store(&mut self.bench.notices);
    }
}
