//! The viewer's layout. It is written as archetypes, since the SDK's builder cannot place the eye.

use super::focus::{Focus, Layout, System};
use super::sink::Sink;
use super::space::Space;
use super::store::{FINDING_TIMELINE, FRAME_TIMELINE, Store, TIME_TIMELINE};
use super::{Result, entity, trails};
use crate::draw::measures::{Measure, VALUES};
use footwork_session::{Session, Timeline};
use footwork_sim::Settings;
use glam::DVec3;
use rerun::blueprint::components::{
    BackgroundKind, ContainerKind, Corner2D, LinkAxis, LoopMode, PanelState, PlayState,
    RootContainer,
};
use rerun::blueprint::datatypes::{TextLogColumn, TextLogColumnKind, TimelineColumn};
use rerun::datatypes::{TimeRange, TimeRangeBoundary, Uuid, VisibleTimeRange};
use rerun::external::re_sdk_types::blueprint::archetypes::{
    Background, ContainerBlueprint, EyeControls3D, LineGrid3D, PanelBlueprint, PlotLegend,
    TextLogColumns, TimeAxis, TimePanelBlueprint, ViewBlueprint, ViewContents, ViewportBlueprint,
    VisibleTimeRanges,
};
use rerun::external::re_sdk_types::external::uuid;
use rerun::{EntityPath, StoreKind};

/// The stride node's draws, which only its own tab shows.
const STRIDE_LAYERS: [&str; 6] =
    ["footprints", "next_steps", "swing_paths", "foot_locks", "ground_rays", "hip_offset"];
/// In frames a second, for a live session that has only its first frame.
const USUAL_RATE: f64 = 60.0;
/// Each heat map's layer, and the name of the 3D view that shows it.
const HEAT_MAPS: [(&str, &str); 2] = [("density", "Density"), ("waiting", "Waiting")];

pub(super) fn send(
    sink: &mut Sink,
    layout: &Layout,
    space: Space,
    session: &Session,
) -> Result<()> {
    let mut store = Store::open(sink, StoreKind::Blueprint)?;
    // Live, the newest values are at the right.
    let legend = if layout.is_live { Corner2D::LeftTop } else { Corner2D::RightTop };
    let mut systems = Vec::new();
    for focus in &layout.tabs {
        systems.push(container_path(system_tab(&mut store, focus, space, session, legend)?));
    }
    let root = tabs(&mut store, &systems, layout.active)?;

    let viewport = ViewportBlueprint::new()
        .with_root_container(RootContainer(Uuid::from(root)))
        .with_auto_layout(false)
        .with_auto_views(false);
    store.constant("viewport", &viewport)?;
    for panel in ["blueprint_panel", "selection_panel"] {
        store.constant(panel, &PanelBlueprint::new().with_state(PanelState::Collapsed))?;
    }
    store.constant("time_panel", &time_panel(layout, &session.timeline()))?;
    store.activate()
}

/// The 3D view over the lanes and the log, and beside them the findings over the plots.
fn system_tab(
    store: &mut Store,
    focus: &Focus,
    space: Space,
    session: &Session,
    legend: Corner2D,
) -> Result<uuid::Uuid> {
    let settings = session.settings();
    let mut scene = scene_view(store, "World", &hidden(focus, &settings, None), focus, space)?;
    show_trails(store, &scene, &session.timeline())?;
    if focus.system == System::Crowd && !settings.squads.is_empty() {
        let mut views = vec![scene];
        for (layer, name) in HEAT_MAPS {
            let hidden = hidden(focus, &settings, Some(layer));
            views.push(scene_view(store, name, &hidden, focus, space)?);
        }
        scene = container_path(tabs(store, &views, 0)?);
    }
    let log = log_view(store, focus.system)?;
    let findings = view(store, "TextDocument", "Findings", &entity::findings(), everything())?;
    let mut side = vec![(findings, 1.2)];
    let actors: Vec<_> = focus.plotted.iter().map(|&actor| settings.actor_name(actor)).collect();
    for &measure in focus.system.plots() {
        side.push((plot_view(store, measure, &actors, legend)?, 1.0));
    }
    if Layout::has_values(session) {
        // Only in plain movement do the other actors play no part.
        let whose = if focus.system == System::Movement { &actors[..] } else { &[] };
        side.push((plot_view(store, VALUES, whose, legend)?, 1.0));
    }
    let mut main = vec![(scene, 3.0), (log, 0.8)];
    // The model's walks and orders have no states.
    let is_stateless = matches!(focus.system, System::Crowd | System::Stride | System::Movement);
    if !is_stateless || session.trace().is_some() || focus.frames.is_some() {
        main.insert(1, (lanes_view(store, &actors)?, 1.3));
    }
    let main = split(store, ContainerKind::Vertical, &main)?;
    let side = split(store, ContainerKind::Vertical, &side)?;
    let columns = [(container_path(main), 2.2), (container_path(side), 1.0)];
    let tab = split(store, ContainerKind::Horizontal, &columns)?;
    let name = ContainerBlueprint::update_fields().with_display_name(focus.system.title());
    store.constant(container_path(tab), &name)?;
    Ok(tab)
}

/// What a 3D view leaves out: the other systems' clutter, and the heat maps but `heat_map`.
fn hidden(focus: &Focus, settings: &Settings, heat_map: Option<&str>) -> Vec<EntityPath> {
    let mut hidden = Vec::from_iter((focus.system != System::Online).then(entity::machines));
    hidden.extend(trails::entities().into_iter().filter(|_| heat_map.is_some()));
    if let Some(squad) = settings.squads.first() {
        let mut layers: Vec<_> = HEAT_MAPS.iter().map(|&(layer, _)| layer).collect();
        layers.retain(|&layer| Some(layer) != heat_map);
        layers.extend((focus.system != System::Crowd || heat_map.is_some()).then_some("navmesh"));
        hidden.extend(layers.iter().map(|layer| entity::layer(None, &squad.name, layer)));
    }
    for squad in settings.squads.iter().filter(|_| heat_map.is_some()) {
        let ways = ["paths", "waypoints", "slots"];
        hidden.extend(ways.map(|layer| entity::layer(None, &squad.name, layer)));
    }
    let rigged = settings.actors.iter().filter(|actor| actor.rig.is_some());
    for actor in rigged.filter(|_| focus.system != System::Stride) {
        hidden.extend(STRIDE_LAYERS.map(|layer| entity::layer(None, &actor.name, layer)));
    }
    hidden
}

/// With no `actors`, everyone's lines.
fn plot_view(
    store: &mut Store,
    measure: Measure<'static>,
    actors: &[&str],
    legend: Corner2D,
) -> Result<String> {
    let own = actors.iter().map(|actor| rule('+', &entity::series(measure.key, actor, &[])));
    let rules = if actors.is_empty() { everything() } else { own.collect() };
    let plot = view(store, "TimeSeries", &title(measure), &entity::plot(measure.key), rules)?;
    let axis = TimeAxis::new().with_link(LinkAxis::LinkToGlobal);
    store.constant(format!("{plot}/TimeAxis"), &axis)?;
    let legend = PlotLegend::new().with_corner(legend);
    store.constant(format!("{plot}/PlotLegend"), &legend)?;
    Ok(plot)
}

/// With no `actors`, everyone's lanes.
fn lanes_view(store: &mut Store, actors: &[&str]) -> Result<String> {
    let own = actors.iter().map(|actor| rule('+', &entity::lane(actor, &[])));
    let rules = if actors.is_empty() { everything() } else { own.collect() };
    let lanes = view(store, "StateTimeline", "States", &entity::lanes(), rules)?;
    let axis = TimeAxis::new().with_link(LinkAxis::LinkToGlobal);
    store.constant(format!("{lanes}/TimeAxis"), &axis)?;
    Ok(lanes)
}

fn time_panel(layout: &Layout, time: &Timeline) -> TimePanelBlueprint {
    let mut panel = TimePanelBlueprint::new()
        .with_state(PanelState::Collapsed)
        .with_timeline(FRAME_TIMELINE)
        .with_play_state(if layout.is_live { PlayState::Following } else { PlayState::Paused });
    if let Some(rate) = frame_rate(time) {
        panel = panel.with_fps(rate);
    }
    if layout.opens_on().frames.is_none() {
        return panel;
    }
    panel
        .with_timeline(FINDING_TIMELINE)
        .with_play_state(PlayState::Playing)
        .with_loop_mode(LoopMode::All)
}

fn frame_rate(time: &Timeline) -> Option<f64> {
    let steps = time.frame_count().saturating_sub(1) as f64;
    (time.seconds() > 0.0).then(|| (steps / time.seconds()).round().max(1.0))
}

/// Has the 3D view at `view` draw the trails' rows of the last seconds, and not only the latest.
fn show_trails(store: &mut Store, view: &str, time: &Timeline) -> Result<()> {
    let frames = trails::SECONDS * frame_rate(time).unwrap_or(USUAL_RATE);
    let nanoseconds = trails::SECONDS * 1e9;
    let lengths =
        [(FRAME_TIMELINE, frames), (FINDING_TIMELINE, frames), (TIME_TIMELINE, nanoseconds)];
    let ranges = VisibleTimeRanges::new(lengths.map(|(timeline, length)| {
        let start = TimeRangeBoundary::CursorRelative((-length as i64).into());
        let range = TimeRange { start, end: TimeRangeBoundary::AT_CURSOR };
        VisibleTimeRange { timeline: timeline.into(), range }
    }));
    for entity in trails::entities() {
        store.constant(format!("{view}/ViewContents/overrides{entity}/visualizers"), &ranges)?;
    }
    Ok(())
}

fn scene_view(
    store: &mut Store,
    name: &str,
    hidden: &[EntityPath],
    focus: &Focus,
    space: Space,
) -> Result<String> {
    let path = view(store, "3D", name, &entity::world(), all_but(hidden))?;
    let chest = focus.center + DVec3::Z * 90.0;
    let eye = EyeControls3D::new()
        .with_position(space.point(chest + focus.eye))
        .with_look_target(space.point(chest));
    store.constant(format!("{path}/EyeControls3D"), &eye)?;
    let sky = Background::new(BackgroundKind::SolidColor).with_color([24, 27, 33]);
    store.constant(format!("{path}/Background"), &sky)?;
    // Just above the ground of the action, so that the two do not flicker.
    let [.., height] = space.point(focus.center + DVec3::Z * 0.5);
    let grid = LineGrid3D::new()
        .with_plane(rerun::components::Plane3D::new([0.0, 0.0, 1.0], height))
        .with_color(rerun::Color::from_unmultiplied_rgba(255, 255, 255, 12));
    store.constant(format!("{path}/LineGrid3D"), &grid)?;
    Ok(path)
}

fn log_view(store: &mut Store, system: System) -> Result<String> {
    let hidden = (system != System::Online).then(entity::machine_logs);
    let path = view(store, "TextLog", "Log", &entity::log(), all_but(hidden.as_slice()))?;
    let timelines = [(FRAME_TIMELINE, true), (FINDING_TIMELINE, false), (TIME_TIMELINE, false)]
        .map(|(name, shown)| TimelineColumn { visible: shown.into(), timeline: name.into() });
    // The viewer cuts the path's column too short to read, so each line names its actor instead.
    let columns =
        [TextLogColumnKind::EntityPath, TextLogColumnKind::LogLevel, TextLogColumnKind::Body].map(
            |kind| TextLogColumn { visible: (kind != TextLogColumnKind::EntityPath).into(), kind },
        );
    let columns =
        TextLogColumns::new().with_timeline_columns(timelines).with_text_log_columns(columns);
    store.constant(format!("{path}/TextLogColumns"), &columns)?;
    Ok(path)
}

fn everything() -> Vec<String> {
    vec!["+ $origin/**".into()]
}

fn all_but(hidden: &[EntityPath]) -> Vec<String> {
    everything().into_iter().chain(hidden.iter().map(|entity| rule('-', entity))).collect()
}

/// Takes in or leaves out an entity and all below it.
fn rule(sign: char, entity: &EntityPath) -> String {
    format!("{sign} {entity}/**")
}

/// Returns its path in the blueprint.
fn view(
    store: &mut Store,
    class: &str,
    name: &str,
    origin: &EntityPath,
    rules: Vec<String>,
) -> Result<String> {
    let path = format!("view/{}", uuid::Uuid::new_v4());
    let view =
        ViewBlueprint::new(class).with_display_name(name).with_space_origin(origin.to_string());
    store.constant(path.as_str(), &view)?;
    store.constant(format!("{path}/ViewContents"), &ViewContents::new(rules))?;
    Ok(path)
}

/// A row or a column of views and containers, each with its share of the room.
fn split(store: &mut Store, kind: ContainerKind, parts: &[(String, f32)]) -> Result<uuid::Uuid> {
    let id = uuid::Uuid::new_v4();
    let shares = parts.iter().map(|&(_, share)| share);
    let container =
        ContainerBlueprint::new(kind).with_contents(parts.iter().map(|(path, _)| path.as_str()));
    let container = match kind {
        ContainerKind::Horizontal => container.with_col_shares(shares),
        _ => container.with_row_shares(shares),
    };
    store.constant(container_path(id), &container)?;
    Ok(id)
}

fn tabs(store: &mut Store, parts: &[String], active: usize) -> Result<uuid::Uuid> {
    let id = uuid::Uuid::new_v4();
    let container = ContainerBlueprint::new(ContainerKind::Tabs)
        .with_contents(parts.iter().map(String::as_str))
        .with_active_tab(parts[active].as_str());
    store.constant(container_path(id), &container)?;
    Ok(id)
}

fn container_path(id: uuid::Uuid) -> String {
    format!("container/{id}")
}

/// Such as "Gap (cm)".
fn title(Measure { name, unit, .. }: Measure) -> String {
    if unit.is_empty() { name.into() } else { format!("{name} ({})", unit.trim()) }
}
