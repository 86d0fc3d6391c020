"""The escalation rule and the router, for a program that keeps them in its own process."""

import os
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from . import _native
from ._arguments import whole
from ._cells import spelled
from ._error import Error
from ._tables import Data, Path, Table, source

if TYPE_CHECKING:
    from typing_extensions import Self


class Decision(NamedTuple):
    """What to do with one case. `prediction` stands unless `query` says to ask a person."""

    query: bool
    prediction: bool
    confidence: float


class _Saved(ABC):
    """Something whose whole state is a JSON text of this `_kind`."""

    _kind: str

    @abstractmethod
    def __getstate__(self) -> str: ...

    @abstractmethod
    def __setstate__(self, saved: str) -> None: ...

    def save(self, path: Path) -> None:
        """Writes the state whole or not at all."""
        _replace(path, self.__getstate__(), self._kind)

    @classmethod
    def load(cls, path: Path) -> "Self":
        """One that goes on exactly as the saved one would have."""
        loaded = cls.__new__(cls)
        with open(path, encoding="utf-8", errors="replace") as file:
            loaded.__setstate__(file.read())
        return loaded


class Escalator(_Saved):
    """Chooses the cases that a person must see, so that few mistakes slip through.

    The expected share of all cases that are decided wrongly without a person is at most
    `tolerance`. Threads may share one escalator. By default the seed is a secret one. `save`
    writes the format of `aided escalate --live`.
    """

    _kind = "escalation_state"

    def __init__(
        self,
        tolerance: float = 0.05,
        *,
        policy: str = "tracking_se",
        seed: int | None = None,
        spot_checks: float | None = None,
    ) -> None:
        self._rule = _native.Escalator(tolerance, policy, whole("seed", seed), spot_checks)

    def decide(self, id: str | int, probability: float, features: Iterable[float] = ()) -> Decision:
        """Decides a case, given the AI's probability that its label is true."""
        return Decision(*self._rule.decide(str(id), probability, list(features)))

    def observe(self, id: str | int, label: bool | int) -> None:
        """Takes the person's label for a case that was queried. It may come late, or never."""
        if label not in (0, 1):
            raise Error(f"{label!r} is not a label; give True, False, 1 or 0")
        self._rule.observe(str(id), bool(label))

    def waiting(self) -> list[str]:
        """The ids of the queried cases that have no label yet, oldest first."""
        return self._rule.waiting()

    @property
    def warning(self) -> str | None:
        """A sentence, from the moment that the labels show the model to have got worse."""
        return self._rule.warning()

    def __getstate__(self) -> str:
        return self._rule.save()

    def __setstate__(self, saved: str) -> None:
        self._rule = _native.Escalator.restore(saved)


class Router(_Saved):
    """Learns from past decisions who decides which cases well, and then shares out new cases.

    `past` has a row for each case, with its features, its true label, and who decided what. The
    keywords are the flags of `aided defer --route`. What `save` writes names the people, and holds
    no case.
    """

    _kind = "router"

    def __init__(
        self,
        past: Data,
        *,
        label: str | None = None,
        positive: object = None,
        expert: str | None = None,
        decision: str | None = None,
        score: str | None = None,
        threshold: float | None = None,
        ignore: Iterable[str] = (),
        false_positive_cost: float | None = None,
    ) -> None:
        names = [label, None if positive is None else spelled(positive), expert, decision, score]
        ignored = [ignore] if isinstance(ignore, str) else list(ignore)
        self._model = _native.Router(source(past), names, ignored, threshold, false_positive_cost)

    def route(self, cases: Data, capacity: int | Mapping[str, int] | None = None) -> Table:
        """Each case's `decider`. `capacity` is the most cases for everybody, or for each name."""
        if isinstance(capacity, Mapping):
            given = [f"{name}={most}" for name, most in capacity.items()]
        else:
            given = [] if capacity is None else [str(capacity)]
        return Table(self._model.route(source(cases), given))

    def __getstate__(self) -> str:
        return self._model.save()

    def __setstate__(self, saved: str) -> None:
        self._model = _native.Router.restore(saved)


def _replace(path: Path, text: str, kind: str) -> None:
    target = os.path.realpath(path)
    if os.path.exists(target) and os.path.getsize(target):
        with open(target, "rb") as old:
            if f'"kind":"{kind}"'.encode() not in old.read(200):
                raise Error(f"{os.fspath(path)} holds something else, so it was not replaced")
    with tempfile.TemporaryDirectory(dir=os.path.dirname(target)) as folder:
        descriptor, draft = tempfile.mkstemp(dir=folder)
        with open(descriptor, "wb") as file:
            file.write(text.encode())
            file.flush()
            os.fsync(descriptor)
        os.replace(draft, target)
