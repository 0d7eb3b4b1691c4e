//! The real window on a virtual display, driven by real key presses.
#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

/// Ends its process, even if the test fails.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

fn wait_for<T>(what: &str, mut found: impl FnMut() -> Option<T>) -> T {
    let mut tries = (0..600).map(|_| {
        std::thread::sleep(Duration::from_millis(100));
        found()
    });
    tries.find_map(|found| found).unwrap_or_else(|| panic!("waited in vain for {what}"))
}

#[test]
#[ignore = "needs Xvfb, xdotool and a renderer"]
fn keys_open_a_sample_change_the_scale_and_quit() {
    let mut server = Command::new("Xvfb");
    server.args(["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x720x24"]);
    let mut server = Running(server.stdout(Stdio::piped()).spawn().unwrap());
    let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let display = format!(":{number}");
    let xdotool = |arguments: &[&str]| {
        let output = Command::new("xdotool").env("DISPLAY", &display).args(arguments).output();
        String::from_utf8(output.unwrap().stdout).unwrap().lines().next().map(String::from)
    };

    let home = tempfile::tempdir().unwrap();
    let mut footwork = Command::new(env!("CARGO_BIN_EXE_footwork"));
    footwork.env("DISPLAY", &display).env_remove("WAYLAND_DISPLAY");
    footwork.env("XDG_CONFIG_HOME", home.path()).env("XDG_DATA_HOME", home.path());
    let mut footwork = Running(footwork.spawn().unwrap());
    let titled = |title| wait_for(title, || xdotool(&["search", "--onlyvisible", "--name", title]));
    xdotool(&["windowfocus", "--sync", &titled("demo - Footwork")]);

    let scale_becomes = |percent: u64| {
        wait_for("the scale to be stored", || {
            let text = std::fs::read(home.path().join("footwork/preferences.json")).ok()?;
            let stored: serde_json::Value = serde_json::from_slice(&text).unwrap();
            (stored["scale"] == percent).then_some(())
        })
    };
    // Keys are taken in order, so the stored scale shows that the palette has opened.
    xdotool(&["key", "ctrl+p", "ctrl+minus"]);
    scale_becomes(90);
    xdotool(&["type", "bad gl"]);
    xdotool(&["key", "Return"]);
    titled("bad-glide - Footwork");
    xdotool(&["key", "ctrl+0"]);
    scale_becomes(100);
    xdotool(&["key", "ctrl+q"]);
    assert!(wait_for("the window to close", || footwork.0.try_wait().unwrap()).success());
}
