//! `footwork rerun`: what reaches a file or a viewer, and what is said when nothing can.

#[path = "support/game.rs"]
mod game;
#[path = "rerun/live.rs"]
mod live;
#[path = "rerun/samples.rs"]
mod samples;
mod support;
#[path = "rerun/traces.rs"]
mod traces;
#[path = "rerun/viewer.rs"]
mod viewer;

use footwork_analysis::{Level, check, log_lines};
use footwork_session::{Changes, Session};
use rerun::external::re_log_encoding::DecoderApp;
use rerun::log::{Chunk, LogMsg};
use rerun::{
    Capsules3D, Color, Component, ComponentDescriptor, EntityPath, EntityPathPart, LineStrip3D,
    LineStrips3D, Mesh3D, Position3D, Scalars, SeriesLines, StoreKind, Text, TextDocument, TextLog,
    components,
};
use std::collections::BTreeSet;
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::time::Duration;
use support::{DUEL, Ran, Scratch, assert_near, short_glide};

const WORST: &str = "worst_finding";
const MENDED: &str = "--set style.default.max_approach_speed=1200";

/// The chunks of an `.rrd` file's recording.
struct Rrd(Vec<Chunk>);

impl Rrd {
    fn read(bytes: &[u8]) -> Self {
        Self::of_kind(bytes, StoreKind::Recording)
    }

    fn of_kind(bytes: &[u8], kind: StoreKind) -> Self {
        let chunks = DecoderApp::decode_lazy(bytes).filter_map(|message| match message.unwrap() {
            LogMsg::ArrowMsg(store, message) if store.kind() == kind => {
                Some(Chunk::from_arrow_msg(&message).unwrap())
            }
            _ => None,
        });
        Self(chunks.collect())
    }

    /// Each row's frame, which is -1 for static data, and its instances.
    fn rows<C: Component>(
        &self,
        entity: impl Into<EntityPath>,
        column: ComponentDescriptor,
    ) -> Vec<(i64, Vec<C>)> {
        self.rows_on("frame", entity, column)
    }

    fn rows_on<C: Component>(
        &self,
        timeline: &str,
        entity: impl Into<EntityPath>,
        column: ComponentDescriptor,
    ) -> Vec<(i64, Vec<C>)> {
        let (entity, mut rows) = (entity.into(), Vec::new());
        for chunk in self.0.iter().filter(|chunk| *chunk.entity_path() == entity) {
            let frames = chunk.timelines().values().find(|column| column.name() == timeline);
            if frames.is_none() && !chunk.is_static() {
                continue;
            }
            for row in 0..chunk.num_rows() {
                if let Some(instances) = chunk.component_batch(column.component, row) {
                    let frame = frames.map_or(-1, |frames| frames.times_raw()[row]);
                    rows.push((frame, instances.unwrap()));
                }
            }
        }
        rows
    }

    /// What the viewer shows in `frame`.
    fn at<C: Component>(&self, entity: &str, column: ComponentDescriptor, frame: i64) -> Vec<C> {
        let latest = self.rows(entity, column).into_iter().rfind(|(from, _)| *from <= frame);
        latest.map(|(_, instances)| instances).unwrap_or_default()
    }

    /// The centre of a capsule's lower cap.
    fn capsule(&self, entity: &str, frame: i64) -> Option<[f32; 3]> {
        let column = Capsules3D::descriptor_translations();
        self.at::<components::Translation3D>(entity, column, frame).first().map(|at| at.0.0)
    }

    fn plotted(&self, entity: &str, frame: i64) -> f64 {
        self.at::<components::Scalar>(entity, Scalars::descriptor_scalars(), frame)[0].0.0
    }
}

fn recorded(scenario: &str) -> Scratch {
    let scratch = Scratch::with("duel.toml", scenario);
    scratch.run("run duel.toml -o duel.mcap").exits(0);
    scratch
}

fn sent(scenario: &str, options: &str) -> (Arc<Session>, Rrd, Scratch) {
    let scratch = recorded(scenario);
    scratch.run(&format!("rerun duel.mcap --save duel.rrd {options}")).exits(0);
    let session = Session::open(&scratch.path("duel.mcap")).unwrap();
    (session, Rrd::read(&scratch.read("duel.rrd")), scratch)
}

fn closed_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

#[test]
fn a_body_is_where_the_session_has_it_in_right_handed_metres() {
    // Long enough to go out in several batches.
    let stroll = "seconds = 40\n[actor.hero]\nposition = [0, 50, 0]\nvelocity = [30, 40, 0]";
    let (session, rrd, _scratch) = sent(stroll, "");
    let radius = session.settings().actors[0].settings.radius;
    for frame in [0, 1, 1023, 1024, 2400] {
        let feet = session.frame(frame).unwrap().actors[0].position;
        let [x, y, z] = rrd.capsule("world/actors/hero/body", frame as i64).unwrap();
        assert_near(x, feet.x / 100.0, 1e-5);
        assert_near(y, -feet.y / 100.0, 1e-5);
        assert_near(z, (feet.z + radius) / 100.0, 1e-5);
    }
}

#[test]
fn each_machine_has_its_copies_its_log_and_its_distance() {
    // At 200 cm/s, half of the round trip leaves the owner's copy 20 cm behind the server's body.
    let walker = "actor.walker = { position = [0, 0, 0], velocity = [200, 0, 0] }";
    let (_, rrd, _scratch) =
        sent(&format!("seconds = 1\nnetwork.round_trip_ms = 200\n{walker}"), "");
    assert_near(rrd.capsule("world/machines/server/walker/body", 60).unwrap()[0], 2.0, 1e-3);
    assert_near(rrd.capsule("world/actors/walker/body", 60).unwrap()[0], 1.8, 1e-3);
    assert_near(rrd.plotted("plots/copies/walker/server", 60), 20.0, 0.1);
    assert_near(rrd.plotted("plots/copies/walker/observer", 60), 0.0, 0.1);

    let (_, rrd, _scratch) = sent(include_str!("../recordings/laggy-duel.toml"), "");
    for (machine, from) in [("server", "owner"), ("observer", "server")] {
        let lines =
            rrd.rows::<Text>(format!("log/machines/{machine}/hero"), TextLog::descriptor_text());
        let start = format!("hero on {machine}: Starts the {from}'s attack");
        assert_eq!(lines.iter().filter(|(_, text)| text[0].starts_with(&start)).count(), 3);
    }
}

#[test]
fn a_level_five_kilometres_out_keeps_hundredths_of_a_millimetre() {
    let (_, rrd, _scratch) = sent("seconds = 0.1\n[actor.hero]\nposition = [500012.345, 0, 0]", "");
    assert_near(rrd.capsule("world/actors/hero/body", 0).unwrap()[0], 0.12345, 1e-5);
    let document = rrd.at::<Text>("findings", TextDocument::descriptor_text(), 0);
    assert!(document[0].contains("(500000, 0, 0)"), "{document:?}");
}

#[test]
fn a_glide_is_orange_and_a_plot_line_has_the_colour_of_its_body() {
    let (_, rrd, _scratch) = sent(DUEL, "");
    let path = rrd.at::<Color>("world/actors/hero/path", LineStrips3D::descriptor_colors(), 20);
    let [red, green, blue, _] = path.last().unwrap().to_array();
    assert!(red > 200 && (100..200).contains(&green) && blue < 100, "{path:?}");

    let body = |actor| {
        rrd.at::<Color>(&format!("world/actors/{actor}/body"), Capsules3D::descriptor_colors(), 0)
    };
    assert_ne!(body("hero"), body("dummy"));
    let line = rrd.at::<Color>("plots/gap/hero/recorded", SeriesLines::descriptor_colors(), 0);
    assert_eq!(line[0].to_array()[..3], body("hero")[0].to_array()[..3]);
}

#[test]
fn a_shape_vanishes_when_it_ends_and_is_not_sent_again_while_unchanged() {
    let (_, rrd, _scratch) = sent(DUEL, "");
    let swing = |frame| {
        rrd.at::<LineStrip3D>("world/actors/hero/swing", LineStrips3D::descriptor_strips(), frame)
    };
    // The melee trace runs from 0.45 to 0.7 s.
    assert_eq!([20, 35, 50].map(|frame| swing(frame).len()), [0, 1, 0]);
    assert_eq!(
        rrd.rows::<Color>("world/actors/dummy/body", Capsules3D::descriptor_colors()).len(),
        1
    );
    let level = rrd.at::<Position3D>("world/level", Mesh3D::descriptor_vertex_positions(), 0);
    assert!(!level.is_empty() && level.iter().all(|corner| corner.z() <= 0.0));
}

#[test]
fn the_log_and_the_findings_are_those_of_the_session() {
    let (session, rrd, _scratch) = sent(&short_glide(), "");
    let expected: Vec<_> = session
        .frames(session.timeline().frames())
        .flat_map(|frame| log_lines(&frame.unwrap(), &session.settings(), Level::Verbose))
        .map(|line| (line.frame as i64, vec![Text::from(format!("hero: {}", line.text))]))
        .collect();
    assert!(!expected.is_empty());
    assert_eq!(rrd.rows("log/actors/hero", TextLog::descriptor_text()), expected);

    let finding = check(&session, &Changes::new()).unwrap().remove(0);
    let (frame, text) = rrd.rows::<Text>("log/findings", TextLog::descriptor_text()).remove(0);
    assert_eq!(frame, finding.frame as i64);
    assert!(text[0].contains(&finding.message), "{text:?}");
    assert!(
        rrd.at::<Text>("findings", TextDocument::descriptor_text(), 0)[0].contains("lands_short")
    );
}

#[test]
fn the_only_timelines_are_frame_time_and_that_of_the_worst_finding() {
    let (_, rrd, _scratch) = sent(&short_glide(), MENDED);
    let timed: Vec<_> = rrd.0.iter().filter(|chunk| !chunk.is_static()).collect();
    assert!(!timed.is_empty());
    for chunk in timed {
        let names: BTreeSet<_> = chunk.timelines().keys().map(|name| name.as_str()).collect();
        // All of this short session is near its finding.
        assert_eq!(names, ["frame", "time", WORST].into());
    }
}

#[test]
fn a_what_if_shows_as_a_ghost_and_as_plot_lines_beside_the_recording() {
    let (_, rrd, _scratch) = sent(&short_glide(), MENDED);
    assert_near(rrd.capsule("world/actors/hero/body", 40).unwrap()[0], 2.10, 0.01);
    assert_near(rrd.capsule("world/actors/hero/ghost_body", 40).unwrap()[0], 3.82, 0.01);
    assert_eq!(rrd.capsule("world/actors/hero/ghost_body", 90), None);
    assert_near(rrd.plotted("plots/gap/hero/recorded", 40), 322.0, 1.0);
    assert_near(rrd.plotted("plots/gap/hero/what_if", 40), 150.0, 1.0);
}

#[test]
fn a_name_with_slashes_and_spaces_stays_one_part_of_a_path() {
    let name = "Böse/Wache #2";
    let (_, rrd, _scratch) = sent(&DUEL.replace("actor.dummy", &format!("actor.\"{name}\"")), "");
    let path = EntityPath::new(["world", "actors", name, "body"].map(EntityPathPart::new).into());
    assert_eq!(rrd.rows::<Color>(path, Capsules3D::descriptor_colors()).len(), 1);
}

#[test]
fn exactly_one_destination_is_needed() {
    let scratch = Scratch::with("duel.toml", DUEL);
    scratch.run("rerun duel.toml").refuses(&["--save", "--connect", "--spawn"]);
    scratch.run("rerun duel.toml --save a.rrd --spawn").refuses(&["cannot be used with"]);
}

#[test]
fn a_file_that_cannot_be_written_is_an_error_and_leaves_nothing_behind() {
    let scratch = recorded(DUEL);
    scratch.run("rerun duel.toml --save absent/a.rrd").refuses(&["absent/a.rrd"]);
    scratch.run("rerun duel.toml --save duel.mcap").refuses(&["duel.mcap", "recording"]);
    scratch.write("folder/kept", "");
    scratch.run("rerun duel.toml --save folder").refuses(&["folder"]);
    assert_eq!(std::fs::read_dir(scratch.path("")).unwrap().count(), 3);
}

#[test]
fn a_missing_viewer_gets_a_message_that_says_how_to_install_it() {
    let scratch = Scratch::with("duel.toml", DUEL);
    let mut command = scratch.command(&["rerun", "duel.toml", "--spawn"]);
    command.env("PATH", "");
    Ran::of(command).refuses(&["pip install rerun-sdk==0.36.3"]);
}

#[test]
fn an_address_with_no_viewer_is_refused() {
    let scratch = Scratch::with("duel.toml", DUEL);
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let closed = format!("127.0.0.1:{}", closed_port());
    let url = format!("rerun+http://{closed}/proxy");
    for address in [closed, url, silent.local_addr().unwrap().to_string()] {
        let ran = scratch.run(&format!("rerun duel.toml --connect {address}"));
        ran.refuses(&["no Rerun viewer", &address]);
    }
    scratch.run("rerun duel.toml --connect 127.0.0.1:port").refuses(&["HOST:PORT"]);
}

#[test]
#[ignore = "needs the Rerun viewer on PATH"]
fn the_viewer_verifies_a_saved_file() {
    let (_, _, scratch) = sent(&short_glide(), MENDED);
    let mut verify = Command::new("rerun");
    verify.args(["rrd", "verify"]).arg(scratch.path("duel.rrd"));
    Ran::of(verify).exits(0);
}

struct Viewer(Child);

impl Drop for Viewer {
    fn drop(&mut self) {
        // pip's `rerun` is a launcher, so its whole process group has to end.
        #[cfg(unix)]
        Command::new("sh").args(["-c", &format!("kill -KILL -{}", self.0.id())]).status().ok();
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

#[test]
#[ignore = "needs the Rerun viewer on PATH, and a renderer"]
fn a_running_viewer_takes_a_session() {
    let (scratch, port) = (recorded(&short_glide()), closed_port());
    let mut command = Command::new("rerun");
    command.args(["--bind", "127.0.0.1", "--headless", "--port", &port.to_string()]);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let _viewer = Viewer(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
    let listens = (0..300).any(|_| {
        std::thread::sleep(Duration::from_millis(100));
        TcpStream::connect(("127.0.0.1", port)).is_ok()
    });
    assert!(listens, "the viewer did not start");
    scratch.run(&format!("rerun duel.mcap {MENDED} --connect 127.0.0.1:{port}")).exits(0);
}
