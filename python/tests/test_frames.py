"""A frame gives the same result as the same table saved as CSV."""

import datetime
import subprocess
import sys
import uuid

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.csv
import pytest

import aided


def same_as_its_csv(frame, **settings):
    """Checks the pandas frame, and its twins in polars and pyarrow, each against its own file."""
    twin = pa.Table.from_pandas(frame, preserve_index=False)
    chunked = pa.concat_tables([twin.slice(0, 7), twin.slice(7)])
    for table, save in [
        (pl.from_arrow(twin), lambda: pl.from_arrow(twin).write_csv("saved.csv")),
        (chunked, lambda: pyarrow.csv.write_csv(twin, "saved.csv")),
        (frame.to_dict("list"), lambda: frame.to_csv("saved.csv", index=False)),
        (frame, lambda: frame.to_csv("saved.csv", index=False)),
    ]:
        save()
        report = aided.report(table, **settings)
        assert report.to_dict() == aided.report("saved.csv", **settings).to_dict(), type(table)
    return report


@pytest.fixture
def study():
    rng = np.random.default_rng(1)
    frame = pd.DataFrame({"person": np.arange(12).repeat(10), "case": np.tile(np.arange(10), 12)})
    frame["condition"] = rng.permuted(np.tile(["with", "without"], (12, 5)), axis=1).ravel()
    frame["reference"] = frame.case % 2
    frame["decision"] = np.where(rng.random(120) < 0.8, frame.reference, 1 - frame.reference)
    frame["seconds"] = rng.uniform(1, 30, 120).round(2)
    return frame


def gain(report):
    return report.metrics["accuracy_difference"]


@pytest.mark.parametrize("dtype", ["Int64", "string", "category", "int64[pyarrow]"])
def test_missing_values(study, dtype):
    study["decision"] = study.decision.astype(dtype).mask(study.index % 9 == 0)
    if dtype == "category":
        study["decision"] = study.decision.cat.rename_categories(["0", "1"])
    study["seconds"] = study.seconds.mask(study.index % 7 == 0)
    study["remark"] = None
    least, most = gain(same_as_its_csv(study)).estimate_range
    assert most - least == pytest.approx(14 / 60)


def test_categoricals(study):
    plain = aided.report(study)
    study["condition"] = pd.Categorical(study.condition, ["unused", "without", "with"], True)
    study = study.astype({"person": "category", "reference": "category"})
    assert same_as_its_csv(study) == plain


def test_integers_beside_floats(study):
    study["decision"] = study.decision.astype("Int64").mask(study.index % 9 == 0)
    study.to_csv("integers.csv", index=False)
    expected, floats = aided.report("integers.csv"), pd.read_csv("integers.csv")
    assert (floats.decision.dtype, floats.reference.dtype) == (float, int)
    with_nan = pl.from_pandas(floats, nan_to_null=False)
    narrow = floats.astype({"decision": "float32", "seconds": "float32"})
    for table in [floats, floats.to_dict("list"), with_nan, pa.table(floats), narrow]:
        assert aided.report(table) == expected
    floats.to_csv("floats.csv", index=False)
    assert gain(aided.report("floats.csv", fold_labels=True)) == gain(expected)


def test_booleans(study):
    plain = aided.report(study)
    study = study.astype({"decision": bool, "reference": bool})
    study["condition"], study["senior"] = study.condition == "with", study.person < 6
    conditions = {"with_": True, "without": False}
    report = same_as_its_csv(study, by="senior", **conditions)
    assert gain(report) == gain(plain) and set(report.groups) == {"True", "False"}
    seniors = aided.report(study, where={"senior": True}, **conditions)
    assert gain(seniors) == gain(report.groups["True"])


@pytest.mark.parametrize("zone", ["UTC", "America/New_York", "Asia/Kolkata", None])
def test_time_zones(zone):
    # New York's clocks go back in the middle of these times, and the rows are out of order.
    times = pd.date_range("2025-11-02 04:00", periods=40, freq="7min", tz="UTC")
    log = pd.DataFrame({"item": np.arange(40) // 2, "reviewer": ["ann", "bob"] * 20})
    log["action"] = ["approve", "reject", "approve", "approve"] * 10
    log["time"] = times
    log = log.sample(frac=1, random_state=1)
    expected = aided.report(log)
    assert aided.report(log.assign(time=log.time.to_numpy()[::-1])).metrics != expected.metrics
    log["time"] = log.time.dt.tz_convert(zone)
    assert same_as_its_csv(log).metrics == expected.metrics


def test_an_index_is_a_column_only_if_it_has_a_name():
    sheet = pd.DataFrame({"item": range(6), "ann": list("aabbab"), "bob": list("abbbab")})
    sheet = sheet.iloc[[4, 0, 2, 1]]
    expected = same_as_its_csv(sheet, kind="labels")
    assert aided.report(sheet.set_index("item"), kind="labels") == expected


def test_a_column_of_mixed_types(study):
    study["decision"] = study.decision.astype(object)
    study.loc[3, "decision"], study.loc[5, "decision"] = "timeout", None
    study.to_csv("saved.csv", index=False)
    assert aided.report(study) == aided.report("saved.csv")


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_one_library_is_enough(study, library):
    study.to_csv("study.csv", index=False)
    script = f"""
import sys
sys.modules.update(dict.fromkeys({{"pandas", "polars", "pyarrow"}} - {{"{library}"}}))
import aided, {library}
report = aided.report({library}.read_csv("study.csv"))
assert report == aided.report("study.csv")
assert isinstance(report.to_frame(), {library}.DataFrame)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def twins(frame):
    """The frame in each form that is not saved as CSV here."""
    columns = frame.to_dict("list")
    arrays = {name: frame[name].to_numpy() for name in frame}
    return [frame, columns, arrays, pl.from_pandas(frame), pa.Table.from_pandas(frame)]


def test_dates_are_spelled_as_their_library_saves_them(study):
    study["day"] = pd.to_datetime(["2024-01-05", "2024-01-06"]).repeat(60)
    assert set(same_as_its_csv(study, by="day").groups) == {"2024-01-05", "2024-01-06"}
    study["day"] += pd.Timedelta(hours=9)
    same_as_its_csv(study, by="day")
    study["day"] = study.day.dt.tz_localize("Europe/Paris")
    same_as_its_csv(study, by="day")


def test_periods_and_bins_are_their_labels(study):
    study["month"] = pd.PeriodIndex(["2024-01", "2024-02"], freq="M").repeat(60)
    study["bin"] = pd.cut(study.person, [-1, 5, 12])
    study.to_csv("saved.csv", index=False)
    for by in ["month", "bin"]:
        expected = aided.report("saved.csv", by=by)
        assert aided.report(study, by=by) == aided.report(pa.table(study), by=by) == expected


def test_durations_are_seconds(study):
    study["seconds"] = study.seconds.round().mask(study.index % 7 == 0) + 0.25
    expected = aided.report(study)
    for table in twins(study.assign(seconds=pd.to_timedelta(study.seconds, unit="s"))):
        assert aided.report(table) == expected, type(table)


@pytest.mark.parametrize("kind", [list, np.array])
def test_lists_in_cells(kind):
    labels = [["a", "b"], ["a"], ["c d"], ["c d", "it's"], ["a"], ["a"]]
    sheet = pd.DataFrame({"item": [1, 1, 2, 2, 3, 3], "rater": list("xyxyxy"), "label": labels})
    expected = aided.report(sheet.explode("label"), multi_label=True)
    sheet["label"] = sheet.label.map(kind)
    for table in [*twins(sheet), pa.table(sheet).to_pandas(types_mapper=pd.ArrowDtype)]:
        assert aided.report(table, multi_label=True).metrics == expected.metrics, type(table)


@pytest.mark.parametrize(
    "ids",
    [
        [uuid.UUID(int=1), uuid.UUID(int=2)],
        [2**63 + 1, 2**63 + 2],
        [2**100, 2**100 + 1],
        [datetime.date(2024, 1, 5), datetime.date(2024, 1, 6)],
    ],
)
def test_ids_keep_their_text(ids):
    columns = {"case": ids}
    for table in [columns, pd.DataFrame(columns), pl.DataFrame(columns)]:
        drawn = aided.assign(table, people=1, seed=1)
        assert sorted(drawn.to_dict()["case"]) == [str(it) for it in ids], type(table)


def test_bytes_and_large_whole_floats(study):
    cases = pd.DataFrame({"case": [1e16, 2e16], "text": [b"caf\xc3\xa9", b"\xff"]})
    for table in twins(cases):
        drawn = aided.assign(table, people=1, seed=1).to_dict()
        pairs = sorted(zip(drawn["case"], drawn["text"], strict=True))
        assert pairs == [("1" + "0" * 16, "café"), ("2" + "0" * 16, "ff")], type(table)


def test_a_frame_can_be_joined(study):
    expected = aided.report(study).metrics
    cases, rest = study[["case", "reference"]][:10], study.drop(columns="reference")
    cases.to_csv("cases.csv", index=False)
    joins = [cases, [cases], (cases, "case"), [(pl.from_pandas(cases), "case")], {"case": cases}]
    for join in [*joins, cases.to_dict("list"), {"cases.csv": "case"}, ["cases.csv:case"]]:
        assert aided.report(rest, join=join).metrics == expected
    with pytest.raises(aided.Error, match="it shares `case`, `reference`"):
        aided.report(study, join=cases)


def test_a_frame_can_be_the_assigned_sheet():
    sheet = aided.assign({"case": range(8), "reference": ["+ve", "-ve"] * 4}, people=3, seed=1)
    sheet.write_csv("sheet.csv")
    returned = sheet.to_frame()[["person", "case"]].assign(decision="+ve")[:-2]
    expected = aided.report(returned, assigned="sheet.csv", positive="+ve")
    assert "not_returned" in [note["code"] for note in expected.notes]
    for assigned in [sheet, sheet.to_dict(), sheet.to_frame("polars")]:
        assert aided.report(returned, assigned=assigned, positive="+ve") == expected
