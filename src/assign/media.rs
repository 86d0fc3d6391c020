//! The images and sounds that a list of cases names.

use std::path::Path;

use indexmap::IndexMap;

use crate::base::error::{Error, Result};
use crate::table::{BadRows, Column, quoted};

const MOST_BYTES_EACH: u64 = 25 << 20;
const MOST_BYTES: usize = 500 << 20;

#[rustfmt::skip]
const TYPES: [(&str, &str); 12] = [
    ("png", "image/png"), ("jpg", "image/jpeg"), ("jpeg", "image/jpeg"), ("gif", "image/gif"),
    ("webp", "image/webp"), ("avif", "image/avif"), ("svg", "image/svg+xml"), ("mp3", "audio/mpeg"),
    ("wav", "audio/wav"), ("ogg", "audio/ogg"), ("m4a", "audio/mp4"), ("flac", "audio/flac"),
];

/// The media type of the file that `name` stands for.
pub(crate) fn media_type(name: &str) -> Option<&'static str> {
    let (_, ending) = name.rsplit_once('.')?;
    TYPES.iter().find(|it| it.0.eq_ignore_ascii_case(ending)).map(|it| it.1)
}

/// Whether most cells of `column` name such a file.
pub(super) fn names_media(column: &Column) -> bool {
    let named = column.filled().filter(|(row, _)| media_type(column.text(*row)).is_some());
    2 * named.count() > column.filled().count()
}

/// The bytes of each file that the `columns` of `list` name, all of which must lie in `folder`.
pub(super) fn read<'a>(
    columns: impl Iterator<Item = &'a Column>,
    list: &str,
    folder: &Path,
) -> Result<IndexMap<&'a str, Vec<u8>>> {
    let (folder, mut bad) = (folder.join(".").canonicalize()?, BadRows::default());
    let (mut files, mut size) = (IndexMap::new(), 0);
    for (column, row) in columns.flat_map(|it| it.filled().map(move |(row, _)| (it, row))) {
        let name = column.text(row);
        match (!files.contains_key(name)).then(|| read_one(name, &folder)) {
            Some(Ok(bytes)) => {
                size += bytes.len();
                files.insert(name, bytes);
            }
            Some(Err((cause, fix))) => {
                bad.add(column.line(row), || (format!("{} {cause}", quoted(name)), fix))
            }
            None => {}
        }
        if size > MOST_BYTES {
            let error = Error::new(format!(
                "its images and sounds take more than {} MiB",
                MOST_BYTES >> 20
            ));
            return Err(error.in_file(list).fix("make them smaller, or use fewer cases"));
        }
    }
    bad.finish(list).map(|()| files)
}

fn read_one(name: &str, folder: &Path) -> Result<Vec<u8>, (&'static str, &'static str)> {
    const PLACE: &str =
        "put the file in the folder of the list, or below it, and give its path from there";
    media_type(name).ok_or((
        "is no image or sound",
        "use PNG, JPEG, GIF, WebP, AVIF, SVG, MP3, WAV, Ogg, M4A or FLAC",
    ))?;
    let path = folder
        .join(name.replace('\\', "/"))
        .canonicalize()
        .map_err(|_| ("does not exist", PLACE))?;
    match path.metadata() {
        _ if !path.starts_with(folder) => Err(("is outside the folder of the list", PLACE)),
        Ok(file) if file.len() > MOST_BYTES_EACH => {
            Err(("is larger than 25 MiB", "make it smaller"))
        }
        Ok(file) if file.is_file() && file.len() > 0 => {
            std::fs::read(path).map_err(|_| ("cannot be read", PLACE))
        }
        _ => Err(("is empty, or is no file", PLACE)),
    }
}
