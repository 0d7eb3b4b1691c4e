//! Reads and parses a file on one thread, while another takes in what it holds.

use std::sync::mpsc::sync_channel;

/// A batch is made of about so many bytes of the file. Small ones stay in the processor's cache.
pub(super) const BATCH_BYTES: usize = 1 << 16;
const WAITING_BATCHES: usize = 8;

/// Hands `visit` each batch in order, until it fails.
pub(super) fn for_each_ahead<T: Send, E>(
    mut batches: impl Iterator<Item = T> + Send,
    visit: impl FnMut(T) -> Result<(), E>,
) -> Result<(), E> {
    let (sender, made) = sync_channel(WAITING_BATCHES);
    std::thread::scope(|scope| {
        scope.spawn(move || batches.all(|batch| sender.send(batch).is_ok()));
        made.into_iter().try_for_each(visit)
    })
}
