//! Runs the real binary in a scratch folder.

pub mod crossed;
pub mod server;

use std::path::{Path, PathBuf};

use serde_json::Value;

pub struct Folder(tempfile::TempDir);

pub struct Run {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        std::fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// Runs `aided` with arguments split as a shell would split them.
    pub fn run(&self, arguments: &str) -> Run {
        self.run_with_input(arguments, "")
    }

    pub fn run_with_input(&self, arguments: &str, input: impl Into<Vec<u8>>) -> Run {
        let output = assert_cmd::Command::new(binary())
            .current_dir(self.0.path())
            .args(shlex::split(arguments).unwrap())
            .write_stdin(input)
            .output()
            .unwrap();
        Run::from(output)
    }
}

impl From<std::process::Output> for Run {
    fn from(output: std::process::Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code().unwrap(),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }
}

impl Run {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "\n{}\n{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out)
            .unwrap_or_else(|_| panic!("not JSON:\n{}\n{}", self.out, self.err))
    }

    /// Asserts exit 2, no result, and an error that holds each of `parts`.
    #[track_caller]
    pub fn refuses(self, parts: &[&str]) {
        let run = self.exits(2);
        assert_eq!(run.out, "");
        for part in parts {
            assert!(run.err.contains(part), "`{part}` is not in:\n{}", run.err);
        }
    }
}

pub fn binary() -> &'static Path {
    Path::new(env!("CARGO_BIN_EXE_aided"))
}

/// A file of this repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

#[track_caller]
pub fn assert_near(found: &Value, expected: f64, tolerance: f64) {
    let number = found.as_f64().unwrap_or_else(|| panic!("{found} is not a number"));
    assert!(
        (number - expected).abs() <= tolerance,
        "{number} is not within {tolerance} of {expected}"
    );
}

/// A header, then the lines that `rows` gives for each number below `count`.
pub fn table(header: &str, count: usize, rows: impl Fn(usize) -> String) -> String {
    (0..count).fold(format!("{header}\n"), |text, number| text + &rows(number) + "\n")
}

/// A file and one rule, written as in a policy but without its id and braces.
pub struct OneRule<'a>(pub &'a str, pub &'a str);

impl OneRule<'_> {
    pub fn gate(&self, flags: &str) -> Run {
        let folder = Folder::new();
        folder.write("f.csv", self.0).write("p.yaml", format!("rules: [{{id: r, {}}}]", self.1));
        folder.run(&format!("gate f.csv --policy p.yaml --json {flags}"))
    }

    /// Asserts that the interval clears the bar and that `code` alone holds the rule, so that it
    /// would pass without that guard or doubt. The reason must say each of `parts`.
    #[track_caller]
    pub fn is_held_only_by(&self, code: &str, flags: &str, parts: &[&str]) -> Value {
        let rule = self.gate(flags).exits(4).json()["rules"][0].clone();
        assert_eq!(rule["held_by"], serde_json::json!([code]), "{rule}");
        let number = |name: &str| rule[name].as_f64();
        let clears = match number("minimum") {
            Some(minimum) => number("lower").unwrap() >= minimum,
            None => number("upper").unwrap() <= number("maximum").unwrap(),
        };
        assert!(clears, "{rule}");
        for part in parts {
            assert!(rule["reason"].as_str().unwrap().contains(part), "`{part}` is not in {rule}");
        }
        rule
    }
}
