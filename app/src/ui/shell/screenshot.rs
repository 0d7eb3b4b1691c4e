//! Screenshots and GIFs: of the 3D view for the window and for tickets, and of the whole window for the command line.

mod animation;
mod quantise;

use super::Desktop;
use crate::files::open::{Batch, Opened};
use crate::state::{Request, SceneCopy, Workbench};
use crate::ui::panels::Panel;
use crate::ui::panels::scene::ScenePanel;
use crate::ui::widgets::desk::Desk;
use crate::ui::widgets::theme;
use crate::ui::widgets::time_axis::Zoom;
use crate::viewport::{Camera, offscreen};
use animation::{GIF_MILLISECONDS, encode_gif};
use eframe::egui::{Align2, Ui, vec2};
use egui_kittest::Harness;
use footwork_analysis::{AttemptKind, Finding, Progress};
use footwork_session::{Error, Session, Timeline};
use glam::DVec3;
use image::{ImageFormat, RgbaImage};
use std::io::Cursor;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

const PNG_SIZE: [u32; 2] = [1600, 900];
const GIF_SIZE: [u32; 2] = [800, 450];
const MOST_GIF_SECONDS: f64 = 60.0;

const TICKET_SIZE: [u32; 2] = [560, 315];
/// A ticket's GIF shows this many seconds before and after its finding, and no more than
/// `TICKET_REACH` from the finding's frame.
const TICKET_MARGIN: f64 = 0.6;
const TICKET_REACH: f64 = 1.2;
const TICKET_SPEED: f64 = 0.5;
/// The camera follows an actor that goes further than this many cm. A still one shows a pop better.
const STILL_SPAN: f64 = 900.0;
/// In cm, around a body and above it for its label.
const BODY_ROOM: f64 = 110.0;

type Drawn<T> = Result<T, Box<dyn std::error::Error>>;

/// The 3D view alone, with a caption.
struct SceneOnly {
    bench: Workbench,
    scene: ScenePanel,
}

impl SceneOnly {
    fn start<'a>(size: [u32; 2], bench: impl FnOnce() -> Workbench) -> Drawn<Harness<'a, Self>> {
        Ok(offscreen::harness(size, |creation| {
            theme::install(&creation.egui_ctx, Default::default());
            let format = creation.wgpu_render_state.as_ref().map(|state| state.target_format);
            Self { bench: bench(), scene: ScenePanel::new(format) }
        })?)
    }

    fn capture(harness: &mut Harness<'_, Self>, frame: usize) -> Drawn<RgbaImage> {
        harness.state_mut().bench.pose_at(frame);
        Ok(offscreen::capture(harness)?)
    }
}

impl eframe::App for SceneOnly {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let (bench, corner) = (&self.bench, ui.max_rect().right_bottom() - vec2(10.0, 8.0));
        self.scene.show(ui, &mut Desk::new(bench, Zoom::default()));
        let caption = format!("{}  frame {}", bench.sessions.title(), bench.playback.cursor);
        ui.painter().text(corner, Align2::RIGHT_BOTTOM, caption, theme::mono(), theme::text());
    }
}

/// Saves the 3D view in the background: at the cursor, or over `range` at the playback speed.
pub(super) fn save_scene(
    bench: &mut Workbench,
    camera: Camera,
    path: PathBuf,
    range: Option<RangeInclusive<usize>>,
) {
    let (copy, timeline) = (SceneCopy::of(bench), bench.session().timeline());
    let (cursor, speed) = (bench.playback.cursor, bench.playback.speed);
    bench.jobs.save_bytes(path.clone(), move |progress| {
        let draw = || -> Drawn<Vec<u8>> {
            let size = if range.is_some() { GIF_SIZE } else { PNG_SIZE };
            let mut harness = SceneOnly::start(size, || {
                let mut bench = copy.into_workbench();
                bench.pose_at(cursor);
                bench
            })?;
            *harness.state_mut().scene.camera() = camera;
            let mut run = |frame| SceneOnly::capture(&mut harness, frame);
            let mut bytes = Cursor::new(Vec::new());
            match range {
                Some(range) => {
                    encode_gif(bytes.get_mut(), &moments(&timeline, range, speed)?, progress, run)?
                }
                None => run(cursor)?.write_to(&mut bytes, ImageFormat::Png)?,
            }
            Ok(bytes.into_inner())
        };
        draw().map_err(|cause| Error::writing(&path, cause))
    });
}

/// The 3D view around a finding in slow motion, for a ticket.
pub(crate) fn finding_gif(
    session: &Arc<Session>,
    finding: &Finding,
    progress: &Progress,
) -> Result<Vec<u8>, String> {
    let draw = || -> Drawn<Vec<u8>> {
        let timeline = session.timeline();
        let range = finding.frames_around(&timeline, TICKET_MARGIN, TICKET_REACH);
        let frames = moments(&timeline, range.clone(), TICKET_SPEED)?;
        let mut harness =
            SceneOnly::start(TICKET_SIZE, || Workbench::for_finding(session, finding))?;
        let SceneOnly { bench, scene } = harness.state_mut();
        bench.view.follow = false;
        scene.serve(&Request::FrameSelection, bench);
        harness.run_ok();
        // That shows an attack, a jump or an order whole, but the rest in one frame only.
        let is_travel = matches!(finding.attempt.kind, AttemptKind::Movement | AttemptKind::Stride);
        if is_travel && finding.subject.is_none() {
            keep_in_view(harness.state_mut(), finding, range);
        }
        let mut bytes = Vec::new();
        encode_gif(&mut bytes, &frames, progress, |frame| SceneOnly::capture(&mut harness, frame))?;
        Ok(bytes)
    };
    draw().map_err(|cause| cause.to_string())
}

/// Frames the whole way of the finding's actor through `range`, or follows it if that is long.
fn keep_in_view(view: &mut SceneOnly, finding: &Finding, range: RangeInclusive<usize>) {
    let (actor, settings) = (finding.attempt.actor, view.bench.session().settings());
    let Some(body) = settings.actors.get(actor).map(|it| &it.settings) else { return };
    let frames = view.bench.sessions.frames(range);
    let samples = frames.iter().filter_map(|frame| frame.actors.get(actor).filter(|s| !s.absent));
    let mut way: Vec<_> = samples.map(|sample| sample.position).collect();
    let [low, high] = [DVec3::min, DVec3::max].map(|pick| way.iter().copied().reduce(pick));
    view.bench.view.follow = low.zip(high).is_some_and(|(a, b)| a.distance(b) > STILL_SPAN);
    let mut room = BODY_ROOM;
    if view.bench.view.follow {
        (way, room) = (Vec::from_iter(finding.position(view.bench.session())), STILL_SPAN / 3.0);
    }
    let top = DVec3::Z * (2.0 * body.half_height + BODY_ROOM);
    let [x, y] = [DVec3::X, DVec3::Y].map(|axis| axis * room);
    view.scene.camera().frame(way.iter().flat_map(|&at| [x, -x, y, -y, top].map(|side| at + side)));
}

/// A PNG of the whole workstation, as `prepare` leaves it.
pub(crate) fn png(
    opened: Opened,
    size: [u32; 2],
    prepare: impl FnOnce(&mut Workbench),
) -> Drawn<Vec<u8>> {
    let mut png = Cursor::new(Vec::new());
    offscreen::capture(&mut window(opened, size, prepare)?)?
        .write_to(&mut png, ImageFormat::Png)?;
    Ok(png.into_inner())
}

fn window<'a>(
    opened: Opened,
    size: [u32; 2],
    prepare: impl FnOnce(&mut Workbench),
) -> Drawn<Harness<'a, Desktop>> {
    Ok(offscreen::harness(size, |creation| {
        let mut desktop = Desktop::new(creation, Batch::one(opened, None));
        prepare(&mut desktop.bench);
        desktop
    })?)
}

/// A GIF of the whole workstation, as `prepare` leaves it.
pub(crate) fn gif(
    opened: Opened,
    range: RangeInclusive<usize>,
    size: [u32; 2],
    prepare: impl FnOnce(&mut Workbench),
) -> Drawn<Vec<u8>> {
    let frames = moments(&opened.session.timeline(), range, 1.0)?;
    let mut window = window(opened, size, prepare)?;
    window.run_ok();
    let mut bytes = Vec::new();
    encode_gif(&mut bytes, &frames, &Progress::default(), |frame| {
        window.state_mut().bench.pose_at(frame);
        Ok(offscreen::capture(&mut window)?)
    })?;
    Ok(bytes)
}

/// The frame of each image of a GIF. The last is that of the range.
fn moments(timeline: &Timeline, range: RangeInclusive<usize>, speed: f64) -> Drawn<Vec<usize>> {
    let (first, last) = range.into_inner();
    if first > last {
        return Err(format!("frame {first} is after frame {last}").into());
    }
    let (start, step) = (timeline.time_of(first), f64::from(GIF_MILLISECONDS) / 1000.0 * speed);
    let length = timeline.time_of(last) - start;
    if length / speed > MOST_GIF_SECONDS {
        let seconds = length / speed;
        let limit = format!("a GIF holds at most {MOST_GIF_SECONDS} s");
        return Err(format!("frames {first} to {last} play for {seconds:.1} s, and {limit}").into());
    }
    let steps = 0..=(length / step - 1e-6).ceil() as usize;
    Ok(steps.map(|n| timeline.frame_at(start + n as f64 * step).clamp(first, last)).collect())
}
