//! Parameters and sizes in words, for axes and captions.

use crate::audit::Row;
use crate::base::wording::thousands;

const PARAMETERS: &str = "\
people people in the study
cases cases for each person
system_accuracy accuracy of the output
kinds mix of people
missing chance that a decision is missing
missing_when which decisions are missing
spread how far people of one kind differ
difficulty how far cases differ, in log odds
workload ratio of the heaviest workload to the lightest
practice skill gained during the study
plan how the cases are dealt
strength strength of the mistake
prevalence share of cases that are positive
contrary share of people who contradict the output
noise standard deviation of a score
harmed share of people who are harmed
items items in the file
planted planted errors
tolerance share of mistakes that may slip through
share share of the people
skill chance of a right answer alone
follow_right chance of adopting a right output
follow_wrong chance of adopting a wrong output
complacency skill lost when the output is shown
lost.chance chance that a row is lost
lost.among rows that can be lost
lost.outcome results that can be lost
lost.people people who can lose rows
lost.after share of the work before any loss
lost.leaves what a lost row leaves behind
lean.towards cases that the split favours
lean.chance chance that a favoured case shows the output
ordering.pattern pattern of the order
ordering.share share of people with that order
ordering.drift delay of aided cases, as a share of the session
ordering.curve power of the practice curve
groups.count number of groups
groups.alike how alike the members of a group are
groups.size items in a group
second_look.mends share of errors that a second look mends
second_look.saves share of time that a second look saves
garbled.column column that is garbled
garbled.how how the column is garbled
garbled.share share that is garbled
selected.chance chance that a bad result is left out";

/// What a parameter of a built-in world means, or else its name with spaces.
pub(super) fn meaning(name: &str) -> String {
    if let Some((kind, field)) = name.strip_prefix("kinds.").and_then(|rest| rest.split_once('.')) {
        return format!("{}, kind {kind}", meaning(field));
    }
    let known = PARAMETERS.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' '));
    known.map_or_else(|| name.replace('_', " "), String::from)
}

/// Such as "20,000", or "177 to 1,200" where cells stopped once they were resolved.
pub(crate) fn replications(rows: &[&Row]) -> String {
    let counts = || rows.iter().map(|row| row.replications);
    match (counts().min().unwrap_or(0), counts().max().unwrap_or(0)) {
        (least, most) if least == most => thousands(most),
        (least, most) => format!("{} to {}", thousands(least), thousands(most)),
    }
}
