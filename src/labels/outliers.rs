//! Numeric labels far from the rest, which are often codes for no answer.

use crate::base::note::Note;
use crate::table::listed;

/// A gap this many times as wide as the range of the other labels sets a label apart.
const FAR: f64 = 5.0;
const MOST_CODES: usize = 3;

pub(super) struct Outliers {
    pub note: Note,
    /// Whether they are far off and spelled as such codes are, like -99 or 999.
    pub are_surely_codes: bool,
}

pub(super) fn find(labels: &[String]) -> Option<Outliers> {
    let number = |label: &String| label.replace('−', "-").replace(',', ".").parse::<f64>().ok();
    let mut sorted: Vec<(f64, &String)> =
        labels.iter().map(|label| Some((number(label)?, label))).collect::<Option<_>>()?;
    sorted.sort_by(|a, b| a.0.total_cmp(&b.0));
    let gap_before = |place: usize| sorted[place].0 - sorted[place - 1].0;
    let widest = (1..sorted.len()).max_by(|&a, &b| gap_before(a).total_cmp(&gap_before(b)))?;
    let (low, high) = sorted.split_at(widest);
    let size = |side: &[(f64, &String)]| (std::cmp::Reverse(side.len()), side[0].0.abs());
    let (odd, usual) = if size(low) > size(high) { (low, high) } else { (high, low) };
    let range = usual[usual.len() - 1].0 - usual[0].0;
    let is_nines = |label: &(f64, &String)| label.0.abs().to_string().bytes().all(|d| d == b'9');
    let (is_far, has_nines) = (gap_before(widest) > FAR * range, odd.iter().any(is_nines));
    let is_apart = is_far || has_nines && gap_before(widest) >= range;
    if range <= 0.0 || odd.len() > MOST_CODES || !is_apart {
        return None;
    }
    let codes: Vec<&str> = odd.iter().map(|label| label.1.as_str()).collect();
    let message = format!(
        "The labels run from {} to {}, except {}. If that stands for no answer, it makes agreement look too high, so give `--missing={}`. If it is a rating, give `--missing=` with no code.",
        usual[0].1,
        usual[usual.len() - 1].1,
        listed(&codes, MOST_CODES),
        codes.join(","),
    );
    Some(Outliers {
        note: Note::new("outlying_label", message),
        are_surely_codes: is_far && has_nines,
    })
}
