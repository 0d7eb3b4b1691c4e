//! A small game on three machines, written without the model: a lunge of 0.5 s along X at 2 s,
//! after a swing on the spot at 0.2 s that shows the link's usual delay.

use crate::scenes::{findings, names};
use footwork_analysis::Finding;
use footwork_session::trace::import_machines;
use serde_json::{Value as Json, json};

#[derive(Clone)]
struct Machine {
    name: &'static str,
    /// In frames at 60 Hz, after the owner.
    delay: usize,
    starts: Vec<usize>,
    travel: f64,
    stop_distance: Option<f64>,
    /// The frame from which it has the hero at the given X.
    placed: Option<(usize, f64)>,
}

struct Game {
    machines: [Machine; 3],
    /// The `event` of the lunge, with its fields.
    start: Json,
    rival_speed: f64,
    frames: usize,
    settings: Json,
}

impl Game {
    fn new() -> Self {
        let machine = |(name, delay)| Machine {
            name,
            delay,
            starts: vec![120 + delay],
            travel: 200.0,
            stop_distance: None,
            placed: None,
        };
        Self {
            machines: [("owner", 0), ("server", 3), ("observer", 6)].map(machine),
            start: json!({ "event": "attack", "move": "slash", "target": "rival" }),
            rival_speed: 0.0,
            frames: 330,
            settings: json!({}),
        }
    }

    fn hurdling() -> Self {
        Self { start: json!({ "event": "traversal", "action": "hurdle" }), ..Self::new() }
    }

    fn lines(&self, machine: &Machine) -> String {
        let mut lines = vec![
            json!({ "type": "header", "engine": "footwork", "machine": machine.name }),
            json!({ "type": "settings", "values": self.settings }),
        ];
        let (last, attacks) = (machine.starts.last(), self.start["event"] == "attack");
        for frame in 0..self.frames {
            let time = frame as f64 / 60.0;
            let mut event = |mut fields: Json| {
                (fields["type"], fields["time"], fields["actor"]) =
                    ("event".into(), time.into(), "hero".into());
                lines.push(fields);
            };
            if frame == 12 + machine.delay {
                event(json!({ "event": "attack", "move": "swing" }));
            }
            if frame == 24 + machine.delay || attacks && last.is_some_and(|last| frame == last + 40)
            {
                event(json!({ "event": "attack_end" }));
            }
            if machine.starts.contains(&frame) {
                event(self.start.clone());
            }
            let played = machine.starts.first().map_or(0, |&start| frame.saturating_sub(start));
            let placed = machine.placed.filter(|&(from, _)| frame >= from).map(|(_, x)| x);
            let x = placed.unwrap_or(machine.travel * played.min(30) as f64 / 30.0);
            let mut hero = json!({ "name": "hero", "position": [x, 0, 0], "yaw": 0 });
            if !attacks {
                let flies =
                    machine.starts.iter().any(|&start| (start..start + 40).contains(&frame));
                hero["mode"] = if flies { "flying" } else { "walking" }.into();
            }
            if let Some(distance) = machine.stop_distance {
                hero["stop_distance"] = distance.into();
            }
            let rival =
                json!({ "name": "rival", "position": [400.0 + self.rival_speed * time, 0, 0] });
            let actors = [hero, rival];
            lines.push(
                json!({ "type": "frame", "time": time, "server_time": time, "actors": actors }),
            );
        }
        lines.iter().map(|line| format!("{line}\n")).collect()
    }

    fn findings(&self) -> Vec<Finding> {
        let folder = tempfile::tempdir().unwrap();
        let paths = self.machines.each_ref().map(|machine| {
            let path = folder.path().join(format!("{}.jsonl", machine.name));
            std::fs::write(&path, self.lines(machine)).unwrap();
            path
        });
        let found = findings(&import_machines(&paths, &[], None).unwrap().session);
        assert!(found.iter().all(|each| each.fix.is_empty()));
        found
    }
}

#[test]
fn machines_that_agree_have_no_findings() {
    assert_eq!(Game::new().findings(), []);
    assert_eq!(Game::hurdling().findings(), []);
}

#[test]
fn an_owner_that_plays_the_servers_start_again_starts_twice() {
    for mut game in [Game::new(), Game::hurdling()] {
        game.machines[0].starts.push(126);
        assert_eq!(names(&game.findings()), [("started_twice", "echoed_start")]);
    }
}

#[test]
fn a_start_that_a_machine_lacks_never_came_unless_the_trace_ends_first() {
    for mut game in [Game::new(), Game::hurdling()] {
        game.machines[2].starts.clear();
        let found = game.findings();
        assert_eq!(names(&found), [("never_started", "unknown")]);
        assert!(found[0].message.contains("not on the observer"), "{}", found[0].message);
        game.frames = 150;
        assert_eq!(game.findings(), []);
    }
}

#[test]
fn a_jump_to_the_servers_position_is_a_correction() {
    let mut game = Game::new();
    (game.machines[0].travel, game.machines[0].placed) = (170.0, Some((170, 200.0)));
    let both = |cause| [("stops_differ", cause), ("visible_correction", cause)];
    let found = game.findings();
    assert_eq!(names(&found), both("unknown"));
    assert!(found.iter().any(|each| each.frame == 170 && each.message.contains("by 30 cm")));

    game.rival_speed = 300.0;
    assert_eq!(names(&game.findings()), both("moving_target"));

    (game.rival_speed, game.machines[1].starts) = (0.0, vec![132]);
    game.machines[2].starts = vec![135];
    assert_eq!(names(&game.findings()), both("lost_packet"));
}

#[test]
fn stop_distances_that_differ_are_blamed() {
    let mut game = Game::new();
    for (machine, distance) in game.machines.iter_mut().zip([132.0, 132.0, 182.0]) {
        (machine.stop_distance, machine.travel) = (Some(distance), 332.0 - distance);
    }
    game.frames = 200;
    assert_eq!(names(&game.findings()), [("stops_differ", "setting_differs")]);

    game.settings = json!({
        "montage": { "slash": { "length": 0.7 } },
        "move": { "slash": { "montage": "slash", "stop_distance": 132 } },
    });
    assert_eq!(names(&game.findings()), [("stops_differ", "own_stop_distance")]);
}
