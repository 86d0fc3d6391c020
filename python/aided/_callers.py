"""A caller's methods and worlds, and what a run may do."""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

from . import _native
from ._arguments import whole
from ._error import Error
from ._tables import InMemory, in_memory

Method: TypeAlias = Callable[[_native.Study], Sequence[float] | Mapping[str, float | None] | None]
World: TypeAlias = Callable[[dict[str, Any], int], tuple[InMemory, Mapping[str, float]]]


class Run:
    """The native module reads these attributes by name."""

    def __init__(
        self,
        methods: Mapping[str, Method] | None = None,
        worlds: Mapping[str, World] | None = None,
        threads: int | None = None,
        allow_commands: bool = False,
        allow_long: bool = False,
    ) -> None:
        for what, given in (("methods", methods or {}), ("worlds", worlds or {})):
            if not isinstance(given, Mapping) or not all(map(callable, given.values())):
                raise Error(f'`{what}` must map names to functions, as in {{"mine": function}}')
        self.methods = dict(methods or {})
        self.worlds = {name: _adapted(world) for name, world in (worlds or {}).items()}
        self.threads = thread_count(threads)
        self.allow_commands, self.allow_long = allow_commands, allow_long


def thread_count(threads: int | None) -> int | None:
    return whole("threads", threads, 1, 1024)


def _adapted(world: World) -> Callable[[str, int], object]:
    def draw(parameters: str, seed: int) -> object:
        match world(json.loads(parameters), seed):
            case (table, Mapping() as truths):
                return in_memory(table), dict(truths)
        raise TypeError("a world must return (frame, truths), where truths is a dict of numbers")

    return draw
