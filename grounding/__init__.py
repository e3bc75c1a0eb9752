"""Checks a model-written briefing against a company's records. These names are the public API."""

from grounding.errors import LimitExceeded, ProfileError, RecordsUnavailable
from grounding.examination import check
from grounding.kinds import Kind
from grounding.profile import Profile, RecordType, load_profile
from grounding.records import Records
from grounding.report import Finding, References, Report, Verdict
from grounding.sql import SqlRecords

__all__ = [
    "Finding",
    "Kind",
    "LimitExceeded",
    "Profile",
    "ProfileError",
    "RecordType",
    "Records",
    "RecordsUnavailable",
    "References",
    "Report",
    "SqlRecords",
    "Verdict",
    "check",
    "load_profile",
]
