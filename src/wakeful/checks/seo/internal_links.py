"""The `internal-links` check."""

from wakeful.checks.verdicts import Examiner, Verdict

EXAMINER = Examiner[None](lambda _: Verdict())
