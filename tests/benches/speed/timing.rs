//! Times the window as a user would work it: all that the CPU does for a repaint, with no GPU.

use eframe::egui::{Context, Event, PointerButton, Pos2, RawInput, Rect, pos2};
use footwork::Headless;
use footwork_analysis::{AttemptKind, attempts};
use serde_json::json;
use std::path::Path;
use std::time::{Duration, Instant};

/// Between two repaints, in seconds.
const PACE: f64 = 1.0 / 60.0;
/// The repaints of one measurement.
const REPAINTS: usize = 300;
/// The steps of a slider's drag, and the seconds after which no more are begun.
const STEPS: usize = 21;
const PATIENCE: f64 = 3.0;

struct Window {
    ctx: Context,
    app: Headless,
    repaints: u32,
}

impl Window {
    /// Returns the seconds that it took.
    fn repaint(&mut self, events: Vec<Event>) -> f64 {
        let start = Instant::now();
        self.repaints += 1;
        let input = RawInput {
            screen_rect: Some(Rect::from_min_max(Pos2::ZERO, pos2(1600.0, 900.0))),
            time: Some(f64::from(self.repaints) * PACE),
            events,
            ..RawInput::default()
        };
        let mut output = self.ctx.run_ui(input, |ui| self.app.show(ui));
        output.textures_delta.clear();
        std::hint::black_box(self.ctx.tessellate(output.shapes, output.pixels_per_point));
        start.elapsed().as_secs_f64()
    }

    /// As [`Self::repaint`], and then waits as for the display.
    fn paced(&mut self, events: Vec<Event>) -> f64 {
        let seconds = self.repaint(events);
        std::thread::sleep(Duration::from_secs_f64((PACE - seconds).max(0.0)));
        seconds
    }

    /// The seconds from a command to its repaint, with or without the jobs that it needs.
    fn after(
        &mut self,
        command: impl FnOnce(&mut Headless),
        is_done: fn(&Headless) -> bool,
    ) -> f64 {
        let start = Instant::now();
        command(&mut self.app);
        self.repaint(Vec::new());
        while !is_done(&self.app) && self.app.has_jobs() {
            self.paced(Vec::new());
        }
        start.elapsed().as_secs_f64()
    }

    /// Drags from one end of the timeline to the other.
    fn scrub(&mut self) -> Vec<f64> {
        let Some(pane) = self.app.timeline_rect() else { return Vec::new() };
        // Clear of the lanes' names and of the scroll bar.
        let (from, to) = (pane.left() + 160.0, pane.right() - 30.0);
        let at = |step| pos2(from + (to - from) * step as f32 / REPAINTS as f32, pane.center().y);
        let press = |pos, pressed| {
            let (button, modifiers) = (PointerButton::Primary, Default::default());
            vec![Event::PointerMoved(pos), Event::PointerButton { pos, button, pressed, modifiers }]
        };
        self.paced(vec![Event::PointerMoved(at(0))]);
        self.paced(press(at(0), true));
        let all = (1..=REPAINTS).map(|step| self.paced(vec![Event::PointerMoved(at(step))]));
        let all = all.collect();
        self.paced(press(at(REPAINTS), false));
        while self.app.is_skimming() {
            self.paced(vec![Event::PointerGone]);
        }
        all
    }

    /// Drags a setting of the longest attempt of a kind.
    fn slide(&mut self, kind: AttemptKind, key: &str) -> Vec<f64> {
        let own = attempts(self.app.session()).into_iter().filter(|attempt| attempt.kind == kind);
        let longest = own.max_by_key(|a| a.end_frame.map(|end| end.saturating_sub(a.start_frame)));
        let value = self.app.recorded_value(key);
        let Some((attempt, value)) = longest.zip(value) else { return Vec::new() };
        self.after(|app| app.select(attempt), |_| true);
        let start = Instant::now();
        let steps = (1..=STEPS).take_while(|_| start.elapsed().as_secs_f64() < PATIENCE);
        let all = steps.filter_map(|step| {
            let seconds = self.after(|app| app.set(key, value + step as f64), Headless::has_ghost);
            std::thread::sleep(Duration::from_secs_f64((PACE - seconds).max(0.0)));
            self.app.has_ghost().then_some(seconds)
        });
        let all = all.collect();
        self.app.reset_all();
        all
    }
}

/// Null for a measurement that the session has nothing for.
fn summary(mut seconds: Vec<f64>) -> serde_json::Value {
    seconds.sort_by(f64::total_cmp);
    let at = |share: f64| seconds[((seconds.len() - 1) as f64 * share).round() as usize];
    json!((!seconds.is_empty()).then(|| json!({ "median": at(0.5), "p99": at(0.99) })))
}

/// Times are in seconds. `peak_megabytes` gives the most that this process has held.
pub(crate) fn measure(
    file: &Path,
    peak_megabytes: fn() -> Option<f64>,
) -> Result<serde_json::Value, String> {
    let (start, ctx) = (Instant::now(), Context::default());
    let mut window = Window { app: Headless::open(&ctx, file)?, ctx, repaints: 0 };
    // The camera is aimed once the first pass has laid the view out.
    window.repaint(Vec::new());
    window.repaint(Vec::new());
    let (first_repaint, first_megabytes) = (start.elapsed().as_secs_f64(), peak_megabytes());
    window.app.wait_until_idle();
    let (idle, idle_megabytes) = (start.elapsed().as_secs_f64(), peak_megabytes());

    let (first, last) = window.app.session().timeline().frames().into_inner();
    window.after(|app| app.seek(first.midpoint(last)), |_| true);
    window.app.play(true);
    let playing = (0..REPAINTS).map(|_| window.paced(Vec::new())).collect();
    window.app.play(false);
    let scrubbing = window.scrub();
    let far = (1..=50).map(|click| first + (last - first) * (click * 19 % 51) / 51);
    let jumping = far.map(|frame| {
        let seconds = window.after(|app| app.seek(frame), |_| true);
        // The trails and the plots fill in before the next click.
        while window.app.is_skimming() {
            window.paced(Vec::new());
        }
        seconds
    });
    let jumping = jumping.collect();
    let [attack, walk, order] = [
        (AttemptKind::Attack, "style.default.stop_distance"),
        (AttemptKind::Stride, "stride.lock_breaking.tolerance"),
        (AttemptKind::Order, "crowd.personal_space"),
    ]
    .map(|(kind, key)| summary(window.slide(kind, key)));
    Ok(json!({
        "first_repaint": first_repaint,
        "idle": idle,
        "playing": summary(playing),
        "scrubbing": summary(scrubbing),
        "jumping": summary(jumping),
        "ghost": { "attack": attack, "walk": walk, "order": order },
        "megabytes": {
            "first_repaint": first_megabytes,
            "idle": idle_megabytes,
            "peak": peak_megabytes(),
        },
    }))
}
