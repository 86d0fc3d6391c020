//! What `verify` found, for the terminal.

use crate::audit::Verification;
use crate::base::wording::{counted, thousands};
use crate::render::terminal::{Text, style_of};

pub(crate) fn describe(files: &[Verification]) -> Text {
    let mut text = Text::default();
    for Verification { file, verdict, receipt, cells, cells_run, differences, reason } in files {
        let extent = format!("{cells_run} of its {}", counted(*cells as u64, "cell", "cells"));
        let finding = match (reason, (differences.listed.len() + differences.not_listed) as u64) {
            (Some(reason), _) => format!("{file} cannot be run again. {reason}"),
            (None, 0) if *receipt => format!(
                "the receipt {file} is true. Its files are unchanged, and gating them again gives the verdicts that it records."
            ),
            (None, count) if *receipt => {
                format!("{} from the receipt {file}.", counted(count, "difference", "differences"))
            }
            (None, 0) if cells_run < cells => format!(
                "every figure of {file} came out the same, in {extent}. The other cells were not drawn again, but agree with their own counts."
            ),
            (None, 0) => format!("every figure of {file} came out the same, in {extent}."),
            (None, count) => format!(
                "{} in {file}, running {extent}.",
                counted(count, "difference", "differences")
            ),
        };
        text.styled(style_of(*verdict), &format!("{}: {finding}", verdict.name()));
        for difference in &differences.listed {
            text.bullet(difference);
        }
        if differences.not_listed > 0 {
            text.bullet(&format!("and {} more.", thousands(differences.not_listed as u64)));
        }
    }
    text
}
