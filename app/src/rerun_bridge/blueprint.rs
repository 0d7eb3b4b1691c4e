//! The viewer's layout. It is written as archetypes, since the SDK's builder cannot place the eye.

use super::plots::{COPIES, QUANTITIES, VALUES};
use super::sink::Sink;
use super::space::Space;
use super::store::{FRAME_TIMELINE, Store, TIME_TIMELINE};
use super::{Result, entity};
use footwork_analysis::{Finding, Measures};
use footwork_session::{ActivityKind, Session, Timeline};
use footwork_sim::math::facing;
use glam::DVec3;
use rerun::blueprint::components::{
    BackgroundKind, ContainerKind, Corner2D, LinkAxis, LoopMode, PanelState, PlayState,
    RootContainer,
};
use rerun::blueprint::datatypes::{TextLogColumn, TextLogColumnKind, TimelineColumn};
use rerun::datatypes::{AbsoluteTimeRange, Uuid};
use rerun::external::re_sdk_types::blueprint::archetypes::{
    Background, ContainerBlueprint, EyeControls3D, LineGrid3D, PanelBlueprint, PlotLegend,
    TextLogColumns, TimeAxis, TimePanelBlueprint, ViewBlueprint, ViewContents, ViewportBlueprint,
};
use rerun::external::re_sdk_types::external::uuid;
use rerun::{EntityPath, StoreKind};
use std::ops::RangeInclusive;

/// The action that the viewer opens on: the worst finding's attempt, or else the first actor.
pub(super) struct Focus {
    /// On the ground, between the actor and its enemy.
    pub center: DVec3,
    /// From the centre to the eye.
    eye: DVec3,
    frames: Option<RangeInclusive<usize>>,
    /// Whether a game gives numbers of its own to plot.
    has_values: bool,
    has_machines: bool,
    /// The quantities that say nothing about this session, and get no view.
    unplotted: Vec<&'static str>,
}

impl Focus {
    /// An enemy further away than this, in centimetres, is left out of the picture.
    const REACH: f64 = 1500.0;
    /// The way from units to the eye.
    const OVER_UNITS: DVec3 = DVec3::new(0.0, 0.6, 1.0);

    pub(super) fn of(session: &Session, worst: Option<&Finding>) -> Result<Self> {
        let (first, last) = session.timeline().frames().into_inner();
        let attempt = worst.map(|finding| &finding.attempt);
        let (actor, start) = attempt.map_or((0, first), |each| (each.actor, each.start_frame));
        let frame = session.frame(start)?;
        let me = frame
            .actors
            .get(actor)
            .into_iter()
            .chain(&frame.actors)
            .find(|s| !s.absent)
            .cloned()
            .unwrap_or_default();
        let enemy = Measures::of(&frame, &session.model_at(start).settings, actor, None)
            .and_then(|measures| frame.actors.get(measures.enemy?))
            .filter(|enemy| !enemy.absent);
        let span = enemy
            .map(|enemy| enemy.position - me.position)
            .filter(|span| span.length() < Self::REACH)
            .unwrap_or_default();
        // From the side and above, with the actor on the left.
        let forward = span.truncate().normalize_or(facing(me.yaw));
        let eye = (forward.perp() - forward * 0.2).extend(0.65) * (450.0 + 0.4 * span.length());
        let frames = attempt.map(|each| each.start_frame..=each.end_frame.unwrap_or(last));
        let has_values = session.trace().is_some_and(|trace| !trace.values.is_empty());
        let has = |kind| session.timeline().activities().iter().any(|each| each.kind == kind);
        let unplotted = match (has(ActivityKind::Attack), has(ActivityKind::Traversal)) {
            // The plots are of actors.
            _ if frame.actors.is_empty() => QUANTITIES.iter().map(|each| each.key).collect(),
            (_, false) => vec!["height"],
            (false, true) => vec!["gap", "facing_error"],
            (true, true) => Vec::new(),
        };
        let places = frame.crowd.units.iter().map(|unit| unit.position());
        let bounds = places.clone().reduce(DVec3::min).zip(places.reduce(DVec3::max));
        let (center, eye) = match (worst.and_then(|finding| finding.subject.as_ref()), bounds) {
            (Some(subject), _) => (subject.place, Self::OVER_UNITS * 1200.0),
            (None, Some((low, high))) if frame.actors.is_empty() => {
                (low.midpoint(high), Self::OVER_UNITS * (1500.0 + 0.5 * low.distance(high)))
            }
            _ => (me.position + span / 2.0, eye),
        };
        let has_machines = session.machines().len() > 1;
        Ok(Self { center, eye, frames, has_values, has_machines, unplotted })
    }
}

pub(super) fn send(sink: &mut Sink, focus: &Focus, space: Space, time: &Timeline) -> Result<()> {
    let mut store = Store::open(sink, StoreKind::Blueprint)?;
    let scene = scene_view(&mut store, focus, space)?;
    let log = log_view(&mut store)?;
    let findings = view(&mut store, "TextDocument", "Findings", &entity::findings())?;
    let mut side = vec![(findings, 1.0)];
    let plots = QUANTITIES.iter().map(|quantity| (quantity.title, quantity.key));
    let plots = plots.filter(|(_, key)| !focus.unplotted.contains(key));
    let plots =
        focus.has_machines.then_some(("Copies apart (cm)", COPIES)).into_iter().chain(plots);
    for (title, key) in plots.chain(focus.has_values.then_some(("Values", VALUES))) {
        let plot = view(&mut store, "TimeSeries", title, &entity::plot(key))?;
        let axis = TimeAxis::new().with_link(LinkAxis::LinkToGlobal);
        store.constant(format!("{plot}/TimeAxis"), &axis)?;
        let legend = PlotLegend::new().with_corner(Corner2D::RightTop);
        store.constant(format!("{plot}/PlotLegend"), &legend)?;
        side.push((plot, 1.0));
    }
    let main = split(&mut store, ContainerKind::Vertical, &[(scene, 3.0), (log, 1.0)])?;
    let side = split(&mut store, ContainerKind::Vertical, &side)?;
    let columns = [(container_path(main), 2.2), (container_path(side), 1.0)];
    let root = split(&mut store, ContainerKind::Horizontal, &columns)?;

    let viewport = ViewportBlueprint::new()
        .with_root_container(RootContainer(Uuid::from(root)))
        .with_auto_layout(false)
        .with_auto_views(false);
    store.constant("viewport", &viewport)?;
    for panel in ["blueprint_panel", "selection_panel"] {
        store.constant(panel, &PanelBlueprint::new().with_state(PanelState::Collapsed))?;
    }
    store.constant("time_panel", &time_panel(focus, time))?;
    store.activate()
}

fn time_panel(focus: &Focus, time: &Timeline) -> TimePanelBlueprint {
    let mut panel = TimePanelBlueprint::new()
        .with_state(PanelState::Collapsed)
        .with_timeline(FRAME_TIMELINE)
        .with_play_state(PlayState::Paused);
    if time.seconds() > 0.0 {
        panel = panel.with_fps(((time.frame_count() - 1) as f64 / time.seconds()).round().max(1.0));
    }
    // A blueprint cannot place the cursor, so the attempt is marked as the loop.
    let Some(frames) = &focus.frames else { return panel };
    let [min, max] = [frames.start(), frames.end()].map(|&frame| (frame as i64).into());
    panel.with_time_selection(AbsoluteTimeRange { min, max }).with_loop_mode(LoopMode::Selection)
}

fn scene_view(store: &mut Store, focus: &Focus, space: Space) -> Result<String> {
    let path = view(store, "3D", "World", &entity::world())?;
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

fn log_view(store: &mut Store) -> Result<String> {
    let path = view(store, "TextLog", "Log", &entity::log())?;
    let timelines = [(FRAME_TIMELINE, true), (TIME_TIMELINE, false)]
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

/// A view of everything under `origin`. Returns its path in the blueprint.
fn view(store: &mut Store, class: &str, name: &str, origin: &EntityPath) -> Result<String> {
    let path = format!("view/{}", uuid::Uuid::new_v4());
    let view =
        ViewBlueprint::new(class).with_display_name(name).with_space_origin(origin.to_string());
    store.constant(path.as_str(), &view)?;
    store.constant(format!("{path}/ViewContents"), &ViewContents::new(["$origin/**"]))?;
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

fn container_path(id: uuid::Uuid) -> String {
    format!("container/{id}")
}
