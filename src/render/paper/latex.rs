//! A table in LaTeX, which may run over several pages.

use super::{Column, PaperTable};
use crate::base::wording::printable;

pub(super) const FIRST_LINE: &str = "% Needs \\usepackage{booktabs,longtable}";

impl PaperTable {
    pub(super) fn latex(&self) -> String {
        let line = |cells: Vec<String>| format!("{} \\\\\n", cells.join(" & "));
        let align = |column: &Column| if column.is_numeric() { 'r' } else { 'l' };
        let titles = line(self.columns.iter().map(|column| escaped(&column.title)).collect());
        let head = format!("\\toprule\n{titles}\\midrule\n");
        let mut text = format!(
            "{FIRST_LINE}\n\
             {{\\footnotesize\\setlength{{\\tabcolsep}}{{4pt}}\n\
             \\begin{{longtable}}{{{}}}\n\\caption{{{}. {}}} \\\\\n\
             {head}\\endfirsthead\n{head}\\endhead\n\\bottomrule\n\\endfoot\n",
            self.columns.iter().map(align).collect::<String>(),
            escaped(&self.block),
            escaped(&self.note)
        );
        let cell = |(column, text): (&Column, &str)| match text.strip_prefix('-') {
            Some(size) if column.is_statistic || size.parse::<f64>().is_ok() => {
                format!("$-${size}")
            }
            _ => escaped(text),
        };
        text.extend(self.rows().map(|row| line(row.map(cell).collect())));
        text + "\\end{longtable}}\n"
    }
}

/// Text that LaTeX sets as it is written.
fn escaped(text: &str) -> String {
    let escape = |letter: char| match letter {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{letter}"),
        // At the start of a row, these would be read as a part of the line break before it.
        '[' | ']' | '*' => format!("{{{letter}}}"),
        '\\' => "\\textbackslash{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '<' => "\\textless{}".into(),
        '>' => "\\textgreater{}".into(),
        '|' => "\\textbar{}".into(),
        _ => letter.into(),
    };
    printable(text).chars().map(escape).collect()
}
