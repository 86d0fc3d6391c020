//! A plan for the terminal.

use crate::base::wording::thousands;
use crate::plan::{Plan, Plans};
use crate::render::outline::Listing;
use crate::render::terminal::Text;

/// The sentence quotes the row nearest to this many cases.
const USUAL_CASES: u32 = 30;

impl Plans {
    pub(crate) fn headline(&self) -> String {
        let cases = self
            .plans
            .iter()
            .map(|plan| plan.cases)
            .min_by_key(|cases| cases.abs_diff(USUAL_CASES));
        let quoted = || self.plans.iter().filter(|plan| Some(plan.cases) == cases);
        let need = |plan: &Plan| {
            Some(format!("{} people by `{}`", thousands(plan.people?.into()), plan.method.name()))
        };
        let needs: Vec<_> = quoted().filter_map(need).collect();
        let cases = cases.unwrap_or_default();
        match quoted().find_map(|plan| plan.reason.as_ref()) {
            Some(reason) if needs.is_empty() => {
                format!("{reason} That is for a PASS, with {cases} cases a person.")
            }
            _ => format!(
                "To pass a minimum gain of {} with a chance of {:.0}%, on {cases} cases a person, you need {}.",
                self.goal.minimum,
                100.0 * self.goal.power,
                needs.join(", or ")
            ),
        }
    }

    /// The people for a PASS, and those for a FAIL: a row for each number of cases.
    pub(crate) fn tables(&self) -> Vec<Listing> {
        let methods: Vec<_> = self.plans.chunk_by(|a, b| a.method == b.method).collect();
        let table = |verdict: &str, columns: &[&str], cells: &dyn Fn(&Plan) -> Vec<String>| {
            let names = methods.iter().flat_map(|plans| {
                columns.iter().map(|column| column.replace("METHOD", plans[0].method.name()))
            });
            let row = |(at, first): (usize, &Plan)| {
                let figures = methods.iter().filter_map(|plans| plans.get(at)).flat_map(cells);
                std::iter::once(first.cases.to_string()).chain(figures).collect()
            };
            Listing {
                title: format!(
                    "People needed for a {verdict}, at {} confidence",
                    self.goal.confidence.percent()
                ),
                header: std::iter::once("cases a person".into()).chain(names).collect(),
                rows: methods
                    .first()
                    .into_iter()
                    .flat_map(|plans| plans.iter().enumerate())
                    .map(row)
                    .collect(),
            }
        };
        let count =
            |people: Option<u32>| people.map_or("-".into(), |people| thousands(people.into()));
        let chance = |plan: &Plan| {
            plan.power.zip(plan.power_se).map_or(String::new(), |(power, error)| {
                format!("{:.1}% ± {:.1}", 100.0 * power, 100.0 * error)
            })
        };
        let mut tables = Vec::new();
        if self.plans.iter().any(|plan| plan.people.is_some()) {
            tables.push(table("PASS", &["METHOD", "chance"], &|plan| {
                vec![count(plan.people), chance(plan)]
            }));
        }
        if self.plans.iter().any(|plan| plan.people_to_fail.is_some()) {
            tables.push(table("FAIL", &["METHOD"], &|plan| vec![count(plan.people_to_fail)]));
        }
        tables
    }

    /// What to know when reading the tables.
    pub(crate) fn remarks(&self) -> Vec<String> {
        let mut remarks = Vec::new();
        if self.plans.iter().any(|plan| plan.people.is_some()) {
            remarks.push("± is the Monte Carlo standard error. Each number reaches the chance even allowing for it.".into());
            remarks.push("With `betting` people may be added until the gate decides. `gaffke` allows one look.".into());
            remarks.extend(self.plans.iter().find_map(|plan| {
                Some(format!("Where there is a dash: {}", plan.reason.as_ref()?))
            }));
        }
        remarks
    }
}

pub(crate) fn plans(plans: &Plans) -> Text {
    let mut text = Text::default();
    text.heading(&plans.headline()).paragraph(&plans.assumption);
    for table in plans.tables() {
        text.heading(&table.title).table(&table.header, &table.rows);
    }
    for remark in plans.remarks() {
        text.bullet(&remark);
    }
    text
}
