//! How badly an approximate method has been seen to cover.

use crate::interval::Method;

/// The most people of each size of study, and its name.
const SIZES: [(u64, &str); 4] =
    [(7, "up to 7"), (14, "8 to 14"), (50, "15 to 50"), (u64::MAX, "over 50")];

/// For each size, the lowest coverage in percent of any 95% interval in `results/admission`.
const WORST: [(Method, [u32; 4]); 2] =
    [(Method::T, [74, 89, 56, 93]), (Method::ObuchowskiRockette, [81, 91, 93, 95])];

fn size_of(people: u64) -> usize {
    SIZES.partition_point(|size| size.0 < people)
}

pub(super) fn warning(method: Method, people: u64) -> Option<String> {
    let (size, (_, worst)) = (size_of(people), WORST.iter().find(|row| row.0 == method)?);
    Some(format!(
        "In the `admission` audit, with {} people, the 95% interval of `{}` covered the truth in as few as {}% of studies.",
        SIZES[size].1,
        method.name(),
        worst[size]
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_figures_are_those_of_the_stored_audit() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/results/admission/results.json");
        let stored: serde_json::Value =
            serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
        let found = WORST.map(|(method, _)| {
            let mut worst = [100; 4];
            for row in stored["results"].as_array().unwrap() {
                if row["method"] == method.name() && row["limit"] == 0.025 {
                    let own = &mut worst[size_of(row["cell"]["people"].as_u64().unwrap())];
                    *own = (*own).min((100.0 * row["coverage"].as_f64().unwrap()) as u32);
                }
            }
            (method, worst)
        });
        assert_eq!(found, WORST);
    }
}
