//! Which column holds each field of a kind of file.

use super::column::Column;
use super::filter::{Dropped, Filter, dropped_note};
use super::ids::{first_alike, first_spellings};
use super::missing::MissingCodes;
use super::options::{Flag, ReadOptions};
use super::recode::Recode;
use super::setting_values::{Cut, Mapping};
use super::spelling::{listed, name_key, quoted, shell_word};
use super::{BadRows, Table};
use crate::base::error::{Error, Result};
use crate::base::note::Note;
use crate::base::wording::{counted, unknown};

type Names = &'static [&'static str];

/// One thing that a kind of file says about each row.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Field {
    pub name: &'static str,
    pub required: bool,
    /// Names that can mean nothing else, and so need no flag.
    pub synonyms: Names,
    /// Names that may mean it, likeliest first. They are suggested and never taken.
    pub hints: Names,
    takes_missing_codes: bool,
    content: Content,
}

/// What the cells of a field are, where that decides which settings apply to them.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Content {
    Ids,
    Labels,
    Other,
}

/// The column of each field. It stays valid for every selection of the table's rows.
#[derive(Clone, Debug)]
pub(crate) struct Binding {
    fields: Vec<Bound>,
    fold_labels: bool,
    notes: Vec<Note>,
}

#[derive(Clone, Debug)]
struct Bound {
    field: &'static str,
    index: usize,
    cut: Option<Cut>,
    missing: MissingCodes,
    content: Content,
    recode: Vec<Recode>,
    fold_ids: bool,
}

impl Field {
    pub(crate) const fn required(name: &'static str, synonyms: Names, hints: Names) -> Self {
        Self {
            name,
            required: true,
            synonyms,
            hints,
            takes_missing_codes: false,
            content: Content::Other,
        }
    }

    pub(crate) const fn optional(name: &'static str, synonyms: Names, hints: Names) -> Self {
        Self {
            name,
            required: false,
            synonyms,
            hints,
            takes_missing_codes: false,
            content: Content::Other,
        }
    }

    pub(crate) const fn required_if(self, required: bool) -> Self {
        Self { required, ..self }
    }

    /// Lets `--missing` apply to this field. It never applies to an id, which may well be 99.
    pub(crate) const fn with_missing_codes(self) -> Self {
        Self { takes_missing_codes: true, ..self }
    }

    /// Lets `--fold-ids` apply to this field, and has it checked for ids that are spelled alike.
    pub(crate) const fn of_ids(self) -> Self {
        Self { content: Content::Ids, ..self }
    }

    /// Lets `--recode` apply to this field.
    pub(crate) const fn of_labels(self) -> Self {
        Self { content: Content::Labels, ..self }
    }

    fn is_called(&self, name: &str) -> bool {
        name_key(name) == name_key(self.name)
    }

    fn mapping<'a>(&self, options: &'a ReadOptions) -> Option<&'a Mapping> {
        options.map.iter().find(|mapping| self.is_called(&mapping.field))
    }
}

impl Table {
    /// Whether the header or a `--map` offers `field`, for telling kinds of file apart.
    pub(crate) fn offers(&self, field: &Field, options: &ReadOptions) -> bool {
        match field.mapping(options) {
            Some(mapping) => !mapping.column.is_empty(),
            None => !self.candidates(field).is_empty(),
        }
    }

    /// Whether a column has a name that may mean `field`.
    pub(crate) fn hints_at(&self, field: &Field) -> bool {
        self.guess(field, &[]).is_some()
    }

    /// Finds the column of each field. The error for a missing one ends in a command to paste.
    pub(crate) fn bind(&self, fields: &[Field], options: &ReadOptions) -> Result<Binding> {
        check_names("--map", options.map.iter().map(|map| map.field.as_str()), fields)?;
        check_names("--cut", options.cut.iter().map(|cut| cut.field.as_str()), fields)?;
        let (mut bound, mut absent) = (Vec::new(), Vec::new());
        for field in fields {
            let cut = options.cut.iter().find(|cut| field.is_called(&cut.field)).cloned();
            let missing = match field.takes_missing_codes {
                true => options.missing.clone(),
                false => MissingCodes::default(),
            };
            let found = self.locate(field, options)?;
            if let Some(index) = found.filter(|_| field.required) {
                self.columns[index].require_in_every_file(field.name)?;
            }
            match found {
                Some(index) => bound.push(Bound {
                    field: field.name,
                    index,
                    cut,
                    missing,
                    content: field.content,
                    recode: options.recode.clone(),
                    fold_ids: options.fold_ids,
                }),
                None => absent.push((field, field.required || cut.is_some())),
            }
        }
        let mut taken: Vec<usize> = bound.iter().map(|bound| bound.index).collect();
        let (mut suggested, mut missing, mut notes) = (Vec::new(), Vec::new(), Vec::new());
        notes.extend(
            bound.iter().filter_map(|bound| bound.missing.note(&self.columns[bound.index])),
        );
        for (field, needed) in absent {
            let guess = self.guess(field, &taken).filter(|_| field.mapping(options).is_none());
            taken.extend(guess);
            let guess = guess.map(|index| self.header[index].as_str());
            if needed {
                missing.push(field.name);
                let column = guess.unwrap_or("COLUMN");
                suggested.push(Flag::new("map", format!("{}={column}", field.name)));
            } else if let Some(column) = guess {
                let flag = shell_word(&format!("{}={column}", field.name));
                let message = format!(
                    "No column is read as `{}`. If {} holds it, add `--map {flag}`.",
                    field.name,
                    quoted(column)
                );
                notes.push(Note::new("column_unread", message));
            }
        }
        if missing.is_empty() {
            let is_settled = options.fold_ids || options.distinct_ids;
            for ids in bound.iter().filter(|it| it.content == Content::Ids && !is_settled) {
                self.columns[ids.index].refuse_copies(ids.field)?;
            }
            return Ok(Binding { fields: bound, fold_labels: options.fold_labels, notes });
        }
        Err(self.header_error(format!("no column is known to hold {}", listed(missing, 12))).fix(
            format!(
                "name the columns, checking each guess: {}",
                self.command_line(options, &suggested)
            ),
        ))
    }

    fn locate(&self, field: &Field, options: &ReadOptions) -> Result<Option<usize>> {
        match (field.mapping(options), &self.candidates(field)[..]) {
            (Some(mapping), _) if mapping.column.is_empty() => Ok(None),
            (Some(mapping), _) => self.index_of(&mapping.column).map(Some),
            (None, []) => Ok(None),
            (None, &[index]) => Ok(Some(index)),
            (None, several) => {
                let names = listed(several.iter().map(|&index| &self.header[index]), 6);
                Err(self
                    .header_error(format!("several columns could hold `{}`: {names}", field.name))
                    .fix(format!(
                        "rename all but one, or choose with `--map {}=COLUMN`",
                        field.name
                    )))
            }
        }
    }

    fn candidates(&self, field: &Field) -> Vec<usize> {
        match self.named(field.name) {
            own if own.is_empty() => {
                field.synonyms.iter().flat_map(|name| self.named(name)).collect()
            }
            own => own,
        }
    }

    /// A column that is not `taken`, and has a hinted name or a misspelling of the field's name.
    fn guess(&self, field: &Field, taken: &[usize]) -> Option<usize> {
        let own = name_key(field.name);
        let is_slip = |&index: &usize| {
            let key = &self.keys[index];
            // Each letter more or fewer is an edit, and counting letters is far quicker than counting edits.
            let [letters, own_letters] = [key, &own].map(|it| it.chars().count());
            5 * letters.abs_diff(own_letters) <= letters.max(own_letters)
                && key.len() < 2 * own.len()
                && strsim::normalized_damerau_levenshtein(key, &own) >= 0.8
        };
        let hinted = field.hints.iter().flat_map(|hint| self.named(hint));
        hinted.chain((0..self.header.len()).filter(is_slip)).find(|index| !taken.contains(index))
    }
}

fn check_names<'a>(
    flag: &str,
    names: impl Iterator<Item = &'a str>,
    fields: &[Field],
) -> Result<()> {
    let mut seen = Vec::new();
    for name in names {
        let Some(field) = fields.iter().find(|field| field.is_called(name)) else {
            let known: Vec<_> = fields.iter().map(|field| field.name).collect();
            return Err(unknown("field", name, &known).detail(format!(
                "{flag} takes the field first; the fields are {}",
                known.join(", ")
            )));
        };
        if seen.contains(&field.name) {
            return Err(Error::new(format!("{flag} names `{}` twice", field.name))
                .fix("keep one of the two"));
        }
        seen.push(field.name);
    }
    Ok(())
}

impl Binding {
    /// The column of `field`, after any `--missing` and `--cut`.
    pub(crate) fn field(&self, table: &Table, field: &str) -> Result<Option<Column>> {
        let bound = self.fields.iter().find(|bound| bound.field == field);
        bound.map(|bound| bound.read(table)).transpose()
    }

    /// As [`Self::field`], for a required field.
    pub(crate) fn required(&self, table: &Table, field: &str) -> Result<Column> {
        self.field(table, field)?.ok_or_else(|| Error::new(format!("no column holds `{field}`")))
    }

    /// Each field as it is read, under its own name, and then the other columns.
    pub(crate) fn understood(&self, table: &Table) -> Result<Table> {
        let mut columns = Vec::new();
        for bound in &self.fields {
            let mut column = bound.read(table)?;
            column.rename(bound.field);
            columns.push(column);
        }
        let is_free = |&place: &usize| {
            self.fields
                .iter()
                .all(|it| it.index != place && name_key(it.field) != table.keys[place])
        };
        columns.extend(
            (0..table.columns.len()).filter(is_free).map(|place| table.columns[place].clone()),
        );
        Ok(table.with_columns(columns))
    }

    /// The name of the column that `field` is read from.
    pub(crate) fn source<'a>(&self, table: &'a Table, field: &str) -> Option<&'a str> {
        let bound = self.fields.iter().find(|bound| bound.field == field)?;
        Some(&table.header[bound.index])
    }

    /// The column that a filter or grouping means by `name`: one of the file's, or else a field.
    pub(crate) fn column(&self, table: &Table, name: &str) -> Result<Column> {
        let field = self.fields.iter().find(|bound| name_key(bound.field) == name_key(name));
        match field {
            Some(bound) if table.named(name).is_empty() => bound.read(table),
            _ => table.find(name).cloned(),
        }
    }

    /// Whether `--planned` names the column or field `name`, by either of its names.
    pub(crate) fn is_planned(&self, table: &Table, name: &str, options: &ReadOptions) -> bool {
        let names = self.fields.iter().map(|bound| [bound.field, &table.header[bound.index]]);
        let own = names.filter(|names| names.iter().any(|it| name_key(it) == name_key(name)));
        own.flatten().chain([name]).any(|name| options.is_planned(name))
    }

    /// For each row, whether it passes all of `filters`.
    pub(crate) fn kept(&self, table: &Table, filters: &[Filter]) -> Result<Vec<bool>> {
        self.apply(table, filters).map(|(kept, _)| kept)
    }

    /// As [`Self::kept`], with what each filter dropped.
    pub(crate) fn apply(
        &self,
        table: &Table,
        filters: &[Filter],
    ) -> Result<(Vec<bool>, Vec<Dropped>)> {
        let (mut kept, mut rows) = (vec![true; table.rows()], table.rows() as u64);
        let narrow = |filter: &Filter| {
            filter
                .narrow(&self.column(table, filter.column())?, self.fold_labels, &mut kept)
                .map_err(|error| error.in_file(table.name()))?;
            let left = kept.iter().filter(|kept| **kept).count() as u64;
            let rows = std::mem::replace(&mut rows, left);
            Ok(Dropped {
                filter: filter.to_string(),
                dropped: rows - left,
                rows,
                rule: None,
                gave: None,
            })
        };
        let dropped = filters.iter().map(narrow).collect::<Result<_>>()?;
        Ok((kept, dropped))
    }

    /// The column of a filter that is meant to drop a value which no row of `table` has.
    pub(crate) fn misses(&self, table: &Table, filter: &Filter) -> Option<Column> {
        self.column(table, filter.column()).ok().filter(|column| filter.finds_nothing_in(column))
    }

    /// The rows that pass `filters`, with a note that counts the others. One of them that has no
    /// match in a joined table is an error.
    pub(crate) fn filtered(&self, table: Table, filters: &[Filter]) -> Result<Table> {
        table.unmatched.iter().try_for_each(|keys| keys.refuse(&table, self, filters))?;
        if filters.is_empty() {
            return Ok(table);
        }
        let (kept, dropped) = self.apply(&table, filters)?;
        let rows: Vec<u32> = (0..table.rows() as u32).filter(|&row| kept[row as usize]).collect();
        let mut table = table.select(&rows);
        table.notes.extend(dropped_note(filters, &kept));
        table.dropped.extend(dropped);
        Ok(table)
    }

    /// A field of ids, and two of its ids that differ only in spelling.
    pub(crate) fn alike_ids(&self, table: &Table) -> Option<(&'static str, [String; 2])> {
        self.ids().find_map(|bound| {
            let ids = table.columns[bound.index].values();
            Some((bound.field, first_alike(ids.len(), |code| ids.get(code as u32))?))
        })
    }

    /// A field whose ids are the names of files, and two files that may be of one person.
    pub(crate) fn alike_files(&self, table: &Table) -> Option<(&'static str, [String; 2])> {
        self.ids().find_map(|bound| {
            let names = &table.columns[bound.index];
            let mut files = names.values().iter().zip(table.likely_originals(names)?);
            let (copy, original) = files.find(|(name, original)| name != original)?;
            Some((bound.field, [original.into(), copy.into()]))
        })
    }

    /// `table` without the rows that repeat an earlier one in all of `fields` only because
    /// `--fold-ids` made their ids one. Of such rows the first stands, and a note counts the others.
    pub(crate) fn without_folded_repeats(&self, table: Table, fields: &[&str]) -> Result<Table> {
        if !self.ids().any(|bound| bound.fold_ids) {
            return Ok(table);
        }
        let columns = fields.iter().filter_map(|field| self.field(&table, field).transpose());
        let columns = columns.collect::<Result<Vec<_>>>()?;
        let mut firsts = foldhash::HashMap::default();
        let stands = |&row: &u32| {
            let key: Vec<u32> = columns.iter().map(|column| column.codes()[row as usize]).collect();
            let first = *firsts.entry(key).or_insert(row as usize);
            let mut written = self.ids().map(|bound| &table.columns[bound.index]);
            written.all(|ids| ids.text(first) == ids.text(row as usize))
        };
        let rows: Vec<u32> = (0..table.rows() as u32).filter(stands).collect();
        let repeats = counted((table.rows() - rows.len()) as u64, "row", "rows");
        let message = format!(
            "After ids that are spelled alike were merged, {repeats} repeated an earlier one. The earlier one was kept."
        );
        let mut kept = table.select(&rows);
        kept.notes.extend((rows.len() < table.rows()).then(|| Note::new("ids_folded", message)));
        Ok(kept)
    }

    fn ids(&self) -> impl Iterator<Item = &Bound> {
        self.fields.iter().filter(|bound| bound.content == Content::Ids)
    }

    /// The columns that no field is read from.
    pub(crate) fn unread<'a>(&self, table: &'a Table) -> impl Iterator<Item = &'a Column> {
        let is_unread = |index: &usize| self.fields.iter().all(|bound| bound.index != *index);
        (0..table.columns.len()).filter(is_unread).map(|index| &table.columns[index])
    }

    /// Cells that `--missing` emptied, and unread columns that look like an optional field.
    pub(crate) fn notes(&self) -> &[Note] {
        &self.notes
    }
}

impl Bound {
    fn read(&self, table: &Table) -> Result<Column> {
        table.columns[self.index].require_calculated()?;
        let column = self.missing.blank(&table.columns[self.index]);
        let column = match self.content {
            Content::Ids if self.fold_ids => {
                let firsts = table.likely_originals(&column);
                let firsts = firsts.unwrap_or_else(|| first_spellings(column.values().iter()));
                column.with_texts(|row| firsts[column.codes()[row] as usize])
            }
            Content::Labels => column.recoded(&self.recode),
            Content::Ids | Content::Other => column,
        };
        let Some(cut) = &self.cut else { return Ok(column) };
        // No share is above 1, so a higher threshold is in percent if the cells are.
        let mut bad = BadRows::default();
        let scores = column.read_in_percent(cut.threshold > 1.0, &mut bad).into_vec();
        bad.finish(table.name())?;
        refuse_other_scale(&column, &scores, cut)?;
        Ok(column.with_texts(|row| match scores[row] {
            // An empty cell or `NA` stays as it is, to be counted as missing later.
            score if score.is_nan() => column.text(row),
            score if score >= cut.threshold => &cut.high,
            _ => &cut.low,
        }))
    }
}

/// A threshold of 50 on shares, or of 0.5 on percentages, would give nearly every row one label.
fn refuse_other_scale(column: &Column, scores: &[f64], cut: &Cut) -> Result<()> {
    /// Fewer different scores than this may all be on one side by chance.
    const FEWEST: usize = 10;
    let known = || scores.iter().filter(|score| !score.is_nan());
    let is_too_high = cut.threshold > 1.0 && known().all(|score| score.abs() <= 1.0);
    let is_too_low = cut.threshold > 0.0
        && cut.threshold < 1.0
        && known().all(|&score| score >= 1.0 || score == 0.0)
        && known().any(|&score| score > 50.0);
    if column.values().len() < FEWEST || !(is_too_high || is_too_low) {
        return Ok(());
    }
    let (scale, meant) = match is_too_high {
        true => ("shares", cut.threshold / 100.0),
        false => ("percentages", cut.threshold * 100.0),
    };
    let cause =
        format!("{} holds {scale}, and the cut is at {}", quoted(column.name()), cut.threshold);
    let flag = Flag::new("cut", Cut { threshold: meant, ..cut.clone() });
    Err(Error::new(cause)
        .in_file(&column.origin.name)
        .fix(format!("cut on the scale of the column, as in `{flag}`")))
}
