"""A caller's own methods and worlds."""

import json
import math
import random
import re
import signal
import statistics
import subprocess
import sys
import traceback
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import aided

GAIN = "accuracy_difference"


def grid(*methods, metric=GAIN, **keys):
    entries = [{"metric": metric, "method": method} for method in methods]
    return {"replications": 200, "base": {"people": 5}, "intervals": entries} | keys


def coins(parameters, seed):
    """The output mends the one decision of each person whose coin comes up heads."""
    random.seed(seed)
    heads = [int(random.random() < 0.5) for _ in range(parameters["people"])]
    table = pd.DataFrame({"person": range(len(heads)), "decision_with": heads})
    return table.assign(case=1, decision_without=0, reference=1), {GAIN: 0.5}


def test_students_t_written_in_python_gives_the_figures_of_the_built_in_one():
    def student(study):
        mean, se = statistics.mean(study.gains), statistics.stdev(study.gains) / math.sqrt(5)
        reach = 2.7764451051977987 * se
        return {"lower": mean - reach, "upper": mean + reach, "estimate": mean, "se": se}

    built_in, own = aided.audit(grid("t", "own", baseline="t"), methods={"own": student}).results
    for name in ["coverage", "mean_width", "bias", "model_se", "rmse"]:
        assert own[name] == pytest.approx(built_in[name], abs=1e-8)
    assert own.coverage_difference == 0 and built_in.coverage_difference is None


@pytest.mark.parametrize(
    "answer", [(-1, 1), [-1, 1.0], np.array([-1, 1]), {"lower": -1, "upper": 1}]
)
def test_forms_of_an_answer(answer):
    mine = {"mine": lambda study: answer if study.seed % 2 else None}
    [row] = aided.audit(grid("mine"), methods=mine).results
    assert (row.coverage, row.mean_width) == (1, 2) and 60 < row.undefined < 140


@pytest.mark.parametrize(
    ("world", "metric", "base"),
    [("study", GAIN, {}), ("review", "override_rate", {}), ("labels", "human_f1", {"items": 9})],
)
def test_a_method_sees_the_rows_that_simulate_gives(world, metric, base):
    seen = []
    mine = {"mine": lambda study: seen.append(study.rows) or (0, 1)}
    one = grid("mine", metric=metric, world=world, base=base, replications=1)
    [row] = aided.audit(one, methods=mine).results
    assert seen == [aided.simulate(one, cell=row.cell_id, replication=0, methods=mine).to_dict()]


def test_a_world_with_a_global_generator_gives_the_same_bytes_on_any_threads():
    hopeful = {"hopeful": lambda study: np.mean(study.gains) + np.array([-0.15, 0.15])}
    functions = {"methods": hopeful, "worlds": {"coins": coins}}
    tossed = grid("betting", "hopeful", world="coins", replications=400)
    results = aided.audit(tossed, threads=4, out="many", **functions)
    aided.audit(tossed, threads=1, out="one", replications=150, **functions)
    aided.audit(tossed, threads=1, out="one", extend=True, **functions)
    assert Path("one/results.json").read_bytes() == Path("many/results.json").read_bytes()
    # It covers when two or three coins of five come up heads.
    assert results.results[1].coverage == pytest.approx(20 / 32, abs=0.08)
    assert aided.verify("many", **functions).verdict == "PASS"
    assert "worst-cell.svg" in results.charts() and "aided simulate" not in repr(results)


def test_a_metric_of_ones_own_has_the_measures_of_its_closed_form():
    def normal(parameters, seed):
        return {"x": np.random.default_rng(seed).normal(3, 2, 4)}, {"centre": 3}

    def shifted(study):
        mean = statistics.mean(study.rows["x"]) + 1
        return {"lower": mean - 1.96, "upper": mean + 1.96, "se": 1}

    own = grid("shifted", metric="centre", world="normal", replications=3000, measures="all")
    [row] = aided.audit(own, methods={"shifted": shifted}, worlds={"normal": normal}).results
    for name, truth in [("empirical_se", 1), ("rmse", 2**0.5), ("bias_eliminated_coverage", 0.95)]:
        assert abs(row[name] - truth) < 3 * row[f"{name}_mcse"]
    assert row.model_se == 1 and row.coverage == pytest.approx(0.83, abs=0.025)


@pytest.mark.parametrize("threads", [1, 4])
def test_exceptions_are_counted_and_the_first_names_its_study(threads):
    raised = []

    def fragile(study):
        if study.seed % 40 == 0:
            raised.append(study.seed)
            raise ZeroDivisionError(sorted(study.gains))
        return 0, 1

    row = aided.audit(grid("fragile"), methods={"fragile": fragile}, threads=threads).results[0]
    assert row.errors == len(raised) > 0
    kind, gains = row.first_error["message"].split(": ")
    assert kind == "ZeroDivisionError"
    number = row.first_error["replication"]
    rows = aided.simulate(grid("t"), cell=row.cell_id, replication=number).to_frame()
    means = (
        (rows.decision == rows.reference).groupby([rows.person, rows.condition]).mean().unstack()
    )
    assert json.loads(gains) == pytest.approx(sorted(means["with"] - means["without"]))


def test_an_exception_in_every_study_comes_back_with_its_traceback():
    def broken(study):
        return 1 / 0

    with pytest.raises(aided.Error, match=r"in cell \w+, replication 0") as caught:
        aided.audit(grid("broken"), methods={"broken": broken})
    cause = caught.value.__cause__
    assert caught.value.kind == "external" and isinstance(cause, ZeroDivisionError)
    assert traceback.extract_tb(cause.__traceback__)[-1].name == "broken"


@pytest.mark.parametrize("upper", [None, math.inf])
def test_an_open_bound_makes_an_interval_one_sided(upper):
    row = aided.audit(grid("mine"), methods={"mine": lambda study: (-1, upper)}).results[0]
    assert (row.one_sided, row.limit, row.coverage) == (200, pytest.approx(0.05), 1)


def test_a_search_runs_on_a_callers_method_and_world():
    def narrow_for_few(study):
        return (0.6, 1) if len(study.gains) < 8 else (0, 1)

    hunt = grid("mine", world="coins", base={}, search={"people": {"from": 3, "to": 30}})
    functions = {"methods": {"mine": narrow_for_few}, "worlds": {"coins": coins}}
    found = aided.audit(hunt | {"budget": 1000}, **functions).searches[0]
    assert (found.finding, found.counter_example["cell"]) == ("refuted", {"people": 3})
    cell = {found.block: found.counter_example["cell"]}
    study = aided.simulate(hunt, cell=cell, replication=0, **functions)
    assert study.to_dict()["person"] == [0, 1, 2]


def test_worlds_are_made_like_a_frame_and_verified_against_it():
    table = coins({"people": 30}, 1)[0].rename(columns={"person": "reader"})
    results = aided.audit(like=table, map={"person": "reader"}, replications=200, out="out")
    assert results.results[0].truth == pytest.approx(table.decision_with.mean())
    assert aided.verify("out", like=table)
    with pytest.raises(aided.Error, match="no keyword `map`"):
        aided.audit(grid("t"), map={"person": "reader"})


def test_a_run_stops_when_resolved_and_is_verified_afresh():
    entry = {"metric": GAIN, "expect": "holds"}
    row = aided.audit({"intervals": [entry]}, until_resolved=True, out="out").results[0]
    assert row.finding == "upheld" and row.replications < 1000
    assert aided.verify("out", fresh=True, seed=5).files[0]["fresh"]["seed"] == 5


def test_the_worst_case_of_a_callers_method_is_exact():
    # The least gain is above the mean when all three people have the greater of two gains.
    found = aided.worst_case(lambda study: (min(study.gains), 1), people=3, least_share=0.2)
    assert not found and found.lower_miss == pytest.approx(0.8**3, abs=1e-6)


@pytest.mark.parametrize(
    ("world", "words", "cause"),
    [
        (lambda parameters, seed: parameters["peple"], "KeyError: 'peple'", KeyError),
        (lambda parameters, seed: {"a": [1]}, "must return (frame, truths)", TypeError),
        (lambda *given: (coins(*given)[0], {}), "no true value", type(None)),
    ],
)
def test_a_broken_world_is_named_with_its_study(world, words, cause):
    with pytest.raises(aided.Error, match=re.escape(words)) as caught:
        aided.audit(grid("t", world="mine"), worlds={"mine": world}, threads=1)
    assert re.search(r"replication 0 of the world `mine`.*\n.*in cell \w+", str(caught.value))
    assert isinstance(caught.value.__cause__, cause)


@pytest.mark.parametrize("answer", [0.5, (1, 0), (0, math.nan), "ab"])
def test_an_answer_that_is_no_interval_stops_the_run(answer):
    with pytest.raises(aided.Error, match=r"the method `mine` .* replication 0"):
        aided.audit(grid("mine"), methods={"mine": lambda study: answer}, threads=1)


def test_a_function_that_the_grid_leaves_out_and_stale_work_are_warned_of():
    with pytest.warns(match="does not name `mine`"):
        aided.audit(grid("t"), methods={"mine": print})
    broken = {"grid": grid("t", world="mine"), "worlds": {"mine": len}, "out": "out"}
    with pytest.raises(aided.Error):
        aided.audit(**broken)
    with pytest.warns(match="stopped run"), pytest.raises(aided.Error):
        aided.audit(**broken)


LONG = grid("t", replications=10**9)


@pytest.mark.parametrize(
    "call",
    [
        f"aided.audit({LONG})",
        f"aided.audit({grid('mine')}, methods={{'mine': lambda study: time.sleep(600)}})",
        "aided.plan(gain=0.02, method='gaffke', cases=range(10, 200, 10))",
    ],
    ids=["built-in", "slow method", "plan"],
)
def test_ctrl_c_stops_long_work(call):
    # The timer can raise the signal only if the work has let go of the GIL.
    script = f"""
import aided, signal, threading, time
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.3, lambda: signal.pthread_kill(threading.main_thread().ident, 2)).start()
{call}
"""
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, timeout=30, check=False
    )
    assert done.returncode == -signal.SIGINT and b"KeyboardInterrupt" in done.stderr
