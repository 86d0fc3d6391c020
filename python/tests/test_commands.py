"""Each function gives what its command gives."""

import html
import pickle
import re
from pathlib import Path

import pandas as pd
import polars as pl
import pyarrow.csv
import pytest

import aided

READERS = [Path, pd.read_csv, pl.read_csv, pyarrow.csv.read_csv]
HELD = "rules: [{id: pooled, metric: over_reliance, maximum: 0.5}]"
HELPS = {"id": "helps", "metric": "accuracy_difference_in_study", "minimum": 0}


@pytest.mark.parametrize(
    ("example", "file"),
    [("human-ai", "decisions.csv"), ("review", "reviews.csv"), ("labels", "labels.csv")],
)
def test_every_example_gives_the_json_and_the_text_of_the_command(command, example, file):
    command(f"init --example {example}")
    for name in ["check", "report", "gate"]:
        line = f"{name} {file} --policy policy.yaml"
        expected, function = command.json(line), getattr(aided, name)
        for read in READERS:
            assert function(read(file), policy="policy.yaml").to_dict() == expected, read
        assert f"{function(file, policy='policy.yaml')}\n" == command(line)
    whole = aided.gate(file, "policy.yaml", verbose=True)
    assert f"{whole}\n" == command(f"gate {file} --policy policy.yaml --verbose")


def test_the_sheets_of_a_team_are_stacked_as_the_command_stacks_them(command):
    command("init --example sheets")
    sheets = sorted(Path("sheets").glob("*.xlsx"))
    line = f"{' '.join(map(str, sheets))} --assigned sheet.csv --policy policy.yaml"
    for name in ["check", "report", "gate"]:
        result = getattr(aided, name)(sheets, policy="policy.yaml", assigned=Path("sheet.csv"))
        assert result.to_dict() == command.json(f"{name} {line}")


def test_keywords_are_the_flags(command, repository):
    file = repository / "tests/data/three_conditions.csv"
    Path("study.csv").write_text(file.read_text())
    flags = "--arms 1,2,3 --design crossover --map decision=rating --cut decision=3:0:1"
    flags += " --confidence 0.9 --method gaffke --missing=-9 --missing=-99 --fold-ids"
    report = aided.report(
        pd.read_csv(file),
        arms=[1, 2, 3],
        design="crossover",
        map={"decision": "rating"},
        cut={"decision": (3, 0, 1)},
        confidence=0.9,
        method="gaffke",
        missing=[-9, -99],
        fold_ids=True,
        by=None,
    )
    assert report.to_dict() == command.json(f"report study.csv {flags}")
    assert len(report.contrasts) == 3


def test_only_a_pass_is_true(command):
    command("init")
    Path("policy.yaml").write_text(HELD)
    log = {"item": range(100), "reviewer": ["ann"] * 100}
    log["action"] = ["reject", "reject", "reject", "approve"] * 25

    def gate(minimum):
        rule = {"id": "bar", "metric": "override_rate", "minimum": minimum}
        return aided.gate(log, {"rules": [rule]})

    verdicts = [(gate(bar).verdict, bool(gate(bar))) for bar in (0.05, 0.75, 0.9999)]
    assert verdicts == [("PASS", True), ("INSUFFICIENT_EVIDENCE", False), ("FAIL", False)]
    held = aided.gate("decisions.csv", "policy.yaml", receipt="receipt.json")
    assert held.verdict == "MANUAL_REVIEW" and not held
    assert command.run("gate decisions.csv --policy policy.yaml").returncode == 4
    assert aided.verify("receipt.json").to_dict() == command.json("verify receipt.json")
    assert aided.report("decisions.csv").verdict is None


def test_a_page_is_that_of_the_command_and_stays_in_its_frame(command):
    command("init")
    Path("policy.yaml").write_text(HELD)
    line = "gate decisions.csv --policy policy.yaml --svg charts --html page.html --junit out.xml"
    command(line)
    assert f"aided {line}<" in Path("page.html").read_text()
    gated = aided.gate("decisions.csv", "policy.yaml")
    assert gated.charts() == {it.name: it.read_text() for it in Path("charts").iterdir()}
    assert gated.to_junit().count("<failure") == Path("out.xml").read_text().count("<failure") > 0
    assert html.unescape(gated._repr_html_().split('srcdoc="')[1].split('"')[0]) == gated.to_html()
    assert "MANUAL_REVIEW" in gated.to_markdown()
    assert aided.check("decisions.csv")._repr_html_().startswith("<pre>")


def test_a_plan_is_that_of_the_command(command):
    plans = aided.plan(gain=0.3, cases=[10, 30], missing=0.01, seed=3)
    assert plans.to_dict() == command.json("plan --gain 0.3 --cases 10,30 --missing 0.01 --seed 3")
    assert set(plans.to_frame().cases) == {10, 30} and "<svg" in plans.to_html()
    command("init")
    piloted = aided.plan(pd.read_csv("decisions.csv"), cases=30, method="betting")
    assert piloted.to_dict() == command.json("plan decisions.csv --cases 30 --method betting")


def test_an_assignment_is_that_of_the_command(command):
    cases = pd.DataFrame({"case": ["007", "a,b", "c", "d"], "reference": [0, 1, 0, 1], "output": 1})
    cases.to_csv("cases.csv", index=False)
    Path("names.txt").write_text("Ann\nBob\n")
    sheet = aided.assign(cases, names=["Ann", "Bob"], seed=7, design="before_after")
    sheet.write_csv("sheet.csv")
    expected = command("assign cases.csv --names names.txt --seed 7 --design before_after")
    assert Path("sheet.csv").read_text() == expected
    assert len(sheet) == 16 and "007" in sheet.to_dict()["case"]
    with pytest.raises(FileExistsError):
        sheet.write_csv("cases.csv")
    assert "4 sheets" in sheet.write_sheets("sheets")[0] and "2 people" in sheet.remarks[0]
    assert set(aided.assign("cases.csv", people=2, seed=1).to_frame().person) == {"p1", "p2"}


def test_an_assignment_holds_the_text_that_went_in():
    texts = ["+ve", "- one\n- two", "'=1", "x" * 140_000]
    cases = {"case": ["1.10", "1.1", "1e3", "7"], "reference": list("abab"), "text": texts}
    sheet = aided.assign(cases, people=1, seed=1)
    for name, cells in cases.items():
        assert sorted(sheet.to_frame()[name]) == sorted(cells)
    sheet.write_csv("sheet.csv")
    assert ",'+ve," in Path("sheet.csv").read_text()


def test_an_assignment_is_written_whole_or_not_at_all():
    cases = {"case": range(4), "reference": list("abab"), "copy": list("abab"), "other": range(4)}
    for settings, words in [({}, "which columns"), ({"show": ["copy"]}, "gives away")]:
        with pytest.raises(aided.Error, match=words):
            aided.assign(cases, people=2, seed=1, **settings).write("sheet.csv", "sheets")
        assert not list(Path().iterdir())
    aided.assign(cases, people=2, seed=1, show="case", show_anyway="copy").write("s.csv", "sheets")
    assert sorted(it.name for it in Path().rglob("*.*")) == ["p1.xlsx", "p2.xlsx", "s.csv"]


def test_results_can_be_pickled(command):
    def copied(result):
        copy = pickle.loads(pickle.dumps(result))
        assert type(copy) is type(result)
        assert (repr(copy), copy.to_dict()) == (repr(result), result.to_dict())
        assert copy._repr_html_() == result._repr_html_()
        return copy

    command("init")
    copied(aided.check("decisions.csv"))
    gated = aided.gate("decisions.csv", "policy.yaml")
    assert copied(copied(gated)).to_junit() == gated.to_junit()
    grid = {"replications": 20, "intervals": [{"metric": "accuracy_difference", "method": "m"}]}
    results = aided.audit(grid, methods={"m": lambda study: (-1, 1)})
    assert copied(results).table() == results.table()
    assert copied(aided.compare(copied(results), results))

    cases = {"case": range(6), "a": list("uvwxyz"), "b": range(6)}
    sheet = aided.assign(cases, people=2, seed=1, arms=["with", "without"], show="a")
    copied(sheet).write_sheets("copied")
    sheet.write_sheets("own")
    assert Path("copied/p2.xlsx").read_bytes() == Path("own/p2.xlsx").read_bytes()


def test_two_nan_bounds_are_no_interval():
    grid = {"replications": 20, "intervals": [{"metric": "accuracy_difference", "method": "m"}]}
    results = aided.audit(grid, methods={"m": lambda study: (float("nan"), float("nan"))})
    assert results.results[0].undefined == 20


def test_an_audit_is_that_of_the_command(command):
    results = aided.audit(replications=200, seed=5, estimates="own.csv", out="own")
    line = "audit --replications 200 --seed 5"
    assert results.to_dict() == command.json(f"{line} --out theirs --estimates theirs.csv")
    assert Path("own.csv").read_bytes() == Path("theirs.csv").read_bytes()
    assert aided.read_results("theirs") == results
    latex = results.table(["coverage"], format="latex", decimals=1)
    assert latex == command("table theirs --columns coverage --format latex --decimals 1")
    assert aided.compare(results, "theirs").to_dict() == command.json("compare own theirs")
    assert aided.verify("own", sample=2).to_dict() == command.json("verify own --sample 2")

    stored = pd.read_csv("theirs/results.csv")
    for library in ["pandas", "polars", "pyarrow"]:
        frame = pyarrow.table(results.to_frame(library))
        assert frame.column_names == list(stored.columns)
        assert frame["coverage"].to_pylist() == pytest.approx(list(stored.coverage))

    cell = results.results[0].cell_id
    aided.simulate("own/results.json", cell=cell, replication=3).write_csv("one.csv")
    expected = command(f"simulate headline --seed 5 --cell {cell} --replication 3")
    assert Path("one.csv").read_text() == expected


def test_the_interval_for_a_mean_has_its_closed_form():
    # With equal values, Gaffke's bound rests on the least of n uniform numbers.
    found = aided.mean(pd.Series([0] * 6), range=(0, 1), method="gaffke", confidence=0.9)
    assert (found.estimate, found.lower) == (0, 0)
    assert found.upper == pytest.approx(1 - 0.05 ** (1 / 6))


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: aided.report("nothing.csv"), "nothing.csv"),
        (lambda: aided.report(7), "a data frame or a dict of columns"),
        (lambda: aided.report({"person": 1}), "a value for each row"),
        (lambda: aided.report({"person": [1], "case": [1, 2]}), "`person` has 1 cell"),
        (lambda: aided.report(pd.DataFrame()), "no rows"),
        (lambda: aided.report(pd.DataFrame([[1, 2]], columns=["a", "a"])), "2 columns called `a`"),
        (lambda: aided.report("a.csv", fold_label=True), "did you mean `fold-labels`"),
        (lambda: aided.report("a.csv", where={"site": ["a", "b"]}), "one value for each key"),
        (lambda: aided.report("a.csv", arms=["a,b", "c"]), "with `,` in it"),
        (lambda: aided.report("a.csv", confidence=95), "0.95"),
        (lambda: aided.gate("a.csv", {"rulez": []}), "did you mean `rules`"),
        (lambda: aided.gate("a.csv", {"rules": []}, receipt="r.json"), "a policy file"),
        (lambda: aided.audit("headlin"), "did you mean `headline`"),
        (lambda: aided.audit({"base": {"people": object()}}), "cannot be written as JSON"),
        (lambda: aided.audit(replications=-1), "whole number"),
        (lambda: aided.audit(threads=0), "from 1 to 1024"),
        (lambda: aided.audit(methods=[len]), "map names to functions"),
        (lambda: aided.plan(), "gain"),
        (lambda: aided.mean([2], (0, 1)), "outside"),
        (lambda: aided.mean([float("nan")], (0, 1)), "outside"),
        (lambda: aided.mean([None], (0, 1)), "takes numbers"),
    ],
)
def test_bad_input_is_an_error_that_names_the_cause(call, words):
    with pytest.raises(aided.Error, match=re.escape(words)):
        call()


def test_an_error_has_its_parts_and_can_cross_between_processes():
    Path("policy.yaml").write_text("confidence: 0.9\nrulez: []\n")
    with pytest.raises(ValueError) as caught:
        aided.gate("a.csv", "policy.yaml")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.kind, error.file, error.line) == ("policy", "policy.yaml", 2)
    assert error.fix == "did you mean `rules`?"


def test_a_sealed_study_needs_no_policy(command):
    command("init --example team")
    assert aided.gate("finished.db").to_dict() == command.json("gate finished.db")
    sheet = aided.assign("cases.csv", people=2, each=10, policy={"rules": [HELPS]}).to_frame()
    sheet["decision"] = sheet["reference"]
    assert aided.gate(sheet).rules[0].terms[0]["term"] == "policy_came_first"


def test_parquet_and_a_query_give_what_pandas_gives(command):
    command("init")
    frame = pd.read_csv("decisions.csv")
    frame.rename(columns={"person": "who"}).to_parquet("decisions.parquet")
    report = aided.report("decisions.parquet", sql="SELECT who AS person, * FROM data")
    aided_rows = frame[frame["condition"] == "with"]
    expected = (aided_rows["decision"] == aided_rows["reference"]).mean()
    assert report.metrics["accuracy_with"].estimate == pytest.approx(expected)
