//! Where messages go: a file or a viewer.

use super::viewer::{self, Viewer};
use super::{Destination, Result};
use rerun::external::re_log_encoding::{CrateVersion, Encoder, EncodingOptions};
use rerun::log::LogMsg;
use std::fs::File;
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

pub(super) enum Sink {
    /// Written under a temporary name, so that a failure leaves what was at `path`.
    File {
        path: PathBuf,
        encoder: Box<Encoder<NamedTempFile>>,
    },
    Viewer(Viewer),
}

impl Sink {
    pub(super) fn open(to: &Destination) -> Result<Self> {
        Ok(match to {
            Destination::File(path) => {
                // A link is written through, not replaced.
                let target = path.canonicalize().unwrap_or_else(|_| path.clone());
                let encoder = Box::new(create(&target).map_err(|cause| cannot_write(path, cause))?);
                Self::File { path: target, encoder }
            }
            Destination::Viewer(address) => Self::Viewer(Viewer::connect(address)?),
            Destination::Spawn => Self::Viewer(Viewer::connect(&viewer::launch()?)?),
        })
    }

    pub(super) fn send(&mut self, message: LogMsg) -> Result<()> {
        match self {
            Self::File { path, encoder } => {
                encoder.append(&message).map_err(|cause| cannot_write(path, cause))?;
                Ok(())
            }
            Self::Viewer(viewer) => viewer.send(message),
        }
    }

    /// Fails if a viewer has gone, without sending it anything.
    pub(super) fn check(&self) -> Result<()> {
        match self {
            Self::File { .. } => Ok(()),
            Self::Viewer(viewer) => viewer.check(),
        }
    }

    pub(super) fn finish(self) -> Result<()> {
        match self {
            Self::File { path, encoder } => {
                Ok(keep(*encoder, &path).map_err(|cause| cannot_write(&path, cause))?)
            }
            Self::Viewer(viewer) => viewer.finish(),
        }
    }
}

fn create(path: &Path) -> Result<Encoder<NamedTempFile>> {
    if footwork_session::is_recording(path) {
        return Err("it is a Footwork recording; choose a name that ends in .rrd".into());
    }
    if path.exists() && !path.is_file() {
        return Err("it is not a regular file".into());
    }
    let folder = path.parent().ok_or("it names no file")?;
    // Unlike tempfile's default, `create_new` gives the permissions of any other new file.
    let file = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
    Ok(Encoder::new_eager(CrateVersion::LOCAL, EncodingOptions::PROTOBUF_COMPRESSED, file)?)
}

fn keep(mut encoder: Encoder<NamedTempFile>, path: &Path) -> Result<()> {
    encoder.finish()?;
    let file = encoder.into_inner()?;
    file.as_file().sync_all()?;
    file.persist(path).map_err(|failure| failure.error)?;
    Ok(())
}

fn cannot_write(path: &Path, cause: impl std::fmt::Display) -> String {
    format!("{}: cannot write it: {cause}", path.display())
}
