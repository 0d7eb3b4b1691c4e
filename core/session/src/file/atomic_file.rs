//! Writes every output in one way: to a temporary file, which is synced and then renamed. A failure
//! leaves the older file as it was.

use crate::error::{Error, Result};
use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use tempfile::TempPath;

/// The named files of all temporary files, for a program that must end without unwinding.
static OPEN: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn open_files() -> MutexGuard<'static, Vec<PathBuf>> {
    OPEN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A new file in the folder of the one that it is to replace. Dropped, it is removed.
#[derive(Debug)]
pub struct AtomicFile {
    /// As the user named it, and with links followed.
    named: PathBuf,
    target: PathBuf,
    file: File,
    location: Location,
}

#[derive(Debug)]
enum Location {
    /// A device or a pipe, which is written to and not replaced.
    Target,
    Beside(TempPath),
    /// It has no name yet, so that not even a kill leaves it behind. The path is its descriptor's.
    #[cfg(target_os = "linux")]
    Unnamed(PathBuf),
}

impl AtomicFile {
    pub fn of(path: &Path) -> Result<Self> {
        Self::create(path).map_err(|cause| Error::writing(path, cause))
    }

    fn create(path: &Path) -> io::Result<Self> {
        let old = std::fs::metadata(path).ok();
        let (named, target) = (path.into(), path.canonicalize().unwrap_or_else(|_| path.into()));
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return Ok(Self {
                named,
                target: path.into(),
                file: File::create(path)?,
                location: Location::Target,
            });
        }
        if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
            return Err(io::Error::other("it is read-only"));
        }
        let (file, location) = Location::within(folder_of(&target))?;
        let atomic_file = Self { named, target, file, location };
        old.map_or(Ok(()), |old| atomic_file.file.set_permissions(old.permissions()))?;
        Ok(atomic_file)
    }

    /// Puts `bytes` at `path`.
    pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
        let mut atomic_file = Self::of(path)?;
        atomic_file.file.write_all(bytes).map_err(|cause| Error::writing(path, cause))?;
        atomic_file.persist()
    }

    /// A handle to write with, which stays good after [`Self::persist`].
    pub fn file(&self) -> Result<File> {
        self.file.try_clone().map_err(|cause| Error::writing(&self.named, cause))
    }

    /// A handle with a position of its own, which reads back what is written.
    pub(crate) fn reader(&self) -> Result<File> {
        let path: &Path = match &self.location {
            Location::Target => &self.target,
            Location::Beside(path) => path,
            #[cfg(target_os = "linux")]
            Location::Unnamed(path) => path,
        };
        File::open(path).map_err(|cause| Error::reading(&self.named, cause))
    }

    pub fn persist(mut self) -> Result<()> {
        self.rename().map_err(|cause| Error::writing(&self.named, cause))
    }

    fn rename(&mut self) -> io::Result<()> {
        sync(&self.file)?;
        let (mut open, folder) = (open_files(), folder_of(&self.target));
        let mut beside = match std::mem::replace(&mut self.location, Location::Target) {
            Location::Target => return Ok(()),
            Location::Beside(beside) => beside,
            #[cfg(target_os = "linux")]
            Location::Unnamed(path) => {
                use rustix::fs::{AtFlags, CWD, linkat};
                let link = |to: &Path| Ok(linkat(CWD, &path, CWD, to, AtFlags::SYMLINK_FOLLOW)?);
                tempfile::Builder::new().make_in(folder, link)?.into_temp_path()
            }
        };
        open.retain(|path| **path != *beside);
        replace(&beside, &self.target)?;
        beside.disable_cleanup(true);
        drop(open);
        // The new name survives a power cut, on the systems that can sync a folder.
        File::open(folder).and_then(|folder| folder.sync_all()).ok();
        Ok(())
    }

    /// Removes every temporary file, just before the program ends. A thread that then touches one waits forever.
    pub fn abandon_all() {
        let open = open_files();
        for path in open.iter() {
            std::fs::remove_file(path).ok();
        }
        std::mem::forget(open);
    }
}

impl Location {
    /// The file gets the permissions of any new file, and not private ones.
    fn within(folder: &Path) -> io::Result<(File, Self)> {
        #[cfg(target_os = "linux")]
        {
            use rustix::fs::{Mode, OFlags, open};
            use std::os::fd::AsRawFd;
            let flags = OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC;
            // Network and FAT file systems have no unnamed files.
            if let Ok(file) = open(folder, flags, Mode::from(0o666)) {
                let path = PathBuf::from(format!("/proc/self/fd/{}", file.as_raw_fd()));
                if path.exists() {
                    return Ok((file.into(), Self::Unnamed(path)));
                }
            }
        }
        let mut open = open_files();
        let made = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        let (file, path) = made.into_parts();
        open.push(path.to_path_buf());
        Ok((file, Self::Beside(path)))
    }
}

impl Drop for AtomicFile {
    fn drop(&mut self) {
        if let Location::Beside(beside) = std::mem::replace(&mut self.location, Location::Target) {
            let mut open = open_files();
            open.retain(|path| **path != *beside);
            drop(beside);
        }
    }
}

/// On some of its file systems, Windows can move an open file aside but not rename another over it.
fn replace(new: &Path, target: &Path) -> io::Result<()> {
    match std::fs::rename(new, target) {
        Err(cause) if cfg!(windows) && cause.kind() == ErrorKind::PermissionDenied => {
            let aside = new.with_extension("old");
            std::fs::rename(target, &aside).map_err(|_| {
                io::Error::new(cause.kind(), "another program has it open, or it is protected")
            })?;
            std::fs::rename(new, target).inspect_err(|_| drop(std::fs::rename(&aside, target)))?;
            // It goes once its last reader has closed it.
            std::fs::remove_file(aside).ok();
            Ok(())
        }
        renamed => renamed,
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A device or a pipe has nothing to sync.
pub(crate) fn sync(file: &File) -> io::Result<()> {
    if file.metadata()?.is_file() { file.sync_all() } else { Ok(()) }
}

/// Makes an empty file under the first of `names(1)`, `names(2)` and so on that nobody has.
pub fn claim_free_name(names: impl Fn(u64) -> PathBuf) -> Result<PathBuf> {
    let mut number = 1;
    loop {
        let path = names(number);
        match File::create_new(&path) {
            Ok(_) => return Ok(path),
            Err(cause) if cause.kind() == ErrorKind::AlreadyExists => number += 1,
            Err(cause) => return Err(Error::writing(&path, cause)),
        }
    }
}
