//! The live escalation state: ids, batches, and states that users have stored.

use std::fs::File;
use std::process::{Command, Stdio};

use crate::common::{Folder, binary, repository};

const LIVE: &str = "escalate --live --state s.jsonl";

fn case(id: &str, probability: f64) -> String {
    format!("{{\"id\": {id}, \"probability\": {probability}}}\n")
}

fn label(id: &str, label: u8) -> String {
    format!("{{\"id\": {id}, \"label\": {label}}}\n")
}

#[test]
fn an_id_is_kept_as_it_was_written() {
    let ids = "18446744073709551616 18446744073709551617 -9223372036854775809 -9223372036854775810 \
        1.1 1.10 1000.0 1e3 1E3 1e999 0 -0 -0.0 \"007\"";
    let folder = Folder::new();
    let cases = ids.split(' ').zip(1..).map(|(id, place)| case(id, f64::from(place) / 20.0));
    let labels = ids.split(' ').zip(0..).map(|(id, place)| label(id, place % 2));
    let refused = ids.split(' ').map(|id| case(id, 2.0));
    for (input, status) in
        [(cases.collect::<String>(), 0), (labels.collect(), 0), (refused.collect(), 2)]
    {
        let run = folder.run_with_input(LIVE, input).exits(status);
        assert_eq!(run.out.lines().count(), ids.split(' ').count());
        for (answer, id) in run.out.lines().zip(ids.split(' ')) {
            assert!(answer.starts_with(&format!("{{\"id\":{id},")), "{answer}");
        }
    }
    folder.run_with_input(LIVE, label("1.100", 0)).exits(2);
}

/// The stored state has rounded ids, and was left by a kill. The stored answers are those that the
/// release which wrote it gave to the stored requests.
#[test]
fn a_stored_state_goes_on_with_the_same_decisions() {
    let stored = |name: &str| {
        std::fs::read_to_string(repository("tests/stored/escalation-1").join(name)).unwrap()
    };
    let without_ids = |answers: &str| -> Vec<String> {
        // What the guarantee assumes is a field that the release did not have.
        let released = |line: &str| {
            line.split(r#","assumes""#).next().unwrap().trim_end_matches('}').to_owned()
        };
        answers.lines().map(|line| released(line.split_once(',').unwrap().1)).collect()
    };
    let folder = Folder::new();
    folder.write("s.jsonl", stored("state.jsonl")).run(LIVE).exits(0);
    let run = folder.run_with_input(LIVE, stored("requests.jsonl")).exits(0);
    assert_eq!(without_ids(&run.out), without_ids(&stored("answers.jsonl")));

    let neighbour = "18446744073709551618";
    let answer = folder.run_with_input(LIVE, case(neighbour, 0.51)).exits(0).out;
    assert!(answer.contains(neighbour));
}

#[test]
fn a_batch_whose_answers_were_lost_can_be_sent_again() {
    let start = format!("{LIVE} --policy se --seed 1 --preparation 40 --tolerance 0.2");
    let probability = |id: u32| f64::from(id * 37 % 101) / 100.0;
    let cases = |ids: std::ops::Range<u32>| -> String {
        ids.map(|id| case(&id.to_string(), probability(id))).collect()
    };
    let labels: String =
        (0..40).map(|id| label(&id.to_string(), u8::from(probability(id) > 0.8))).collect();
    let [unbroken, broken] = [Folder::new(), Folder::new()];
    for folder in [&unbroken, &broken] {
        folder.run_with_input(&start, cases(0..40) + &labels).exits(0);
    }
    let expected = unbroken.run_with_input(LIVE, cases(40..100)).exits(0).out;
    assert!(expected.contains(r#""query":false"#) && expected.contains(r#""query":true"#));

    for end in [70, 90] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let requests = File::open(broken.write("requests", cases(40..end)).path("requests"));
        let mut command = Command::new(binary());
        command.args(LIVE.split(' ')).current_dir(broken.path("")).stderr(Stdio::null());
        assert!(command.stdin(requests.unwrap()).stdout(writer).status().unwrap().success());
        let summary = broken.run(LIVE).exits(0).err;
        assert!(summary.contains(&format!("Cases so far: {end};")), "{summary}");
    }
    assert_eq!(broken.run_with_input(LIVE, cases(40..100)).exits(0).out, expected);
    assert_eq!(broken.read("s.jsonl"), unbroken.read("s.jsonl"));
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs strace"]
fn waiting_lines_are_synced_once_before_any_is_answered() {
    let folder = Folder::new();
    folder.write("requests", (0..50).map(|id| case(&id.to_string(), 0.5)).collect::<String>());
    let mut strace = Command::new("strace");
    strace.args(["-o", "trace", "-e", "trace=write,/sync$,/^rename"]).arg(binary());
    strace.args(LIVE.split(' ')).current_dir(folder.path(""));
    let requests = File::open(folder.path("requests")).unwrap();
    assert!(strace.stdin(requests).output().unwrap().status.success());
    let trace = folder.read("trace");
    let calls = trace.lines().filter_map(|line| match line.split_once('(')? {
        ("write", rest) if rest.starts_with("2,") => None,
        ("write", rest) if rest.starts_with("1,") => Some("answer"),
        (call, _) => Some(if call.starts_with("rename") { "rename" } else { call }),
    });
    let replace = "write fsync rename fsync";
    assert_eq!(
        calls.collect::<Vec<_>>().join(" "),
        format!("{replace} write fdatasync answer {replace}")
    );
}
