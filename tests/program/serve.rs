//! `aided serve`, as people and their organiser meet it over HTTP.

use std::collections::HashMap;
use std::time::Duration;

use crate::common::server::{Reply, Server, links, request};
use crate::common::{Folder, table};

const NEW: &str = "cases.csv --policy policy.yaml --show text,image --listen 127.0.0.1:0";
const IN_STUDY: &str = "metric: accuracy_difference_in_study, minimum: 0";
const OVER_PEOPLE: &str = "metric: accuracy_difference, minimum: 0";

/// Every reference and output is a word of its own, so a page that held one would show it.
fn study(cases: usize, rule: &str) -> Folder {
    let folder = Folder::new();
    let row = |case| {
        format!(
            "c{case},<script>alert({case})</script>,hidden-name.svg,secret{case}x,{}{case}x",
            if case % 10 == 9 { "wrong" } else { "secret" }
        )
    };
    folder.write("cases.csv", table("case,text,image,reference,output", cases, row));
    // People type their answers here, so the policy says beforehand that only the exact word is right.
    let policy = format!("input: {{wrong: [all]}}\nrules: [{{id: r, {rule}}}]");
    folder.write("hidden-name.svg", "<svg/>").write("policy.yaml", policy);
    folder
}

fn case_on(page: &Reply) -> usize {
    page.between("alert(", ")").unwrap().parse().unwrap()
}

fn output_on(page: &Reply) -> Option<String> {
    Some(page.between("class=\"aid\"", "</p>")?.rsplit_once('>')?.1.into())
}

fn follow(page: &Reply) -> String {
    output_on(page).unwrap_or("guess".into())
}

fn decisions(server: &Server) -> Vec<HashMap<String, String>> {
    let file = server.get(&format!("{}/decisions.csv", server.organiser)).body;
    csv::Reader::from_reader(file.as_bytes()).deserialize().map(Result::unwrap).collect()
}

#[test]
fn every_design_shows_an_output_only_when_it_is_due_and_passes_with_no_declaration() {
    for (flags, rule, tasks) in [
        ("--people 3", IN_STUDY, 20),
        ("--people 6 --cases 10 --practice 2", IN_STUDY, 10),
        ("--people 24 --design before_after", OVER_PEOPLE, 40),
        ("--people 18 --design keep_or_adopt", OVER_PEOPLE, 40),
        (
            "--people 30 --design between_people",
            "metric: accuracy_difference_between, minimum: 0",
            20,
        ),
        ("--people 5 --arms alone,hint,more", &format!("{IN_STUDY}, with: more"), 20),
    ] {
        let folder = study(20, rule);
        let server = Server::start(&folder, &format!("{NEW} {flags} --seed 1"));
        let mut seen = Vec::new();
        for link in links(&folder) {
            server.work(&link, 99, |page| {
                let (case, output) = (case_on(page), output_on(page));
                assert!(!page.body.contains("<script>alert") && !page.body.contains("hidden-name"));
                let rest =
                    output.iter().fold(page.body.clone(), |body, output| body.replace(output, ""));
                assert!(!rest.contains("secret") && !rest.contains("wrong"), "{flags}: {rest}");
                seen.extend(
                    (!page.body.contains("Practice"))
                        .then(|| (format!("c{case}"), output.is_some())),
                );
                // Answers that the output only repeats show what a second look does by itself.
                output.unwrap_or(if case % 4 == 0 {
                    format!("secre%74{case}x")
                } else if case % 10 == 9 {
                    format!("wrong{case}x")
                } else {
                    "guess".into()
                })
            });
        }
        let rows = decisions(&server);
        let planned = rows
            .iter()
            .map(|row| (row["case"].clone(), !["without", "alone"].contains(&&*row["condition"])));
        assert_eq!(seen, Vec::from_iter(planned), "{flags}");
        assert_eq!(rows.len(), tasks * links(&folder).len(), "{flags}");
        let report = folder.run("gate study.db --json --receipt receipt.json").exits(0).json();
        assert!(report.get("declarations").is_none(), "{flags}: {}", report["declarations"]);
        let elsewhere = Folder::new();
        for name in ["study.db", "receipt.json"] {
            std::fs::copy(folder.path(name), elsewhere.path(name)).unwrap();
        }
        assert!(elsewhere.run("verify receipt.json").exits(0).out.contains("was sealed"));
    }
}

#[test]
fn a_listed_answer_that_is_never_right_needs_no_declaration() {
    let folder = Folder::new();
    let row = |case| format!("c{case},text {case},{0},{0}", ["a", "b"][case % 2]);
    folder.write("cases.csv", table("case,text,reference,output", 30, row));
    folder.write("policy.yaml", format!("rules: [{{id: r, {IN_STUDY}}}]"));
    let flags =
        "cases.csv --policy policy.yaml --people 2 --answers a,b,guess --listen 127.0.0.1:0";
    let server = Server::start(&folder, flags);
    let answer = |page: &Reply| {
        let case: usize = page.between(">text ", "<").unwrap().parse().unwrap();
        output_on(page).unwrap_or(["a", "guess"][case % 2].into())
    };
    links(&folder).iter().for_each(|link| server.work(link, 30, answer));
    assert!(folder.run("gate study.db --json").exits(0).json().get("declarations").is_none());
}

#[test]
fn an_answer_is_final_and_a_reload_does_not_restart_the_clock() {
    let folder = study(10, OVER_PEOPLE);
    let server = Server::start(&folder, &format!("{NEW} --people 2 --design keep_or_adopt"));
    let link = &links(&folder)[0];
    let is_late = |form| server.post(link, form).head.contains("?late");
    assert!(is_late("step=0&answer=a"));
    server.post(link, "");
    assert!(is_late("step=0&answer=a"), "a case that was not shown takes no answer");
    let first = server.get(link).body;
    std::thread::sleep(Duration::from_millis(300));
    assert_eq!(server.get(link).body, first);
    assert!(
        is_late("step=1&answer=a")
            && !is_late("step=0&answer=a")
            && !is_late("step=0&answer=a")
            && is_late("step=0&answer=b")
    );
    assert_eq!(server.get(link).step(), Some(1));
    assert_eq!(server.post(link, "step=1&answer=third").status, 422);
    let rows = decisions(&server);
    assert_eq!([&rows[0]["decision"], &rows[1]["decision"]], ["a", ""]);
    assert!(rows[0]["seconds"].parse::<f64>().unwrap() >= 0.3);
}

#[test]
fn what_is_not_due_gets_nothing() {
    let folder = study(10, IN_STUDY);
    let server = Server::start(&folder, &format!("{NEW} --people 2"));
    let [link, other] = &links(&folder)[..] else { panic!() };
    server.work(link, 1, follow);
    server.get(link);
    let picture = server.get(&format!("{link}/1/1"));
    assert!(picture.body == "<svg/>" && picture.head.contains("sandbox"));
    assert_eq!(
        request(&server.host, &format!("{link}/1/1"), &["Range: bytes=1-3"], None).unwrap().body,
        "svg"
    );
    let (token, made_up) = (&link[3..], "0".repeat(32));
    for path in [
        format!("/o/{token}"),
        format!("/o/{token}/decisions.csv"),
        format!("/join/{token}?id=a"),
        format!("/p/{made_up}"),
        server.organiser.replace("/o/", "/p/"),
        format!("{link}/0/1"),
        format!("{link}/2/1"),
        format!("{link}/1/0"),
        format!("{other}/1/1"),
        format!("{link}/1/..%2Fcases.csv"),
        "/../cases.csv".into(),
        "/hidden-name.svg".into(),
        "/study.db".into(),
    ] {
        assert_eq!(server.get(&path).status, 404, "{path}");
    }
    assert_eq!(server.post(&format!("/o/{token}/end"), "").status, 404);
    for header in ["Host: study.example", "Origin: https://study.example", "Origin: null"] {
        assert_eq!(
            request(&server.host, link, &[header], Some("step=1&answer=a")).unwrap().status,
            403,
            "{header}"
        );
    }
    assert_eq!(server.post(link, &format!("step=1&answer={}", "a".repeat(17_000))).status, 413);
    assert_eq!(server.get(&format!("{}/results", server.organiser)).status, 409);
    assert_eq!(server.get(link).step(), Some(1));
    assert!((0..3_001).any(|_| server.get(&format!("{other}?pause")).status == 429));
    assert_eq!(server.get(link).status, 200);
}

#[test]
fn a_crowd_has_one_link_and_the_study_stops_when_its_policy_allows() {
    let folder = study(10, &format!("{OVER_PEOPLE}, method: bold"));
    folder.write("consent.txt", "We keep <b>your</b> answers.");
    let server = Server::start(
        &folder,
        &format!("{NEW} --people 14 --open --consent consent.txt --completion CODE7 --seed 1"),
    );
    let join = |id: &str| server.get(&format!("{}{id}", server.crowd.as_ref().unwrap()));
    let place = |id: usize| {
        format!("/p/{}", &join(&format!("w{id}")).head.split_once("../p/").unwrap().1[..32])
    };
    assert_eq!(join("%7B%7B%25PROLIFIC_PID%25%7D%7D").status, 400);
    assert_eq!(server.post(&place(0), "").status, 422);
    for id in 0..12 {
        server.work(&place(id), if id == 1 { 9 } else { 10 }, follow);
    }
    assert!(server.get(&place(0)).body.contains("CODE7"));
    assert!(
        !server.get(&server.organiser).body.contains("Stop the study"),
        "the second person is still working"
    );
    assert_eq!(folder.run("check study.db --json").json()["people"], 1);
    server.post(&format!("{}/left", server.organiser), "number=1");
    assert!(server.get(&server.organiser).body.contains("The first 12 people"));
    server.work(&place(12), 3, follow);
    place(13);
    assert_eq!(join("w14").status, 410);
    server.post(&format!("{}/end", server.organiser), "number=12");
    assert!(server.get(&place(12)).body.contains("closed"));
    assert!(server.get(&format!("{}/results", server.organiser)).body.contains("PASS"));
    assert_eq!(folder.run("gate study.db --json").exits(0).json()["people"], 12);
}

#[test]
fn two_hundred_kills_lose_no_acknowledged_answer_and_store_none_twice() {
    let folder = study(1_500, IN_STUDY);
    let mut server = Server::start(&folder, &format!("{NEW} --people 3"));
    let (links, mut acknowledged) = (links(&folder), vec![Vec::new(); 3]);
    links.iter().for_each(|link| server.work(link, 0, follow));
    for kill in 0..200_u64 {
        let (host, (answered, first_answer)) = (&server.host.clone(), std::sync::mpsc::channel());
        std::thread::scope(|scope| {
            for (link, done) in links.iter().zip(&mut acknowledged) {
                let answered = answered.clone();
                scope.spawn(move || {
                    let mut answer = || {
                        let step = request(host, link, &[], None).ok()?.step()?;
                        // Whatever was acknowledged is never asked for again.
                        assert!(done.last().is_none_or(|last: &(usize, String)| last.0 < step));
                        let reply = request(
                            host,
                            link,
                            &[],
                            Some(&format!("step={step}&answer=k{kill}s{step}")),
                        )
                        .ok()?;
                        assert_eq!(reply.status, 303);
                        done.push((step, format!("k{kill}s{step}")));
                        answered.send(()).ok()
                    };
                    (0..7).try_for_each(|_| answer())
                });
            }
            drop(answered);
            first_answer.recv().unwrap();
            std::thread::sleep(Duration::from_micros(kill * 7_919 % 10_000));
            drop(server);
        });
        server = Server::start(&folder, "");
    }
    let rows = decisions(&server);
    assert!(rows.len() == 4_500 && acknowledged.concat().len() >= 200);
    for (own, done) in rows.chunks(1_500).zip(&acknowledged) {
        assert!(done.iter().all(|(step, answer)| own[*step]["decision"] == *answer));
        let stored =
            own.iter().map(|row| &row["decision"]).enumerate().filter(|it| !it.1.is_empty());
        assert!(
            stored
                .enumerate()
                .all(|(count, (step, answer))| count == step
                    && answer.ends_with(&format!("s{step}")))
        );
    }
}

#[cfg(unix)]
#[test]
fn a_full_disk_gives_an_error_and_loses_no_earlier_answer() {
    let folder = study(200, IN_STUDY);
    drop(Server::start(&folder, &format!("{NEW} --people 1")));
    let blocks = folder.path("study.db").metadata().unwrap().len() / 1_024 + 16;
    let mut limited = std::process::Command::new("bash");
    limited
        .args(["-c", &format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" serve 2>log")])
        .arg(crate::common::binary());
    let (server, link, long) =
        (Server::of(&folder, limited), &links(&folder)[0], "a".repeat(1_900));
    server.post(link, "");
    let send =
        |step: usize| (server.get(link), server.post(link, &format!("step={step}&answer={long}")));
    let (stored, (shown, sent)) = (0..200)
        .map(|step| (step, send(step)))
        .find(|it| it.1.1.status != 303 || it.1.0.status != 200)
        .unwrap();
    assert!(
        stored > 0
            && [shown, sent]
                .iter()
                .any(|it| it.status == 503 && it.body.contains("earlier answers are safe"))
    );
    assert!(folder.read("log").contains("cannot be stored"));
    drop(server);
    let server = Server::start(&folder, "");
    assert_eq!(server.get(link).step(), Some(stored));
    assert_eq!(decisions(&server).iter().filter(|row| row["decision"] == long).count(), stored);
}

#[test]
fn a_study_that_cannot_run_is_refused_before_anything_is_written() {
    let folder = study(10, IN_STUDY);
    let (list, new) = (folder.read("cases.csv"), format!("serve {NEW} --people 2"));
    let outside = Folder::new();
    outside.write("far.svg", "<svg/>");
    for (old, changed, parts) in [
        ("(3)</script>,hidden-name.svg", "(3)</script>,lost.svg", ["line 5", "does not exist"]),
        (
            "(3)</script>,hidden-name.svg",
            &format!("(3)</script>,{}", outside.path("far.svg").display()),
            ["line 5", "outside the folder"],
        ),
        ("c4,", "c3,", ["line 6", "c3"]),
        ("svg,secret2x", "svg,", ["line 4", "reference"]),
    ] {
        folder.write("cases.csv", list.replace(old, changed)).run(&new).refuses(&parts);
    }
    folder.write("cases.csv", &list);
    folder
        .run(&format!("{new} --design between_people"))
        .refuses(&["policy.yaml, line 2", "cannot be measured"]);
    folder.write("timed.yaml", "rules: [{id: r, metric: score_difference, maximum: 0}]");
    folder.run(&new.replace("policy.yaml", "timed.yaml")).refuses(&["score_range"]);
    folder.write("lost.yaml", format!("rules: [{{id: r, {IN_STUDY}, where: {{site: a}}}}]"));
    folder.run(&new.replace("policy.yaml", "lost.yaml")).refuses(&["site"]);
    assert!(!folder.path("study.db").exists() && !folder.path("links.csv").exists());

    let server = Server::start(&folder, &format!("{NEW} --people 2"));
    folder.run(&new).refuses(&["exists already", "aided serve --study study.db"]);
    folder.run("serve --listen 127.0.0.1:0").refuses(&["another server"]);
    folder
        .run(&format!("{} --study b.db --links b.csv", new.replace("127.0.0.1:0", &server.host)))
        .refuses(&["cannot listen"]);
    assert!(!folder.path("b.db").exists());
}
