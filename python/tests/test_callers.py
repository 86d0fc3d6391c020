"""A caller's own methods and worlds."""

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
def test_an_exception_comes_back_with_its_traceback_cell_and_replication(threads):
    def fragile(study):
        if study.seed % 40 == 0:
            raise ZeroDivisionError(sorted(study.gains))
        return 0, 1

    with pytest.raises(aided.Error) as caught:
        aided.audit(grid("fragile"), methods={"fragile": fragile}, threads=threads)
    cause = caught.value.__cause__
    assert caught.value.kind == "external" and isinstance(cause, ZeroDivisionError)
    assert traceback.extract_tb(cause.__traceback__)[-1].name == "fragile"
    cell, number = re.search(r"in cell (\w+), replication (\d+)", str(caught.value)).groups()
    rows = aided.simulate(grid("t"), cell=cell, replication=int(number)).to_frame()
    means = (
        (rows.decision == rows.reference).groupby([rows.person, rows.condition]).mean().unstack()
    )
    assert cause.args[0] == pytest.approx(sorted(means["with"] - means["without"]))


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


@pytest.mark.parametrize("answer", [0.5, (1, 0), (0, math.nan), (0, None), {"lower": 0}, "ab"])
def test_an_answer_that_is_no_interval_stops_the_run(answer):
    with pytest.raises(aided.Error, match=r"the method `mine` .* replication 0"):
        aided.audit(grid("mine"), methods={"mine": lambda study: answer}, threads=1)


def test_a_function_that_the_grid_leaves_out_and_stale_work_are_warned_of():
    with pytest.warns(match="does not name `mine`"):
        aided.audit(grid("t"), methods={"mine": print})
    with pytest.raises(aided.Error):
        aided.audit(grid("mine"), methods={"mine": len}, out="out")
    with pytest.warns(match="stopped run"):
        aided.audit(grid("mine"), methods={"mine": lambda study: None}, out="out")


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
