"""The parts of a result, whose attributes are the fields of its JSON."""

import copy
from typing import Any, Literal, TypeAlias

Verdict: TypeAlias = Literal["PASS", "FAIL", "INSUFFICIENT_EVIDENCE", "MANUAL_REVIEW"]


class Record:
    """Each field is an attribute and a key. One that a class declares is None if it is absent."""

    def __init__(self, fields: dict[str, Any]) -> None:
        self._fields = fields

    def to_dict(self) -> dict[str, Any]:
        """The fields, as `--json` prints them."""
        return copy.deepcopy(self._fields)

    def __getitem__(self, name: str) -> Any:  # noqa: ANN401
        return self._fields[name]

    def __contains__(self, name: str) -> bool:
        return name in self._fields

    def __getattr__(self, name: str) -> Any:  # noqa: ANN401
        if not name.startswith("_"):
            if name in self._fields:
                return self._fields[name]
            if any(name in getattr(it, "__annotations__", ()) for it in type(self).__mro__):
                return None
        raise AttributeError(f"this {type(self).__name__} has no field `{name}`")

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._fields]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Record) and self._fields == other._fields

    def __bool__(self) -> bool:
        """False for any verdict but PASS, so that `if aided.gate(...)` lets nothing through."""
        return bool(self._fields.get("verdict", "PASS") == "PASS")

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={value!r}" for name, value in self._fields.items())
        return f"{type(self).__name__}({fields})"


class Interval(Record):
    """The interval for a mean. With no values, it is the whole range and has no estimate."""

    estimate: float | None
    lower: float
    upper: float
    method: str
    confidence: float


class Measure(Record):
    """One metric on one table. Where a figure is None, `reason` says why."""

    estimate: float | None
    lower: float | None
    upper: float | None
    method: str
    reason: str | None
    hold: dict[str, Any] | None


class Ruling(Record):
    """One rule of a policy, decided."""

    id: str
    metric: str
    verdict: Verdict
    reason: str
    method: str
    estimate: float | None
    lower: float | None
    upper: float | None
    people_planned: int | None


class Row(Record):
    """One method in one cell of an audit. Its fields are those of results.json."""

    block: str
    cell_id: str
    cell: dict[str, Any]
    metric: str
    method: str
    finding: Literal["upheld", "unresolved", "refuted"]
    replications: int
    undefined: int
    truth: float | None
    coverage: float | None
    mean_width: float | None
    width_se: float | None
    bias: float | None
    bias_se: float | None
    empirical_se: float | None
    empirical_se_mcse: float | None
    model_se: float | None
    model_se_mcse: float | None
    rmse: float | None
    rmse_mcse: float | None
    bias_eliminated_coverage: float | None
    bias_eliminated_coverage_mcse: float | None
    pass_rate: float | None
    coverage_difference: float | None
    coverage_difference_mcse: float | None
    width_difference: float | None
    width_difference_mcse: float | None
    pass_rate_difference: float | None
    pass_rate_difference_mcse: float | None
    first_miss: int | None
    errors: int | None
    first_error: dict[str, Any] | None


class Search(Record):
    """The search for the world in which one entry of a block does worst."""

    block: str
    metric: str
    method: str
    claim: str
    limit: float
    worlds: int
    studies: int
    finding: Literal["refuted", "not_found"]
    worst: dict[str, Any]
    counter_example: dict[str, Any] | None
    errors: int | None
    first_error: dict[str, Any] | None


class Findings(Record):
    """The measures of a table, or of one group of its rows."""

    kind: str
    answer: str
    confidence: float
    can_decide: list[str]
    notes: list[dict[str, Any]]

    @property
    def metrics(self) -> dict[str, Measure]:
        """Each metric's measure, by its name."""
        return {name: Measure(it) for name, it in self._fields.get("metrics", {}).items()}

    @property
    def groups(self) -> dict[str, "Findings"]:
        """With `by`, the findings for each value of that column."""
        return {value: Findings(it) for value, it in self._fields.get("groups", {}).items()}

    @property
    def contrasts(self) -> list["Findings"]:
        """With `arms`, the findings for each pair of them."""
        return [Findings(it) for it in self._fields.get("contrasts", [])]
