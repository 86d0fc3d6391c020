import json
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


class Command:
    """The `aided` command that the package installed."""

    path = Path(sys.executable).with_name("aided")

    def run(self, line):
        return subprocess.run(
            [self.path, *line.split()], capture_output=True, encoding="utf-8", check=False
        )

    def __call__(self, line):
        done = self.run(line)
        assert done.returncode in (0, 1, 3, 4), done.stderr
        return done.stdout

    def json(self, line):
        return json.loads(self(f"{line} --json"))


@pytest.fixture
def command():
    return Command()


@pytest.fixture
def repository():
    return Path(__file__).parents[2]
