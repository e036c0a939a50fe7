//! A file's metadata, packed into a string for `File::Stat` to pick from.

use std::fs::Metadata;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::time::UNIX_EPOCH;

use super::Outcome;
use crate::heap::Str;
use crate::numbers::Integer;

export!(
    fn status_field(status: Str, index: usize) -> Integer {
        i128::from_ne_bytes(status.bytes().as_chunks().0[index]).into()
    }
);

pub(super) fn append(metadata: io::Result<Metadata>, into: Str) -> Outcome {
    let file = metadata?;
    let identity = [file.dev(), file.ino(), file.mode().into(), file.nlink(), file.uid().into(), file.gid().into()];
    let storage = [file.rdev(), file.size(), file.blksize(), file.blocks()];
    let times = [file.atime(), file.atime_nsec(), file.mtime(), file.mtime_nsec(), file.ctime(), file.ctime_nsec()];
    let birth = file.created().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    let birth = birth.map_or([-1, 0], |time| [time.as_secs().into(), time.subsec_nanos().into()]);
    let fields = identity.into_iter().chain(storage).map(i128::from).chain(times.map(i128::from)).chain(birth);
    into.append(&fields.flat_map(i128::to_ne_bytes).collect::<Vec<_>>());
    Ok(0)
}
