//! Writes the trace to a new file.

use crate::queue::{Queue, TICK};
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

pub(crate) fn write(path: &Path, header: &str, queue: &Queue) -> io::Result<()> {
    let mut file = create(path)?;
    file.write_all(header.as_bytes())?;
    loop {
        let (bytes, is_last) = queue.take_batch();
        file.write_all(&bytes)?;
        if is_last {
            return Ok(());
        }
        std::thread::park_timeout(TICK);
    }
}

/// Under the first free name, so that no earlier playtest is lost.
fn create(path: &Path) -> io::Result<File> {
    let stem = path.file_stem().ok_or(ErrorKind::InvalidFilename)?;
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let (mut free, mut number) = (path.to_owned(), 1);
    loop {
        match File::create_new(&free) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            file => return file.inspect(|_| log::info!("Footwork records to {}", free.display())),
        }
        let mut name = stem.to_owned();
        name.push(format!("-{number}"));
        free = path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default());
    }
}
