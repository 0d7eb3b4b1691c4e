//! Every sample, saved for Rerun and read back.

use super::*;
use footwork_analysis::{AttemptKind, Footing, attempts};
use rerun::external::re_sdk_types::blueprint::archetypes::ContainerBlueprint;
use rerun::external::re_sdk_types::blueprint::components::ActiveTab;

fn saved(name: &str) -> (Arc<Session>, Vec<u8>) {
    let path = format!("{}/../recordings/{name}.mcap", env!("CARGO_MANIFEST_DIR"));
    let scratch = Scratch::new();
    Ran::of(scratch.command(&["rerun", &path, "--save", "a.rrd"])).exits(0);
    (Session::open(path.as_ref()).unwrap(), scratch.read("a.rrd"))
}

/// The names of the tabs, and of the active one.
fn tabs(bytes: &[u8]) -> (Vec<String>, String) {
    let blueprint = Rrd::of_kind(bytes, StoreKind::Blueprint);
    let name = |path: EntityPath| {
        let column = ContainerBlueprint::descriptor_display_name();
        let mut names = blueprint.rows_on::<components::Name>("blueprint", path, column);
        names.pop().map(|(_, name)| name[0].to_string())
    };
    let mut paths: Vec<_> = blueprint.0.iter().map(|chunk| chunk.entity_path().clone()).collect();
    paths.dedup();
    let column = ContainerBlueprint::descriptor_active_tab;
    let active = paths
        .iter()
        .flat_map(|path| blueprint.rows_on::<ActiveTab>("blueprint", path.clone(), column()));
    let active = active.filter_map(|(_, tab)| name(tab[0].0.as_str().into())).next();
    (paths.into_iter().filter_map(name).collect(), active.unwrap())
}

#[test]
fn every_sample_has_its_positions_colours_log_and_findings() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../recordings")).unwrap();
    let files = folder.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let names: Vec<_> = files.filter_map(|it| Some(it.strip_suffix(".mcap")?.to_owned())).collect();
    assert!(names.len() >= 7);
    for name in names {
        let (session, bytes) = saved(&name);
        let (rrd, settings) = (Rrd::read(&bytes), session.settings());
        let frames: Vec<_> = session.frames(0..=usize::MAX).map(Result::unwrap).collect();
        for frame in frames.iter().step_by(97) {
            assert_bodies(&rrd, frame, &settings);
        }

        let lines = frames.iter().flat_map(|frame| log_lines(frame, &settings, Level::Verbose));
        let mut expected = std::collections::BTreeMap::<_, Vec<_>>::new();
        for line in lines {
            let actor = line.actor.map(|actor| settings.actor_name(actor));
            let (entity, text) = match actor {
                Some(actor) => (format!("log/actors/{actor}"), format!("{actor}: {}", line.text)),
                None => ("log/session".into(), line.text),
            };
            expected.entry(entity).or_default().push((line.frame as i64, vec![Text::from(text)]));
        }
        assert!(!expected.is_empty(), "{name}");
        for (entity, lines) in expected {
            assert_eq!(rrd.rows(entity, TextLog::descriptor_text()), lines, "{name}");
        }

        let logged = rrd.rows::<Text>("log/findings", TextLog::descriptor_text());
        let findings = check(&session, &Changes::new()).unwrap();
        assert_eq!(logged.len(), findings.len(), "{name}");
        for finding in &findings {
            let mut own = logged.iter().filter(|(frame, _)| *frame == finding.frame as i64);
            assert!(own.any(|(_, text)| text[0].contains(&finding.message)), "{name}");
        }

        let title = |kind| match kind {
            AttemptKind::Attack => "Attack",
            AttemptKind::Traversal => "Traversal",
            AttemptKind::Order => "Crowd",
            AttemptKind::Stride => "Stride",
            AttemptKind::Movement => "Movement",
        };
        let (tabs, active) = tabs(&bytes);
        let mut systems: BTreeSet<_> = attempts(&session).iter().map(|it| title(it.kind)).collect();
        systems.extend((session.machines().len() > 1).then_some("Online"));
        assert_eq!(tabs.iter().map(String::as_str).collect::<BTreeSet<_>>(), systems, "{name}");
        match findings.first() {
            // Its faults are those of the link.
            _ if name == "laggy-duel" => assert_eq!(active, "Online"),
            worst => assert!(worst.is_none_or(|it| title(it.attempt.kind) == active), "{name}"),
        }
    }
}

fn assert_bodies(rrd: &Rrd, frame: &footwork_session::Frame, settings: &footwork_sim::Settings) {
    let number = frame.number as i64;
    let mut colors = std::collections::BTreeMap::new();
    for (sample, actor) in frame.actors.iter().zip(&settings.actors) {
        let body = format!("world/actors/{}/body", actor.name);
        let [x, y, z] = rrd.capsule(&body, number).expect(&body);
        assert_near(x, sample.position.x / 100.0, 1e-4);
        assert_near(y, -sample.position.y / 100.0, 1e-4);
        assert_near(z, (sample.position.z + actor.settings.radius) / 100.0, 1e-4);
        // The living of a team share a colour.
        let color = rrd.at::<Color>(&body, Capsules3D::descriptor_colors(), number)[0].to_array();
        let known = colors.entry((actor.settings.team, sample.alive)).or_insert(color);
        assert_eq!(known[..3], color[..3], "{body}");
    }
    for (index, squad) in settings.squads.iter().enumerate() {
        let column = Capsules3D::descriptor_translations();
        let entity = format!("world/actors/{}/units", squad.name);
        let sent = rrd.at::<components::Translation3D>(&entity, column, number);
        let own = frame.crowd.units.iter().zip(frame.crowd.roster.iter());
        let own: Vec<_> = own.filter(|(_, member)| member.squad == index).collect();
        assert_eq!(sent.len(), own.len(), "{entity}");
        for (at, (unit, _)) in sent.iter().zip(own) {
            assert_near(at.0.0[0], unit.position().x / 100.0, 1e-4);
            assert_near(at.0.0[1], -unit.position().y / 100.0, 1e-4);
        }
    }
}

#[test]
fn a_walk_has_the_plots_of_its_feet() {
    let (session, bytes) = saved("stairs");
    let (rrd, model, walk) = (Rrd::read(&bytes), session.model_at(0), attempts(&session).remove(0));
    let frames: Vec<_> = session.frames(0..=usize::MAX).map(Result::unwrap).collect();
    let (actor, frame) = (model.settings.actor_name(walk.actor), walk.start_frame + 50);
    let footing = Footing::over(&frames, &model, walk.actor).remove(frame).unwrap();
    let plotted =
        |key, line: &str| rrd.plotted(&format!("plots/{key}/{actor}/{line}"), frame as i64);
    assert_near(plotted("pelvis_height", "recorded"), footing.pelvis_height.unwrap(), 1e-6);
    assert_eq!(footing.feet.len(), 2);
    for foot in footing.feet {
        let line = format!("{}/recorded", foot.name);
        assert_near(plotted("slide", &line), foot.slide, 1e-6);
        assert_near(plotted("foot_height", &line), foot.height, 1e-6);
        assert_near(plotted("leg_extension", &line), foot.extension.unwrap() * 100.0, 1e-6);
    }
}

#[test]
fn a_jam_shows_in_the_plots_of_its_order_and_in_the_heat_maps() {
    let (session, bytes) = saved("door-jam");
    let (rrd, settings) = (Rrd::read(&bytes), session.settings());
    let squad = &settings.squads[0].name;
    for key in ["held_up", "mean_speed"] {
        let entity = format!("plots/{key}/{squad}/recorded");
        let rows = rrd.rows::<components::Scalar>(entity, Scalars::descriptor_scalars());
        assert!(rows.iter().any(|(_, value)| value[0].0.0 > 0.0), "{key}");
    }
    for map in ["density", "waiting"] {
        let entity = format!("world/actors/{squad}/{map}");
        let rows = rrd.rows::<LineStrip3D>(entity, LineStrips3D::descriptor_strips());
        assert!(rows.iter().any(|(_, strips)| !strips.is_empty()), "{map}");
    }
}
