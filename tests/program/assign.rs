//! Drawing who decides which case, in which condition and in what order.

use std::collections::HashSet;

use crate::common::Folder;

fn with_cases() -> Folder {
    let cases: String = (1..=21)
        .map(|case| format!("c{case},yes,{},note {case}\n", ["yes", "no"][case % 2]))
        .collect();
    let folder = Folder::new();
    folder.write("cases.csv", format!("case,reference,output,text\n{cases}"));
    folder
}

#[test]
fn an_assigned_sheet_is_a_crossed_study_that_trips_no_guard() {
    let folder = with_cases();
    let sheet = folder.run("assign cases.csv --people 60 --seed 7").exits(0).out;
    assert!(sheet.starts_with("person,order,case,condition,decision,reference,output,text,pair\n"));
    assert_eq!(
        folder.run_with_input("check - --json", sheet.clone()).exits(0).json()["design"],
        "crossed"
    );
    let filled =
        folder.run_with_input("check - --json", sheet.replace(",,", ",yes,")).exits(0).json();
    assert!(
        filled["can_decide"].as_array().unwrap().contains(&"accuracy_difference_in_study".into()),
        "{filled}"
    );

    let rows: Vec<Vec<_>> = sheet.lines().skip(1).map(|line| line.split(',').collect()).collect();
    for own in rows.chunks(21) {
        assert_eq!(own.iter().map(|row| row[2]).collect::<HashSet<_>>().len(), 21);
        assert!(
            own[..20].chunks(2).all(|pair| pair[0][3] != pair[1][3] && pair[0][8] == pair[1][8])
        );
    }
    assert!(folder.run("assign cases.csv --people 61 --seed 7").out.starts_with(&sheet));
    assert_ne!(folder.run("assign cases.csv --people 60 --seed 8").out, sheet);
}

#[test]
fn assign_refuses_a_repeated_case_and_never_overwrites_a_sheet() {
    let folder = with_cases();
    folder
        .write("twice.csv", "case\na\nb\na\n")
        .run("assign twice.csv --people 2 --seed 1")
        .refuses(&["line 4", "already on line 2"]);
    folder
        .write("sheet.csv", "decisions")
        .run("assign cases.csv --people 2 --seed 1 --out sheet.csv")
        .refuses(&["exists already"]);
    assert_eq!(folder.read("sheet.csv"), "decisions");
}

#[test]
fn each_design_is_read_back_as_that_design_and_can_decide() {
    let folder = with_cases();
    for (design, flags, metric) in [
        ("before_after", "", "accuracy_difference_for_team"),
        ("between_people", "", "accuracy_difference_between"),
        ("crossover", "--design crossover", "accuracy_difference"),
    ] {
        let sheet = folder.run(&format!("assign cases.csv --people 12 --seed 7 --design {design}"));
        let filled = sheet.exits(0).out.replace(",,", ",yes,");
        let found =
            folder.run_with_input(&format!("check - --json {flags}"), filled).exits(0).json();
        assert_eq!(found["design"], design);
        assert!(found["can_decide"].as_array().unwrap().contains(&metric.into()), "{found}");
    }
}

#[test]
fn arms_get_equal_shares_of_the_cases_or_of_the_people() {
    let folder = with_cases();
    for (design, rows) in [("crossed", 42), ("between_people", 42), ("crossover", 126)] {
        let flags = format!("--people 6 --seed 3 --arms alone,ai,explained --design {design}");
        let sheet = folder.run(&format!("assign cases.csv {flags}")).exits(0).out;
        for arm in [",alone,", ",ai,", ",explained,"] {
            assert_eq!(sheet.matches(arm).count(), rows, "{design} {arm}");
        }
    }
    folder
        .run("assign cases.csv --people 6 --seed 3 --arms a,b,c --design before_after")
        .refuses(&["two conditions"]);
}

#[test]
fn a_list_of_names_is_read_however_it_was_saved() {
    let folder = with_cases();
    let sheet = |name: &str, names: &str| {
        folder.write(name, names).run(&format!("assign cases.csv --names {name} --seed 1"))
    };
    let clean = sheet("a.txt", "Zoë\nBob Lee\n").exits(0).out;
    assert!(clean.contains("\nZoë,1,") && clean.contains("\nBob Lee,21,"));
    for (name, names) in [
        ("b.txt", "\u{feff}Name\r\n Zoë \r\n\r\nBob Lee"),
        ("heading.txt", "Names:\rZoë\rBob Lee\r"),
        ("teams.txt", "North:\nZoë\n\nSouth:\nBob Lee\n"),
        ("role.csv", "Reviewers\nZoë\nBob Lee\n"),
        ("address.csv", "E-mail address\nZoë\nBob Lee\n"),
        ("columns.csv", "team name,id,Reviewer name\nnorth,1,Zoë\nsouth,2,Bob Lee\n"),
        ("c.csv", "Zoë\nBob Lee\n"),
        ("d.csv", "team;Name\nnorth;Zoë\nsouth;Bob Lee\n"),
    ] {
        assert_eq!(sheet(name, names).exits(0).out, clean, "{name}");
    }
    for name in ["latin.txt", "latin.csv"] {
        let command = format!("assign cases.csv --names {name} --seed 1");
        folder.write(name, b"Zo\xeb\nBob Lee\n").run(&command).refuses(&[name, "--encoding"]);
        assert_eq!(folder.run(&format!("{command} --encoding windows-1252")).out, clean);
    }
    assert!(sheet("g.txt", "Reader 1\nReader 2\n").exits(0).out.contains("\nReader 1,1,"));
    sheet("titled.csv", "Our trial\nName\nAnn\n").refuses(&["titled.csv, line 2", "a heading"]);
    sheet("e.txt", "Ann\nBob\nann\n").refuses(&["e.txt", "line 3", "already on line 1"]);
    sheet("f.txt", "\n").refuses(&["f.txt", "from 1 to"]);
}

#[test]
fn the_command_that_names_a_column_of_cases_runs_as_printed() {
    let folder = Folder::new();
    folder.write("c.csv", "cases,reference,output\na,y,y\nb,n,y\nc,y,n\nd,n,n\n");
    let error = folder.run("assign c.csv --people 2 --seed 1").exits(2).err;
    let (_, command) = error.split_once("aided ").unwrap();
    assert!(folder.run(command.trim()).exits(0).out.contains("p2,"));
    folder.write("c.csv", "x,reference,output\na,y,y\nb,n,y\n");
    let error = folder.run("assign c.csv --people 2 --seed 1").exits(2).err;
    assert!(error.contains("add --map case=COLUMN") && !error.contains("aided "), "{error}");
}
