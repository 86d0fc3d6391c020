//! Taking bytes from a stream.

use std::io::{self, Read};

use crate::base::error::{Error, ErrorKind, Result};

/// Adds up to `wanted` bytes to `buffer`; fewer means that the stream has ended.
pub(super) fn append(stream: &mut dyn Read, wanted: usize, buffer: &mut Vec<u8>) -> Result<usize> {
    stream.take(wanted as u64).read_to_end(buffer).map_err(unreadable)
}

pub(super) fn unreadable(cause: io::Error) -> Error {
    cause.downcast().unwrap_or_else(|cause| {
        Error::new(format!("cannot read it: {cause}"))
            .of_kind(ErrorKind::Io)
            .fix("check the path, and that the file is whole")
    })
}
