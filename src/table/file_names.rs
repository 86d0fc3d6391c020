//! What the column `file` calls each of several files.

use std::path::{Path, PathBuf};

use foldhash::HashSet;

use crate::base::error::Result;
use crate::base::files;

/// The shortest form that tells all of `paths` apart: `ann`, `ann.csv`, `north/ann` or
/// `north/ann.csv`. Folders start below the one that all the files share, so the names stay the same
/// however the paths are spelled and wherever that folder is moved.
pub(super) fn of(paths: &[PathBuf]) -> Result<Vec<String>> {
    let places = paths.iter().map(|path| files::located(path)).collect::<Result<Vec<_>>>()?;
    let holds_all = |folder: &&Path| places.iter().all(|place| place.starts_with(folder));
    let shared = places[0].ancestors().skip(1).find(holds_all).unwrap_or(Path::new(""));
    let named = |has_folders: bool, has_extension: bool| {
        let name = |place: &PathBuf| {
            let from = if has_folders { shared } else { place.parent().unwrap_or(shared) };
            let path = place.strip_prefix(from).unwrap_or(place);
            let path = if has_extension { path.into() } else { without_extension(path) };
            path.display().to_string().trim().replace(std::path::MAIN_SEPARATOR, "/")
        };
        places.iter().map(name).collect::<Vec<_>>()
    };
    let differ = |names: &Vec<String>| names.iter().collect::<HashSet<_>>().len() == names.len();
    let mut shorter = [(false, false), (false, true), (true, false)].into_iter();
    let found =
        shorter.find_map(|(folders, extension)| Some(named(folders, extension)).filter(differ));
    Ok(found.unwrap_or_else(|| named(true, true)))
}

fn without_extension(path: &Path) -> PathBuf {
    let bare = path.with_extension("");
    let is_packed = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("gz"));
    if is_packed { bare.with_extension("") } else { bare }
}
