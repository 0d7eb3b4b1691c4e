//! A traversal's checks in order, and then its montage, for the Why panel.

use super::decisions::{Decisions, Played};
use super::wording;
use super::wording::against;
use crate::base::{Run, Tone, Why, WhyLine, WhyPart};
use crate::words::{cm, rounded, sentence, side, whole};
use footwork_session::key;
use footwork_sim::Section;
use footwork_sim::math::facing;
use footwork_sim::traversal::{ActionType, Check, Column, Measured, ProbeKind, Reason, Refusal};

pub(super) fn explain(decisions: &Decisions, frame: usize) -> Why {
    let mut parts = Vec::new();
    if let Some((frame, angle)) = decisions.turn {
        let line = setting(
            Tone::Plain,
            format!("Turned first to the wall, {}", side(angle)),
            "cover_angle",
        );
        parts.push(WhyPart { heading: "In cover".into(), frame, lines: vec![line] });
    }
    if let Some((frame, check)) = decisions.best {
        let heading = match (check.refusal(), check.action) {
            (Some(refusal), _) => format!("Jump: {}", refusal.reason().label()),
            (None, action) => {
                format!("{}: every check passed", action.map_or("?", ActionType::label))
            }
        };
        parts.push(WhyPart { heading, frame, lines: checks(decisions, check) });
        parts.extend(chooser(decisions, frame, check));
    }
    parts.extend(decisions.played.as_ref().map(|played| montage(decisions, played)));
    parts.extend(retries(decisions, frame));
    Why { title: title(decisions.run), parts }
}

pub(super) fn title(run: &Run) -> String {
    let attempt = &run.attempt;
    format!("{}, {}, from frame {}", run.name(attempt.actor), attempt.label, attempt.start_frame)
}

fn setting(tone: Tone, text: String, name: &str) -> WhyLine {
    WhyLine::new(tone, text).with_key(key::of(&Section::Traversal, name))
}

fn tone(passes: bool) -> Tone {
    if passes { Tone::Good } else { Tone::Bad }
}

/// Up to the one that failed.
fn checks(decisions: &Decisions, check: &Check) -> Vec<WhyLine> {
    let mut lines = vec![trace(decisions, check)];
    let failed = |reason| check.refusal().is_some_and(|refusal| refusal.reason() == reason);
    if failed(Reason::NoLedge) {
        lines.push(WhyLine::new(
            Tone::Bad,
            format!("Ledge: {}", wording::refusal(check, Refusal::NoLedge)),
        ));
    }
    let Some(obstacle) = check.obstacle else { return lines };
    let settings = &decisions.settings().traversal.settings;
    let reach = settings.reach_of(check.action, check.inputs.grounded);
    let (least, most) = (settings.min_ledge_width, settings.reach(reach));
    let width =
        format!("Width: {} wide, needs {}", against(obstacle.width, least), rounded(least, 2));
    let height = format!(
        "Height: {} high, and {} reaches {}",
        against(obstacle.height, most),
        reach.label(),
        rounded(most, 2)
    );
    lines.extend([
        WhyLine::new(Tone::Good, format!("Ledge: found {} away", cm(obstacle.distance))),
        setting(tone(!failed(Reason::TooNarrow)), width, "min_ledge_width"),
        setting(tone(!failed(Reason::TooHigh)), height, reach.key()),
        match check.refusal() {
            Some(Refusal::NoRoom { probe }) => {
                WhyLine::new(Tone::Bad, format!("Room: {}", wording::no_room(check, probe)))
                    .with_key(
                        (probe == ProbeKind::Across)
                            .then(|| key::of(&Section::Traversal, "landing_depth")),
                    )
            }
            Some(refusal @ Refusal::TooShallow { .. }) => setting(
                Tone::Bad,
                format!("Room: {}", wording::refusal(check, refusal)),
                "mantle_depth",
            ),
            _ => WhyLine::new(Tone::Good, "Room: the body fits at the ledge and where it lands"),
        },
        action(decisions, check, &obstacle),
    ]);
    if let Some(failed) = lines.iter().position(|line| line.tone == Tone::Bad) {
        lines.truncate(failed + 1);
    }
    lines
}

fn trace(decisions: &Decisions, check: &Check) -> WhyLine {
    let (inputs, settings) = (check.inputs, &decisions.settings().traversal.settings);
    let speed = inputs.velocity.dot(facing(inputs.yaw));
    let (how, name) = match inputs.grounded {
        true => (
            format!("{} at {} cm/s", cm(settings.trace_length(speed)), whole(speed)),
            if speed < settings.max_trace_speed / 2.0 {
                "min_trace_length"
            } else {
                "max_trace_length"
            },
        ),
        false => (format!("{} in the air", cm(settings.air_trace_length)), "air_trace_length"),
    };
    let hit = check
        .probes
        .first()
        .and_then(|probe| Some((probe.stop?.feet - probe.from).truncate().length()));
    match (check.refusal(), hit) {
        (_, Some(after)) => {
            setting(Tone::Good, format!("Trace: hit after {} of {how}", whole(after)), name)
        }
        (Some(refusal @ Refusal::NotTraversable { .. }), _) => {
            WhyLine::new(Tone::Bad, format!("Trace: {}", wording::refusal(check, refusal)))
        }
        _ => setting(Tone::Bad, format!("Trace: nothing within {how}"), name),
    }
}

fn action(decisions: &Decisions, check: &Check, obstacle: &Measured) -> WhyLine {
    let settings = &decisions.settings().traversal.settings;
    let [depth, step, drop] = [settings.mantle_depth, settings.mantle_drop, settings.hurdle_drop]
        .map(|limit| rounded(limit, 2));
    let (rule, name) = match check.action {
        Some(ActionType::Mantle) if obstacle.depth >= settings.mantle_depth - 0.01 => {
            (format!("a mantle, at {depth} deep or more"), "mantle_depth")
        }
        Some(ActionType::Mantle) => {
            (format!("a mantle, with a floor within {step}"), "mantle_drop")
        }
        Some(ActionType::Hurdle) => {
            (format!("a hurdle, under {depth} deep with a drop of {drop} or more"), "mantle_depth")
        }
        Some(ActionType::Vault) => (format!("a vault, under {depth} deep"), "floor_search"),
        None if obstacle.back.is_none() => {
            (format!("a mantle needs {depth} deep, and the others a back ledge"), "mantle_depth")
        }
        None => (
            format!(
                "a hurdle needs a drop of {drop}, and a mantle one within {step} or {depth} deep"
            ),
            "hurdle_drop",
        ),
    };
    setting(
        tone(check.action.is_some()),
        format!("Action: {}: {rule}", wording::shape(obstacle)),
        name,
    )
}

fn chooser(decisions: &Decisions, frame: usize, check: &Check) -> Option<WhyPart> {
    let reached = check.refusal().is_none_or(|refusal| refusal == Refusal::NoMontage);
    let obstacle = check.obstacle.filter(|_| reached && check.action.is_some())?;
    let rows =
        decisions.settings().traversal.chooser(check.chooser).iter().zip(&check.rows).enumerate();
    let lines = rows.map(|(index, (row, column))| {
        let (tone, text, name) = match *column {
            None => (Tone::Chosen, "matches".into(), "montage".into()),
            Some(column) => (
                if column != Column::Action && check.refusal().is_some() {
                    Tone::Bad
                } else {
                    Tone::Passed
                },
                wording::objection(row, column, &check.inputs, &obstacle),
                wording::column_key(row, column, &check.inputs, &obstacle),
            ),
        };
        WhyLine::new(tone, format!("{index} {}: {text}", row.montage))
            .with_key(key::of(&Section::ChooserRow(check.chooser, index), &name))
    });
    let mut lines: Vec<_> = lines.collect();
    if lines.is_empty() {
        lines.push(WhyLine::new(Tone::Bad, "The table has no rows"));
    }
    Some(WhyPart { heading: format!("The {} chooser", check.chooser.label()), frame, lines })
}

fn montage(decisions: &Decisions, played: &Played) -> WhyPart {
    let (mut lines, tolerance) = (Vec::new(), decisions.settings().findings.landing_tolerance);
    if !played.moves_body {
        let text = "Is Mover Character does not match the pawn, so the body does not move";
        lines.push(WhyLine::new(Tone::Bad, text).with_key(decisions.mover_key()));
    }
    let arrivals = decisions.arrivals(played);
    for target in played.targets {
        let warp = Decisions::warp_for(played, target.name);
        let error =
            arrivals.iter().find(|arrival| arrival.target == *target).map(|arrival| arrival.error);
        let how = match warp {
            None if error.is_none() => continue,
            None => "no window has this name".into(),
            Some(warp) if &**warp.name != target.name.key() => {
                format!("window {} is named `{}`, and warps nothing", warp.window, warp.name)
            }
            Some(warp) if warp.target.is_none() => {
                "the pawn has no Motion Warping component".into()
            }
            Some(warp) => format!(
                "{} of root motion warped to {}",
                whole(warp.authored.length()),
                cm(warp.way.unwrap_or_default().length())
            ),
        };
        let result = error.map_or(String::new(), |error| format!("; off by {}", cm(error)));
        let window = warp.map(|warp| {
            key::of(&Section::Window(played.pick.montage.clone(), warp.window), "warp_target_name")
        });
        let tone = error.map_or(Tone::Plain, |error| tone(error <= tolerance));
        lines.push(
            WhyLine::new(tone, format!("{}: {how}{result}", target.name.key())).with_key(window),
        );
    }
    lines.extend(played.blocked.map(|(frame, by)| {
        WhyLine::new(
            Tone::Plain,
            format!("Ran into {} in frame {frame}", wording::blocker(by, decisions.settings())),
        )
    }));
    lines.extend(played.view_turn.map(|turn| {
        setting(Tone::Plain, format!("The view turns to the ledge, {}", side(turn)), "view_angle")
    }));
    WhyPart { heading: format!("Plays {}", wording::pick(played.pick)), frame: played.frame, lines }
}

/// The tries of a held jump, in runs that ended for one reason.
fn retries(decisions: &Decisions, frame: usize) -> Option<WhyPart> {
    let &[(first, _), _, ..] = &decisions.tries[..] else { return None };
    let runs = decisions.tries.chunk_by(|a, b| a.1.passed() == b.1.passed()).map(|run| {
        let (from, to) = (run[0].0, run[run.len() - 1].0);
        let frames =
            if from == to { format!("frame {from}") } else { format!("frames {from} to {to}") };
        let now = run.iter().find(|(number, _)| *number == frame);
        let text = sentence(&format!("{frames}: {}", wording::verdict(now.unwrap_or(&run[0]).1)));
        WhyLine::new(if now.is_some() { Tone::Plain } else { Tone::Passed }, text)
    });
    Some(WhyPart {
        heading: format!("Held for {} tries", decisions.tries.len()),
        frame: first,
        lines: runs.collect(),
    })
}
