//! `screenshot`: the workstation as a picture.

use super::{Failure, Machine, Outcome, Overrides, Status};
use crate::open::Opened;
use crate::output;
use clap::Args;
use footwork_session::Error;
use footwork_sim::body::Gait;
use std::io::Cursor;
use std::path::PathBuf;

/// Renders the workstation to a PNG file, without a display
#[derive(Args)]
#[command(
    after_help = "Example:\n  footwork screenshot duel.mcap --frame 27 --set style.default.max_approach_speed=1200 -o ghost.png"
)]
pub(super) struct Screenshot {
    /// A recording, on which --set and --params show as a ghost, a scenario, a trace or a mesh
    session: PathBuf,
    /// The frame to show [default: the worst finding's]
    #[arg(long, value_name = "N")]
    frame: Option<usize>,
    /// Shows the level audit at a gait: walk, run or sprint
    #[arg(long, value_name = "GAIT", value_parser = super::audit::parse_gait)]
    audit: Option<Gait>,
    /// Shows the selected body close up, from this many degrees to the right of its front: 90 is its side
    #[arg(long, value_name = "DEGREES", allow_negative_numbers = true, value_parser = clap::value_parser!(i16).range(-360..=360))]
    close: Option<i16>,
    /// In pixels
    #[arg(long, value_name = "WIDTHxHEIGHT", default_value = "1600x900", value_parser = parse_size)]
    size: [u32; 2],
    #[arg(short, long, value_name = "FILE.png")]
    output: PathBuf,
    #[command(flatten)]
    machine: Machine,
    #[command(flatten)]
    overrides: Overrides,
}

fn parse_size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.parse().ok().filter(|pixels| (320..=8192).contains(pixels));
    let size = text.split_once('x').and_then(|(width, height)| Some([side(width)?, side(height)?]));
    size.ok_or_else(|| "expected WIDTHxHEIGHT, each from 320 to 8192".into())
}

impl Screenshot {
    pub(super) fn run(self) -> Outcome {
        self.overrides.protect(&self.session, Some(&self.output))?;
        let Opened { session, changes, .. } = self.overrides.open(&self.session)?;
        let session = self.machine.view(session)?;
        self.frame.map(|frame| session.frame(frame)).transpose()?;
        let picture = crate::desktop::screenshot(
            session,
            changes,
            self.frame,
            self.audit,
            self.close.map(f64::from),
            self.size,
        )
        .map_err(Failure::Other)?;
        let mut png = Cursor::new(Vec::new());
        picture
            .write_to(&mut png, image::ImageFormat::Png)
            .map_err(|cause| Error::writing(&self.output, cause))?;
        output::write(&self.output, png.get_ref())?;
        Ok(Status::Fine)
    }
}
