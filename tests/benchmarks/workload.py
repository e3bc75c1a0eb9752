"""An ordinary briefing of 8 KB with 40 citations, its prompt of 17 KB, and the CRM behind them."""

import json
import random

from tests.support.crm import CRM, ROOT, Crm
from tests.support.texts import COVERAGE, STATISTICS

PROSE = (
    "The installer rang twice yesterday, and the homeowner wants the tile down by Friday. Go "
    "through the readings together, keep the tone calm, and write down what was agreed so that "
    "whoever takes the next call does not start again. "
)


def dense_crm(postgres, name, cases):
    crm = Crm(postgres.create_database(name))
    crm.execute((ROOT / "reviewqueue" / "demo" / "schema.sql").read_text(encoding="utf-8"))
    crm.execute(f"""
        INSERT INTO parties SELECT n, 'Larkspur Flooring', '(312) 555-0142', 'a@larkspur.example'
          FROM generate_series(1, {cases // 10}) n;
        INSERT INTO support_cases SELECT n, 'TTK' || (1000000 + n), 'Mat reads open circuit',
          'open', CASE WHEN n <= 1000 THEN 7 ELSE 8 + n % 500 END, 1 + n % {cases // 10}
          FROM generate_series(1, {cases}) n;
        INSERT INTO orders SELECT n, 'SO' || (700000 + n), 1 + n, 1740.50 + n
          FROM generate_series(1, {cases // 10}) n;
        ANALYZE;
    """)
    return crm.url


def briefing(times=1):
    return "\n".join(_day(100 + 10 * part) for part in range(times))


def prompt(times=1):
    return f"{COVERAGE}\n{STATISTICS}\n" + "\n".join(map(_record, range(100, 100 + 39 * times)))


def sources(kilobytes):
    return [_record(n) for n in range(1000, 1000 + kilobytes * 1024 // len(_record(1000)))]


def _day(first):
    items = [
        f"{n - first + 1}. [TTK{1_000_000 + n}]({CRM}/support_cases/{n}) for Larkspur Flooring "
        f"(CN{n + 1}): order SO{700_000 + n} came to ${1740.5 + n:,.2f}.\n"
        f"   - **Next:** {PROSE}\n"
        f"   - The mat read {n / 10} ohms{'; call (312) 555-0142' * (n % 3 == 0)}."
        for n in range(first, first + 10)
    ]
    notes = "\n\n".join([PROSE * 2] * 8)
    sections = ["# Daily focus", COVERAGE, "## Follow-ups", "\n".join(items), notes, STATISTICS]
    return "\n\n".join(sections)


def _record(n):
    ids = {"id": n, "case": f"TTK{1_000_000 + n}", "customer": f"CN{n + 1}"}
    order = {"order": f"SO{700_000 + n}", "total": 1740.5 + n, "phone": "312-555-0142"}
    # No two notes are alike, or the check would read them once.
    words = random.Random(n).sample(PROSE.split(), k=len(PROSE.split()))
    note = f"{' '.join(words)}\nThe mat read {n / 10} ohms. {' '.join(words)[:66]}"
    return json.dumps(ids | order | {"note": note})
