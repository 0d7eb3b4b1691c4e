//! A layout of the panels for each system, as it comes and as the user left it.

use super::dock;
use crate::state::{System, Workbench};
use crate::ui::panels::{self, Pane};
use egui_tiles::{Container, Tile, Tree};
use std::collections::HashSet;

/// The standard layout, with the room and the front tabs that this system needs.
pub(super) fn of(system: System) -> Tree<Pane> {
    use panels::{map, parameters, plots, timeline, units, why};
    // Each factor widens the share of a pane's tabs, or of their holder so many levels up.
    let (front, grown): (&[Pane], &[(Pane, usize, f32)]) = match system {
        System::Attack => (&[], &[]),
        // An actor has a lane for each kind of state.
        System::Playtest => (&[], &[(timeline::PANE, 0, 1.45)]),
        // The checks of a jump are a long list.
        System::Traversal => (&[], &[(why::PANE, 0, 1.25)]),
        System::Crowd => (&[units::PANE], &[(units::PANE, 0, 1.3), (units::PANE, 1, 1.25)]),
        // Four plots, and a lane for each foot.
        System::Stride => (&[], &[(plots::PANE, 0, 1.15), (timeline::PANE, 0, 1.1)]),
        // The link's settings are what is tuned.
        System::Online => (&[], &[(parameters::PANE, 0, 1.15)]),
    };
    let mut tree = dock::standard(if system == System::Playtest { &[map::PANE] } else { &[] });
    front.iter().for_each(|&pane| dock::bring_forward(&mut tree, pane));
    for &(pane, levels, factor) in grown {
        let holders =
            std::iter::successors(tree.tiles.find_pane(&pane), |&id| tree.tiles.parent_of(id));
        let holders: Vec<_> = holders.skip(1 + levels).collect();
        if let [tile, parent, ..] = holders[..]
            && let Some(Tile::Container(Container::Linear(linear))) = tree.tiles.get_mut(parent)
        {
            linear.shares[tile] *= factor;
        }
    }
    tree
}

/// The layout in use as the user left it. One that cannot be read is reported and replaced.
pub(super) fn recall(bench: &mut Workbench) -> Tree<Pane> {
    let system = bench.shell.layout;
    let stored = bench.shell.preferences.layouts.get(&system).cloned();
    stored.map_or(Ok(of(system)), read).unwrap_or_else(|cause| {
        bench.shell.preferences.layouts.remove(&system);
        let place = format!("The stored {system:?} layout was reset");
        bench.notices.report(Err(footwork_session::Error::new(place, cause)));
        of(system)
    })
}

fn read(stored: serde_json::Value) -> Result<Tree<Pane>, String> {
    let mut tree: Tree<Pane> = serde_json::from_value(stored).map_err(|error| error.to_string())?;
    let (mut seen, mut open) = (HashSet::new(), Vec::from_iter(tree.root()));
    while let Some(id) = open.pop() {
        if !seen.insert(id) {
            return Err("it holds a panel twice".into());
        }
        open.extend(tree.tiles.get_container(id).into_iter().flat_map(Container::children_vec));
    }
    let loose: Vec<_> = tree.tiles.tile_ids().filter(|id| !seen.contains(id)).collect();
    loose.into_iter().for_each(|id| drop(tree.tiles.remove(id)));
    tree.tiles.recompute_next_tile_id();
    let has_panel = tree.tiles.tile_ids().any(|id| tree.tiles.get_pane(&id).is_some());
    has_panel.then_some(tree).ok_or("it holds no panel".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_closed_pane_opens_among_its_usual_neighbours_or_beside_them() {
        let mut tree = read(serde_json::to_value(dock::standard(&[])).unwrap()).unwrap();
        for pane in [panels::reach::PANE, panels::log::PANE, panels::rig::PANE] {
            dock::bring_forward(&mut tree, pane);
        }
        let tabs_of = |pane| tree.tiles.parent_of(tree.tiles.find_pane(&pane).unwrap()).unwrap();
        assert_eq!(tabs_of(panels::reach::PANE), tabs_of(panels::scene::PANE));
        assert_eq!(tabs_of(panels::rig::PANE), tabs_of(panels::log::PANE));
        let [log, plots] = [panels::log::PANE, panels::plots::PANE].map(tabs_of);
        assert!(log != plots && tree.tiles.parent_of(log) == tree.tiles.parent_of(plots));
    }

    #[test]
    fn a_layout_of_version_0_1_is_read_as_it_was_stored() {
        let names = "Findings Sessions Attempts Actors Scene Sweep Tune Fit Reach Why Compare \
            Parameters Timeline Plots Proof Log Console Units Rig Inspector Tracks Bookmarks Habits";
        let old = Tree::new_tabs("panels", names.split(' ').collect());
        let tree = read(serde_json::to_value(&old).unwrap()).unwrap();
        for id in old.tiles.tile_ids() {
            let name = serde_json::to_value(tree.tiles.get_pane(&id)).unwrap();
            assert_eq!(name.as_str(), old.tiles.get_pane(&id).copied());
        }
    }

    #[test]
    fn a_layout_that_holds_itself_is_refused() {
        let mut old = dock::standard(&[]);
        let root = old.root().unwrap();
        let Some(Tile::Container(rows)) = old.tiles.get_mut(root) else { panic!() };
        rows.add_child(root);
        assert!(read(serde_json::to_value(&old).unwrap()).is_err());
    }
}
