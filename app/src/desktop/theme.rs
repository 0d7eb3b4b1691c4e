//! Colours, type and spacing.

use crate::draw::{palette, shape::Rgba};
use eframe::egui::{self, Color32, FontId, Stroke, TextStyle, vec2};

/// Behind the panels: the tab bars, the toolbar and the gaps.
pub(super) const CHROME: Color32 = Color32::from_rgb(14, 16, 19);
pub(super) const PANEL: Color32 = Color32::from_rgb(24, 27, 31);
pub(super) const RAISED: Color32 = Color32::from_rgb(33, 37, 43);
pub(super) const LINE: Color32 = Color32::from_rgb(46, 51, 59);
pub(super) const SELECTED: Color32 = Color32::from_rgb(36, 62, 104);
pub(super) const ACCENT: Color32 = Color32::from_rgb(104, 160, 255);
pub(super) const STRONG: Color32 = Color32::from_rgb(240, 242, 246);
pub(super) const TEXT: Color32 = Color32::from_rgb(203, 208, 216);
pub(super) const WEAK: Color32 = Color32::from_rgb(142, 150, 162);
pub(super) const GOOD: Color32 = Color32::from_rgb(110, 212, 140);
pub(super) const BAD: Color32 = Color32::from_rgb(255, 120, 115);
pub(super) const WARNING: Color32 = Color32::from_rgb(240, 190, 90);
/// Whatever belongs to the what-if, changed values included.
pub(super) const GHOST: Color32 = solid(palette::GHOST);
/// The session that the one on show is compared with.
pub(super) const COMPARED: Color32 = solid(palette::COMPARED);
/// The model's run of a game's attack.
pub(super) const MODEL: Color32 = solid(palette::MODEL);

/// The height of a row in any list.
pub(super) const ROW: f32 = 22.0;

pub(super) const fn solid([red, green, blue, _]: Rgba) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

pub(super) fn body() -> FontId {
    FontId::proportional(13.0)
}

pub(super) fn small() -> FontId {
    FontId::proportional(11.5)
}

pub(super) fn mono() -> FontId {
    FontId::monospace(11.5)
}

pub(super) fn install(ctx: &egui::Context, _choice: crate::preferences::Theme) {
    ctx.set_theme(egui::Theme::Dark);
    ctx.style_mut_of(egui::Theme::Dark, |style| {
        style.text_styles.extend([
            (TextStyle::Body, body()),
            (TextStyle::Button, body()),
            (TextStyle::Small, small()),
            (TextStyle::Monospace, mono()),
            (TextStyle::Heading, FontId::proportional(16.0)),
        ]);
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = vec2(6.0, 4.0);
        style.spacing.button_padding = vec2(7.0, 2.0);
        style.spacing.interact_size.y = 19.0;
        style.spacing.slider_rail_height = 4.0;
        style.spacing.scroll = egui::style::ScrollStyle::thin();

        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill) = (PANEL, PANEL);
        (visuals.extreme_bg_color, visuals.faint_bg_color) = (CHROME, RAISED);
        (visuals.error_fg_color, visuals.warn_fg_color) = (BAD, WARNING);
        (visuals.weak_text_color, visuals.hyperlink_color) = (Some(WEAK), ACCENT);
        visuals.window_stroke = Stroke::new(1.0, LINE);
        visuals.selection.bg_fill = Color32::from_rgb(48, 92, 164);
        visuals.selection.stroke = Stroke::new(1.0, STRONG);
        visuals.handle_shape = egui::style::HandleShape::Rect { aspect_ratio: 0.5 };
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke = Stroke::new(1.0, LINE);
        widgets.noninteractive.fg_stroke.color = TEXT;
        for (widget, fill, text) in [
            (&mut widgets.inactive, Color32::from_rgb(43, 48, 56), TEXT),
            (&mut widgets.hovered, Color32::from_rgb(58, 65, 76), STRONG),
            (&mut widgets.active, Color32::from_rgb(70, 79, 93), STRONG),
            (&mut widgets.open, Color32::from_rgb(52, 58, 68), STRONG),
        ] {
            (widget.bg_fill, widget.weak_bg_fill, widget.fg_stroke.color) = (fill, fill, text);
            (widget.corner_radius, widget.expansion) = (4.into(), 0.0);
        }
    });
}
