//! When two texts are spellings of one thing, and how to quote them in a message.

use unicode_normalization::UnicodeNormalization;

use crate::base::wording::thousands;

/// What programs and people write where there is no value.
const PLACEHOLDERS: [&str; 18] = [
    "na",
    "n/a",
    "n.a.",
    "<na>",
    "nan",
    "nat",
    "null",
    "none",
    "nil",
    "missing",
    "undefined",
    "\\n",
    "-",
    "--",
    "–",
    "—",
    ".",
    "?",
];

/// Whether `text` is `NA` or the like.
pub(crate) fn is_placeholder(text: &str) -> bool {
    PLACEHOLDERS.iter().any(|word| word.eq_ignore_ascii_case(text)) || is_error_value(text)
}

/// Whether `text` is empty, or is what R, pandas or a database writes for an empty cell.
pub(crate) fn is_no_value(text: &str) -> bool {
    ["", "NA", "<NA>", "NaN", "NULL", "\\N"].iter().any(|word| word.eq_ignore_ascii_case(text))
}

/// Whether `text` is what a spreadsheet shows for a formula that failed, in any language: `#REF!`,
/// `#NAME?`, `#BEZUG!`, `#N/A`, LibreOffice's `Err:502`, or the `####` of a column that is too narrow.
pub(crate) fn is_error_value(text: &str) -> bool {
    #[rustfmt::skip]
    const ERROR: [&str; 15] = [
        "Err", "Error", "Erro", "Errore", "Fehler", "Fout", "Fel", "Feil", "Fejl", "Virhe", "Błąd",
        "Chyba", "Hiba", "Hata", "Ошибка",
    ];
    let Some(name) = text.strip_prefix('#') else {
        let parts = text.split_once(':').filter(|(word, _)| ERROR.contains(&word.trim_end()));
        return parts.is_some_and(|(_, code)| code.trim_start().parse::<u16>().is_ok());
    };
    let is_shouted = |word: &str| {
        (word.len() > 1 && word.contains(char::is_alphabetic))
            && word.chars().all(|c| c.is_alphabetic() && !c.is_lowercase() || "/0¡¿_. ".contains(c))
    };
    name.strip_suffix(['!', '?']).is_some_and(is_shouted)
        || is_not_available(text)
        || name.len() > 1 && name.bytes().all(|byte| byte == b'#')
        || ["GETTING_DATA", "VALUE!", "DIV/0!"].iter().any(|it| it.eq_ignore_ascii_case(name))
}

/// Whether `text` is `#N/A` in some language. Most abbreviate it with a slash.
pub(super) fn is_not_available(text: &str) -> bool {
    #[rustfmt::skip]
    const WORDS: [&str; 9] = [
        "NV", "YOK", "HIÁNYZIK", "NENÍ_K_DISPOZICI", "NEDOSTUPNÝ", "PUUTTUU!", "SAKNAS!", "BRAK", "N/D!",
    ];
    let Some(name) = text.strip_prefix('#') else { return false };
    let is_initial =
        |part: &str| part.chars().count() == 1 && part.chars().all(char::is_alphabetic);
    name.split_once('/').is_some_and(|(first, second)| is_initial(first) && is_initial(second))
        || WORDS.contains(&&*name.to_uppercase())
}

/// The same for texts that differ only in letter case or Unicode form.
pub(crate) fn fold_case(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let invisible =
        |c: &char| matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}');
    // Through capitals, so that ß meets ss and the two sigmas meet.
    text.nfkc().filter(|c| !invisible(c)).collect::<String>().to_uppercase().to_lowercase()
}

/// The same for labels that differ only in letter case, Unicode form, a closing full stop or the
/// spelling of a number.
pub(crate) fn fold(label: &str) -> String {
    let mut label = fold_case(label);
    if label.len() > 1 && label.ends_with('.') {
        label.pop();
    }
    canonical_number(&label).unwrap_or(label)
}

/// Works on the digits, since long numbers that differ can share one float.
fn canonical_number(text: &str) -> Option<String> {
    let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
    let unsigned = mantissa.strip_prefix(['+', '-', '−']).unwrap_or(mantissa);
    let (whole, fraction) = unsigned.split_once(['.', ',']).unwrap_or((unsigned, ""));
    let digits = [whole, fraction].concat();
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let significant = digits.trim_end_matches('0');
    let exponent =
        i64::from(exponent.parse::<i32>().ok()?) + whole.len() as i64 - significant.len() as i64;
    let sign = if mantissa.starts_with(['-', '−']) { "-" } else { "" };
    Some(match significant.trim_start_matches('0') {
        "" => "0".into(),
        significant => format!("{sign}{significant}e{exponent}"),
    })
}

/// The same for names that differ only in letter case, spaces, hyphens and underscores.
pub(crate) fn name_key(name: &str) -> String {
    let mut key = fold_case(name);
    key.retain(|c| !c.is_whitespace() && c != '_' && c != '-');
    key
}

/// A user's text in backticks, cut short if it is long.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("`{}…`", &text[..end]),
        None => format!("`{text}`"),
    }
}

/// The first `most` of `texts`, quoted, and a count of the rest.
pub(crate) fn listed<T: AsRef<str>>(texts: impl IntoIterator<Item = T>, most: usize) -> String {
    let mut texts = texts.into_iter();
    let first: Vec<_> = texts.by_ref().take(most).map(|text| quoted(text.as_ref())).collect();
    match texts.count() {
        0 => first.join(", "),
        rest => format!("{} and {} more", first.join(", "), thousands(rest as u64)),
    }
}

/// `text` as one word of a command line.
pub(crate) fn shell_word(text: &str) -> String {
    let quote = |text: &str| shlex::try_quote(text).unwrap_or_default().into_owned();
    // shlex also quotes `=`, which is special only in the first word of a command.
    let plain = text.replace('=', "-");
    if quote(&plain) == plain { text.into() } else { quote(&text.replace('\0', "")) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_label_fold_together_and_others_stay_apart() {
        let families: [&[&str]; 8] = [
            &["1", "1.0", "1,0", "+1", "01", "1.00E+00", "10e-1", "１"],
            &["10", "1e1", "10."],
            &["0", "-0.0", ".0"],
            &["-1", "−1.0"],
            &["Café", "cafe\u{301}", "CAFÉ", "caf\u{200b}é"],
            &["Straße", "STRASSE", "Strasse."],
            &["9007199254740992"],
            &["9007199254740993"],
        ];
        for (a, first) in families.iter().enumerate() {
            for (b, second) in families.iter().enumerate() {
                assert!(second.iter().all(|label| (fold(label) == fold(first[0])) == (a == b)));
            }
        }
    }
}
