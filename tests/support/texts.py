"""Briefings about the records of tests/data/crm.sql, for rep 7."""

from tests.support.crm import CRM

CLEAN = f"Retest [TTK10001]({CRM}/support_cases/123) for CN42."
DEGRADED = f"- {CLEAN}\n- Phone about TTK10003.\n"
BLOCKED = f"- {CLEAN}\n- Phone them back about TTK99999 before noon.\n"
COVERAGE = """\
| Time | Covering | Note |
|---|---|---|
| 8:00 AM – 10:00 AM | Dana | |
| 10:00 AM – 12:30 PM | Marcus | |
| 1:00 PM – 5:00 PM | Dana | |
"""
STATISTICS = """\
| Metric | Yesterday | 7-day average |
|---|---|---|
| Calls presented | 41 | 38 |
| Calls taken | 36 | 35 |
| Calls missed | 3 | 2 |
"""
