//! Cells read as numbers, times and codes.

use super::{cells, read, read_with};

fn numbers(separator: char, cells: &[&str], options: &str) -> Result<Vec<f64>, String> {
    let rows: String = cells.iter().map(|cell| format!("a{separator}\"{cell}\"\n")).collect();
    let table = read_with(format!("id{separator}x\n{rows}"), options).unwrap();
    table.column("x").unwrap().numbers().map_err(|error| error.to_string())
}

fn times(cells: &[&str], options: &str) -> Result<Vec<f64>, String> {
    let rows: String = cells.iter().map(|cell| format!("a,\"{cell}\"\n")).collect();
    let table = read_with(format!("id,x\n{rows}"), options).unwrap();
    let mut bad = crate::table::BadRows::default();
    let times = table.column("x").unwrap().read_timestamps(&mut bad).into_vec();
    bad.finish("f").map(|()| times).map_err(|error| error.to_string())
}

#[test]
fn one_telling_cell_settles_the_decimal_mark_of_its_column() {
    let point = numbers(',', &["1,234", "1.234", "1,200.25", "1.25E+01", "１２．５", "−3"], "{}");
    assert_eq!(point.unwrap(), [1234.0, 1.234, 1200.25, 12.5, 12.5, -3.0]);
    let comma = numbers(';', &["1,234", "1.234", "1.200,25", "1\u{a0}200,25", "0,125"], "{}");
    assert_eq!(comma.unwrap(), [1.234, 1234.0, 1200.25, 1200.25, 0.125]);
    assert_eq!(numbers(',', &["1.234", "5"], "{}").unwrap(), [1.234, 5.0]);
}

#[test]
fn a_decimal_mark_that_nothing_settles_is_asked_for() {
    for (separator, cell, point, comma) in
        [(',', "1,234", 1234.0, 1.234), (';', "1.234", 1.234, 1234.0)]
    {
        let error = numbers(separator, &["7", cell], "{}").unwrap_err();
        assert!(error.contains("line 3") && error.contains("--decimal comma"), "{error}");
        assert_eq!(numbers(separator, &[cell], "decimal: point").unwrap(), [point]);
        assert_eq!(numbers(separator, &[cell], "decimal: comma").unwrap(), [comma]);
    }
    assert!(numbers(';', &["1.5", "2,5"], "{}").unwrap_err().contains("unlike `1.5`"));
    assert!(numbers(';', &["1.5"], "decimal: comma").is_err());
}

#[test]
fn what_is_no_number_is_a_fault_or_a_known_placeholder() {
    assert!(numbers(',', &["", "NA", "nan", "#DIV/0!"], "{}").unwrap().iter().all(|x| x.is_nan()));
    let error = numbers(',', &["1", "about 2", "inf", "1,2,3", "1e999", "12 5"], "{}").unwrap_err();
    assert!(error.contains("5 faults") && error.contains("line 7: `12 5`"), "{error}");
}

#[test]
fn spellings_of_one_moment_agree() {
    // From `date -u -d '2024-03-14 15:09:00' +%s`.
    const MOMENT: f64 = 1_710_428_940.0;
    for spelling in [
        "2024-03-14T15:09:00Z",
        "2024-03-14 15:09",
        "2024/3/14 3:09 PM",
        "2024-03-14T20:39:00.000+05:30",
        "2024-03-14 10:09:00 -0500",
        "2024-03-14 16:09:00+01",
        "2024-03-14T16:09:00+01:00[Europe/Paris]",
        "2024-03-14 15:09:00 UTC",
        "14.03.2024 15:09",
        "14/03/2024 15:09:00",
        "3/14/24, 3:09:00\u{202f}pm",
        "14-Mar-24 15:09",
        "March 14, 2024 3:09 PM",
        "Thu, 14 Mar 2024 15:09:00 GMT",
        "Thu Mar 14 2024 16:09:00 GMT+0100 (Central European Standard Time)",
        "2024-03-14 10:09 EST",
        "1710428940",
        "1710428940000",
    ] {
        assert_eq!(times(&[spelling], "{}"), Ok(vec![MOMENT]), "{spelling}");
    }
    assert_eq!(
        times(&["1970-01-02", "1970-01-01 12:00:00.25 AM"], "{}").unwrap(),
        [86_400.0, 0.25]
    );
    for nonsense in ["2023-02-29", "2024-03-14 25:00", "13/13/2024", "17"] {
        assert!(times(&[nonsense], "{}").is_err(), "{nonsense}");
    }
}

#[test]
fn day_and_month_are_never_guessed() {
    let day = |number: f64| number * 86_400.0;
    assert!(times(&["01/02/1970"], "{}").unwrap_err().contains("--dates day-first"));
    assert_eq!(times(&["01/02/1970"], "dates: day-first").unwrap(), [day(31.0)]);
    assert_eq!(times(&["01/02/1970"], "dates: month-first").unwrap(), [day(1.0)]);
    assert_eq!(times(&["01/02/1970", "13/01/1970"], "{}").unwrap(), [day(31.0), day(12.0)]);
    assert_eq!(times(&["01/02/1970", "01/13/1970"], "{}").unwrap(), [day(1.0), day(12.0)]);
    assert!(times(&["13/01/1970", "01/13/1970"], "{}").unwrap_err().contains("line 3"));
    assert!(
        times(&["2024-03-14 10:00Z", "2024-03-14 11:00"], "{}").unwrap_err().contains("offset")
    );
}

#[test]
fn texts_that_trim_alike_share_a_code() {
    let table = read("a,b\ncafé,1\n\u{a0}café ,1\ntea,1\n").unwrap();
    assert_eq!(table.column("A ").unwrap().codes(), [0, 0, 1]);
}

#[test]
fn a_column_of_unique_texts_is_coded_on_demand_and_survives_selection() {
    let rows: String = (0..150_000).map(|row| format!("{},{}\n", row % 140_000, row % 3)).collect();
    let table = read(format!("n,m\n{rows}")).unwrap();
    let column = table.column("n").unwrap();
    assert!(column.stored_places().is_none());
    assert_eq!(column.numbers().unwrap()[149_999], 9_999.0);
    assert_eq!((column.values().len(), column.codes()[140_007]), (140_000, 7));
    let some = table.select(&[5, 140_005, 9]);
    assert_eq!(cells(&some), [["5", "2"], ["5", "1"], ["9", "0"]]);
    assert_eq!((some.column("n").unwrap().codes(), some.line(1).number), (&[0, 0, 1][..], 140_007));
}

#[test]
fn json_values_keep_their_spelling() {
    let table =
        read("{\"a\":1.10,\"b\":true,\"m\":{\"k\":\"\\u00e9\"}}\n{\"b\":null,\"c\":[1, 2]}")
            .unwrap();
    assert_eq!(table.header(), ["a", "b", "m.k", "c"]);
    assert_eq!(cells(&read(r#"{"a": NaN, "b": "\":NaN"}"#).unwrap()), [["NaN", "\":NaN"]]);
    assert_eq!(cells(&table), [["1.10", "true", "é", ""], ["", "", "", "[1, 2]"]]);
}
