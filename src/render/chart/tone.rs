//! Colours. The hues follow Okabe and Ito's palette, and most have a marker of their own.

use crate::measure::Verdict;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tone {
    Blue,
    Red,
    Green,
    Purple,
    Amber,
    Sky,
    Grey,
    Ink,
    /// Grid lines.
    Faint,
}

impl Tone {
    /// The colour of a chart's series, counted from 0.
    pub(crate) fn nth(index: usize) -> Self {
        use Tone::*;
        [Blue, Red, Green, Purple, Amber, Sky, Grey][index % 7]
    }

    pub(crate) fn of(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Pass => Self::Green,
            Verdict::Fail => Self::Red,
            Verdict::InsufficientEvidence => Self::Amber,
            Verdict::ManualReview => Self::Purple,
        }
    }

    /// The class by which a page recolours it in the dark.
    pub(crate) fn class(self) -> &'static str {
        self.class_and_colour().0
    }

    pub(super) fn class_and_colour(self) -> (&'static str, &'static str) {
        match self {
            Self::Blue => ("blue", "#0072b2"),
            Self::Red => ("red", "#c94f00"),
            Self::Green => ("green", "#00805e"),
            Self::Purple => ("purple", "#a8508a"),
            Self::Amber => ("amber", "#b57c00"),
            Self::Sky => ("sky", "#3d9fd6"),
            Self::Grey => ("grey", "#606975"),
            Self::Ink => ("ink", "#1b2027"),
            Self::Faint => ("faint", "#e3e6ea"),
        }
    }

    /// The outline of its marker, as a path from the marker's centre, `r` being about its radius.
    pub(super) fn marker(self, r: f64) -> String {
        let (d, tip) = (2.0 * r, 1.3 * r);
        match self {
            Self::Red => format!("m{0:.1} {0:.1}h{1:.1}v{1:.1}h-{1:.1}z", -0.9 * r, 0.9 * d),
            Self::Green => {
                format!("m0 -{tip:.1}l{tip:.1} {tip:.1} -{tip:.1} {tip:.1} -{tip:.1} -{tip:.1}z")
            }
            Self::Purple => format!("m0 -{tip:.1}l{tip:.1} {:.1}h-{:.1}z", 2.2 * r, 2.0 * tip),
            Self::Amber => format!("m-{tip:.1} -{tip:.1}h{0:.1}l-{0:.1} {0:.1}h{0:.1}z", 2.0 * tip),
            Self::Sky => format!("m0 {tip:.1}l{tip:.1} -{:.1}h-{:.1}z", 2.2 * r, 2.0 * tip),
            _ => format!("m-{r:.1} 0a{r:.1} {r:.1} 0 1 0 {d:.1} 0a{r:.1} {r:.1} 0 1 0 -{d:.1} 0z"),
        }
    }
}
