//! Where the panels dock.

use crate::state::{ViewCommand, Workbench};
use crate::ui::panels::{self, Pane, Panels, Slot};
use crate::ui::widgets::desk::Desk;
use crate::ui::widgets::icons::Icon;
use crate::ui::widgets::theme;
use eframe::egui::containers::menu::MenuButton;
use eframe::egui::{
    Button, CentralPanel, Color32, Frame, Stroke, Style, Ui, UiBuilder, Visuals, WidgetInfo,
    WidgetText, WidgetType, vec2,
};
use egui_tiles::{
    Behavior, Container, ContainerKind, Linear, LinearDir, SimplificationOptions, TabState, Tile,
    TileId, Tiles, Tree, UiResponse,
};

const FIRST_SIGHT: [Pane; 6] = {
    use panels::{findings, parameters, plots, scene, timeline, why};
    [findings::PANE, scene::PANE, why::PANE, parameters::PANE, timeline::PANE, plots::PANE]
};

/// How many times as high its row is while Proof is in front.
const PROOF_ROOM: f32 = 1.7;

/// The panels that are open at first sight, with these `others`. The rest are in the Panels menu.
pub(crate) fn standard(others: &[Pane]) -> Tree<Pane> {
    use LinearDir::{Horizontal, Vertical};
    let open = [&FIRST_SIGHT, others].concat();
    let mut tiles = Tiles::default();
    let slots = [
        Slot::Findings,
        Slot::Map,
        Slot::Scene,
        Slot::Why,
        Slot::Parameters,
        Slot::Timeline,
        Slot::Plots,
    ];
    let [findings, map, scene, why, parameters, timeline, plots] = slots.map(|slot| {
        let panes = open.iter().filter(|pane| pane.slot == slot);
        let panes: Vec<_> = panes.map(|&pane| tiles.insert_pane(pane)).collect();
        (!panes.is_empty()).then(|| tiles.insert_tab_tile(panes))
    });
    let mut split = |direction, shares: &[(Option<TileId>, f32)]| {
        let shares = shares.iter().filter_map(|&(tile, share)| Some((tile?, share)));
        Some(tiles.insert_container(linear(direction, &Vec::from_iter(shares))))
    };
    let right = split(Vertical, &[(why, 0.57), (parameters, 0.43)]);
    let wide = if map.is_some() { 0.41 } else { 0.62 };
    let top = split(
        Horizontal,
        &[(map, 0.3), (scene, wide), (right, if map.is_some() { 0.29 } else { 0.38 })],
    );
    let rows = split(Vertical, &[(top, 0.645), (timeline, 0.165), (plots, 0.19)]);
    let root = split(Horizontal, &[(findings, 0.2), (rows, 0.8)]);
    let mut tree = Tree::empty("panels");
    (tree.root, tree.tiles) = (root, tiles);
    tree
}

fn linear(direction: LinearDir, shares: &[(TileId, f32)]) -> Linear {
    let mut linear = Linear::new(direction, shares.iter().map(|&(tile, _)| tile).collect());
    shares.iter().for_each(|&(tile, share)| linear.shares.set_share(tile, share));
    linear
}

/// Opens the panel if it is closed.
pub(crate) fn bring_forward(tree: &mut Tree<Pane>, wanted: Pane) {
    let had_proof = is_in_view(tree, panels::proof::PANE);
    let tile = tree.tiles.find_pane(&wanted).unwrap_or_else(|| open(tree, wanted));
    tree.set_visible(tile, true);
    tree.make_active(|id, _| id == tile);
    make_room_for_proof(tree, had_proof);
}

/// As a tab among those of its slot, or else beside its usual neighbour.
fn open(tree: &mut Tree<Pane>, pane: Pane) -> TileId {
    let tabs_of = |slot: Slot| {
        let own = panels::ALL.iter().filter(|other| other.slot == slot);
        own.filter_map(|other| tree.tiles.find_pane(other)).find_map(|it| tree.tiles.parent_of(it))
    };
    let (neighbour, direction, share) = match pane.slot {
        Slot::Lists => (Slot::Findings, LinearDir::Vertical, 0.34),
        Slot::Log => (Slot::Plots, LinearDir::Horizontal, 0.42),
        Slot::Parameters => (Slot::Why, LinearDir::Vertical, 0.43),
        _ => (Slot::Scene, LinearDir::Horizontal, 0.4),
    };
    let (own, beside) = (tabs_of(pane.slot), tabs_of(neighbour).or(tree.root()));
    let tile = tree.tiles.insert_pane(pane);
    if let Some(Tile::Container(tabs)) = own.and_then(|own| tree.tiles.get_mut(own)) {
        tabs.add_child(tile);
        return tile;
    }
    let tabs = tree.tiles.insert_tab_tile(vec![tile]);
    match beside.and_then(|id| Some((id, tree.tiles.remove(id)?))) {
        Some((id, old)) => {
            let both =
                linear(direction, &[(tree.tiles.insert_new(old), 1.0 - share), (tabs, share)]);
            tree.tiles.insert(id, Tile::Container(both.into()));
        }
        None => tree.root = Some(tabs),
    }
    tile
}

/// Hides the panels that the session has no use for, except those that were `asked` for.
pub(super) fn hide_unused(tree: &mut Tree<Pane>, bench: &Workbench, asked: &[Pane]) {
    for (tile, pane) in open_panes(tree) {
        tree.set_visible(tile, (pane.applies)(bench) || asked.contains(&pane));
    }
}

/// As it is stored, whatever the session.
pub(super) fn unhidden(tree: &Tree<Pane>) -> Tree<Pane> {
    let mut tree = tree.clone();
    open_panes(&tree).into_iter().for_each(|(tile, _)| tree.set_visible(tile, true));
    tree
}

fn open_panes(tree: &Tree<Pane>) -> Vec<(TileId, Pane)> {
    tree.tiles.tile_ids().filter_map(|id| Some((id, *tree.tiles.get_pane(&id)?))).collect()
}

/// Every panel that the session has a use for. Returns the one that was picked.
pub(super) fn menu(ui: &mut Ui, tree: &Tree<Pane>, bench: &Workbench) -> Option<Pane> {
    let mut picked = None;
    MenuButton::from_button(Button::new("Panels").frame_when_inactive(false)).ui(ui, |ui| {
        ui.set_min_width(170.0);
        ui.spacing_mut().button_padding = vec2(22.0, 2.0);
        for &pane in panels::ALL.iter().filter(|pane| (pane.applies)(bench)) {
            let response = ui.button(pane.title);
            let label = format!("Show {}", pane.title);
            response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &label));
            if is_in_view(tree, pane) {
                let at = response.rect.left_center() + vec2(11.0, 0.0);
                Icon::Tick.paint(ui.painter(), at, theme::accent());
            }
            picked = picked.or(response.clicked().then_some(pane));
        }
    });
    picked
}

pub(crate) fn show(ui: &mut Ui, tree: &mut Tree<Pane>, panels: &mut Panels, desk: &mut Desk) {
    let had_proof = is_in_view(tree, panels::proof::PANE);
    let row = row_of(tree, panels::proof::PANE).map(|(_, row)| row);
    CentralPanel::default()
        .frame(Frame::NONE.fill(theme::chrome()))
        .show(ui, |ui| tree.ui(&mut Dock { panels, desk }, ui));
    if is_in_view(tree, panels::reach::PANE) != desk.bench.reach.watched {
        desk.emit(ViewCommand::WatchReach(!desk.bench.reach.watched));
    }
    if let (true, None, Some(row)) = (had_proof, tree.tiles.find_pane(&panels::proof::PANE), row)
        && let Some(rows) = tree.tiles.parent_of(row)
        && let Some(Tile::Container(Container::Linear(rows))) = tree.tiles.get_mut(rows)
    {
        rows.shares[row] /= PROOF_ROOM;
    }
    make_room_for_proof(tree, had_proof);
}

fn is_in_view(tree: &Tree<Pane>, pane: Pane) -> bool {
    tree.tiles.find_pane(&pane).is_some_and(|tile| tree.active_tiles().contains(&tile))
}

/// A table needs more height than the plots that it shares its row with, so that row grows while
/// Proof is in front.
fn make_room_for_proof(tree: &mut Tree<Pane>, had_proof: bool) {
    if is_in_view(tree, panels::proof::PANE) != had_proof {
        let row = row_of(tree, panels::proof::PANE)
            .filter(|(rows, row)| rows.children.last() == Some(row));
        if let Some((rows, row)) = row {
            rows.shares[row] *= if had_proof { 1.0 / PROOF_ROOM } else { PROOF_ROOM };
        }
    }
}

/// The timeline's row grows when lanes per machine come, and shrinks when they go.
pub(super) fn make_room_for_machines(tree: &mut Tree<Pane>, come: bool) {
    if let Some((rows, row)) = row_of(tree, panels::timeline::PANE) {
        rows.shares[row] *= if come { 1.35 } else { 1.0 / 1.35 };
    }
}

/// The nearest stack of rows, and the one of them that holds `pane`.
fn row_of(tree: &mut Tree<Pane>, pane: Pane) -> Option<(&mut Linear, TileId)> {
    let is_stack = |tile| {
        tree.tiles.get_container(tile).is_some_and(|it| it.kind() == ContainerKind::Vertical)
    };
    let mut holders =
        std::iter::successors(tree.tiles.find_pane(&pane), |&tile| tree.tiles.parent_of(tile));
    let row = holders.find(|&tile| tree.tiles.parent_of(tile).is_some_and(is_stack))?;
    match tree.tiles.get_mut(tree.tiles.parent_of(row)?)? {
        Tile::Container(Container::Linear(rows)) => Some((rows, row)),
        _ => None,
    }
}

struct Dock<'a, 'bench> {
    panels: &'a mut Panels,
    desk: &'a mut Desk<'bench>,
}

impl Behavior<Pane> for Dock<'_, '_> {
    fn pane_ui(&mut self, ui: &mut Ui, _: TileId, pane: &mut Pane) -> UiResponse {
        let (panel, rect) = (self.panels.get(*pane), ui.max_rect());
        ui.painter().rect_filled(rect, 0.0, theme::panel());
        let ui = &mut ui.new_child(UiBuilder::new().max_rect(rect.shrink2(panel.margin())));
        ui.shrink_clip_rect(rect);
        panel.show(ui, self.desk);
        UiResponse::None
    }

    fn tab_title_for_pane(&mut self, pane: &Pane) -> WidgetText {
        match self.panels.get(*pane).count(self.desk.bench) {
            0 => pane.title.into(),
            count => format!("{}  {count}", pane.title).into(),
        }
    }

    /// The shown panel's own controls sit in its tab bar.
    fn top_bar_right_ui(
        &mut self,
        tiles: &Tiles<Pane>,
        ui: &mut Ui,
        _: TileId,
        tabs: &egui_tiles::Tabs,
        _: &mut f32,
    ) {
        ui.add_space(6.0);
        ui.spacing_mut().item_spacing.x = 5.0;
        if let Some(&pane) = tabs.active.and_then(|tile| tiles.get_pane(&tile)) {
            self.panels.get(pane).controls(ui, self.desk);
        }
    }

    /// Those of the standard layout stay, so that the window is never empty.
    fn is_tab_closable(&self, tiles: &Tiles<Pane>, tile: TileId) -> bool {
        tiles.get_pane(&tile).is_some_and(|pane| !FIRST_SIGHT.contains(pane))
    }

    fn simplification_options(&self) -> SimplificationOptions {
        SimplificationOptions { all_panes_must_have_tabs: true, ..Default::default() }
    }

    fn tab_bar_height(&self, _: &Style) -> f32 {
        25.0
    }

    fn gap_width(&self, _: &Style) -> f32 {
        3.0
    }

    fn tab_title_spacing(&self, _: &Visuals) -> f32 {
        12.0
    }

    fn tab_outline_stroke(&self, _: &Visuals, _: &Tiles<Pane>, _: TileId, _: &TabState) -> Stroke {
        Stroke::NONE
    }

    fn tab_bar_hline_stroke(&self, _: &Visuals) -> Stroke {
        Stroke::NONE
    }

    fn tab_text_color(&self, _: &Visuals, _: &Tiles<Pane>, _: TileId, tab: &TabState) -> Color32 {
        if tab.active { theme::strong() } else { theme::weak() }
    }
}
