//! What the 3D view draws of the state.

use crate::draw;
use crate::draw::crowd::CrowdDraw;
use crate::draw::machines::Machines;
use crate::draw::shape::Shape;
use crate::draw::trail::Tint;
use crate::state::{Runs, Workbench};
use footwork_session::Frame;
use footwork_sim::Model;
use std::sync::Arc;

/// The `frame` at the cursor with its `history`, and whatever is laid over it.
pub(crate) fn at_cursor(
    bench: &Workbench,
    (frame, model): (&Frame, &Model),
    history: &[Arc<Frame>],
    machines: Option<&Machines>,
) -> Vec<Shape> {
    let cursor = bench.playback.cursor;
    let mut shapes =
        draw::shapes(history, &model.settings, bench.edits.settings(), bench.view.draws);
    if let Some(machines) = machines {
        machines.tint(&mut shapes);
        let whole = bench
            .sessions
            .whole_frames(bench.playback.history(&bench.view, bench.edits.settings()));
        let of = |machine| machines.shapes(&whole, machine, &model.settings, bench.view.draws);
        shapes.extend((0..machines.names.len()).flat_map(of));
    }
    shapes.extend(
        bench
            .drawn_ghost()
            .into_iter()
            .flat_map(|ghost| draw::ghost(ghost, cursor, bench.view.draws)),
    );
    let model_run = bench.what_if.runs.as_ref().and_then(Runs::model_run);
    let model_run = model_run.filter(|run| run.frame(cursor).is_some());
    shapes.extend(
        model_run.into_iter().flat_map(|run| draw::model_run(run, cursor, bench.view.draws)),
    );
    shapes.extend(compared(bench));
    for bad in bench.session().bookmarks().into_iter().filter_map(|mark| mark.bad) {
        let actor = model.settings.actor_id(&bad.actor).filter(|&it| it == bench.selection.actor);
        shapes.extend(actor.into_iter().flat_map(|actor| draw::goal(actor, &bad)));
    }
    let draws = bench.view.draws.crowd;
    if draws.has(CrowdDraw::Navmesh) {
        shapes.extend(draw::crowd::ground::navmesh(model));
    }
    if let Some(unit) = bench.selection.unit {
        shapes.extend(draw::crowd::inspection::shapes(
            &frame.crowd,
            unit,
            &model.settings,
            bench.unit.answer(),
            draws,
        ));
    }
    let selected = (bench.selection.actor, bench.selection.unit);
    if bench.view.trails {
        shapes.extend(draw::trail::trails(history, selected.0, selected.1, tint(bench)));
    }
    if !bench.overlay.others.is_empty() {
        let others = bench.overlay.others.iter().map(|poses| {
            let now = poses.iter().rfind(|pose| pose.time <= frame.time + 1e-6);
            (poses.iter().map(|pose| pose.position).collect(), now.map(|pose| pose.position))
        });
        shapes.extend(draw::trail::overlaid(selected.0, others));
    }
    for offset in draw::motion::SKINS.into_iter().filter(|_| bench.view.onion_skins) {
        if let Some(Ok(other)) = cursor.checked_add_signed(offset).map(|n| bench.session().frame(n))
        {
            let skin = (&*other, offset);
            shapes.extend(draw::motion::onion_skin(
                skin,
                &model.settings,
                selected,
                bench.view.draws,
            ));
        }
    }
    shapes
}

pub(super) fn tint(bench: &Workbench) -> Tint {
    let top = bench.survey.overview.usual.speed.range().map(|[_, top]| top.max(1.0));
    if bench.view.trails_by_state {
        Tint::State
    } else {
        Tint::Speed(top.unwrap_or(Tint::USUAL_TOP))
    }
}

/// The other session of a comparison.
pub(crate) fn compared(bench: &Workbench) -> Vec<Shape> {
    let Some(comparing) = &bench.comparison.current else { return Vec::new() };
    let Some(now) = comparing.frame_at(bench.playback.cursor) else { return Vec::new() };
    let frames = comparing.other.frames(now.saturating_sub(draw::HISTORY)..=now);
    let frames: Vec<_> = frames.filter_map(Result::ok).collect();
    let (own, other) = (bench.session().settings(), comparing.other.model_at(now).settings);
    let other = (comparing.name.as_str(), &frames[..], &*other);
    draw::compared::shapes(
        other,
        |name| own.actor_id(name),
        bench.selection.actor,
        bench.view.draws,
    )
}
