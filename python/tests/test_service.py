"""The escalator and the router, held to what the commands answer."""

import json
import pickle
import subprocess
from pathlib import Path

import pandas as pd
import pytest

import aided


def test_an_escalator_answers_as_a_live_run_does_across_a_save(command):
    command("init --example escalation")
    cases = pd.read_csv("cases.csv").head(900)
    escalator, lines, answers = aided.Escalator(seed=3), [], []
    for place, case in enumerate(cases.itertuples()):
        if place == 600:
            escalator.save("state.jsonl")
            escalator = pickle.loads(pickle.dumps(aided.Escalator.load("state.jsonl")))
        features = [case[-2], case[-1]]
        answers.append(escalator.decide(place, case.probability, features))
        lines.append({"id": place, "probability": case.probability, "features": features})
        if answers[-1].query:
            assert escalator.waiting() == [str(place)]
            escalator.observe(place, case.label)
            lines.append({"id": place, "label": case.label})
    live = subprocess.run(
        [command.path, "escalate", "--live", "--state", "live.jsonl", "--seed", "3"],
        input="\n".join(map(json.dumps, lines)),
        capture_output=True,
        text=True,
        check=True,
    )
    decided = [it for it in map(json.loads, live.stdout.splitlines()) if "query" in it]
    assert answers == [(it["query"], it["prediction"], it["confidence"]) for it in decided]
    assert not all(it.query for it in answers)
    assert "600 cases" in command("report state.jsonl")


def test_an_escalator_refuses_bad_input_and_replaces_only_its_own_file():
    escalator = aided.Escalator()
    for call in [lambda: escalator.decide("a", 1.5), lambda: escalator.observe("unknown", True)]:
        with pytest.raises(aided.Error):
            call()
    Path("mine.txt").write_text("mine")
    for call in [escalator.save, aided.Escalator.load, aided.Router.load]:
        with pytest.raises(aided.Error):
            call("mine.txt")
    assert Path("mine.txt").read_text() == "mine"
    escalator.save("state.jsonl")
    escalator.save("state.jsonl")


def test_a_loaded_router_routes_as_the_command_does(command):
    command("init --example routing")
    command(
        "defer past.csv --label fraud --score score --route new.csv --capacity 60 --out who.csv"
    )
    for _ in range(2):
        aided.Router(pd.read_csv("past.csv"), label="fraud", score="score").save("router.json")
    routed = aided.Router.load("router.json").route(pd.read_csv("new.csv"), capacity=60)
    assert routed.to_dict()["decider"] == list(pd.read_csv("who.csv")["decider"])
