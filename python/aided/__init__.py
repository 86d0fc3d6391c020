"""Tells whether people decide better with an AI system, and audits its own intervals.

`check`, `report` and `gate` take a data frame or a file. `plan` and `assign` prepare a study.
`audit` tests intervals on simulated studies, with methods and worlds of your own if you like, and
`simulate`, `verify`, `compare` and `read_results` work with what it found. `worst_case` is the exact
search for a method's worst population, and `mean` is one interval. `Escalator` and `Router` choose
who decides each case.
"""

from ._audits import audit, compare, read_results, simulate, verify, worst_case
from ._error import Error
from ._files import assign, check, gate, mean, plan, report
from ._native import VERSION as __version__
from ._native import Study
from ._records import Interval, Measure, Record, Row, Ruling, Search
from ._results import (
    AuditResults,
    Comparison,
    FileCheck,
    Plans,
    Report,
    Result,
    Verification,
    WorstCase,
)
from ._service import Decision, Escalator, Router
from ._tables import Assignment, Table

__all__ = [
    "Assignment",
    "AuditResults",
    "Comparison",
    "Decision",
    "Error",
    "Escalator",
    "FileCheck",
    "Interval",
    "Measure",
    "Plans",
    "Record",
    "Report",
    "Result",
    "Router",
    "Row",
    "Ruling",
    "Search",
    "Study",
    "Table",
    "Verification",
    "WorstCase",
    "__version__",
    "assign",
    "audit",
    "check",
    "compare",
    "gate",
    "mean",
    "plan",
    "read_results",
    "report",
    "simulate",
    "verify",
    "worst_case",
]
