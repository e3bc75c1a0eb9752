"""Awkward input at the limits, over ordinary input of its size, with highlights and fixes"""

import json
from functools import partial

from grounding import SqlRecords, load_profile
from grounding.check import examine
from grounding.display import annotate, gather_evidence
from tests.benchmarks import workload
from tests.benchmarks.measure import medians, ratio
from tests.support.crm import CRM, PROFILE

SIZE, INPUT_SIZE = 63_000, 1_900_000


def filled(piece, size=SIZE):
    """Paragraphs of two lines, each near the longest allowed. `{}` counts up."""
    lines, line, count = [], "", 1_000
    while sum(map(len, lines)) < size:
        line += piece.replace("{}", str(count := count + 1))
        if len(line) > 7_800:
            lines.append(line + "\n" * (1 + len(lines) % 2))
            line = ""
    return "".join(lines)[:size]


CONTENTS = {
    "emphasis": filled("*a* "),
    "unclosed emphasis": filled("*a _b "),
    "escapes": filled("\\*"),
    "code spans": filled("`a` "),
    "brackets": filled("[[a]("),
    "links": filled("[a](b) "),
    "misshapen links": filled("[a](order/{}) "),
    "digits": filled("1 "),
    "invented numbers": filled("SO{} "),
    "real numbers": filled("CN{} "),
    "real case numbers": filled("TTK100{} "),
    "invented case numbers": filled("TTK900{} "),
    "invented links": filled(f"{CRM}/quotes/{{}} "),
    "foreign ids": filled("case X-{} "),
    "wrong names": filled("Zyx Qwop (CN{}) "),
    "links with wrong names": filled("[Zyx Qwop](customers/{}) "),
    "amounts": filled("${}.17 "),
    "phone numbers": filled("312-556-{}, "),
    "clauses": filled("TTK1000101, a, "),
    "dates": filled("TTK1000101 read Monday, "),
    "misplaced sums": filled("TTK1000101 mat $1,860.50, "),
    "worked-out sums": filled("TTK1000101 5% more total ${}, "),
    "counts": filled("two open cases, "),
    "people": filled("TTK1000101 Paul Renner rang, "),
    "quotations": filled('said "the tile is wet {}" '),
    "promises": filled("TTK1000101 you promised a free mat, "),
    "leftovers": filled("a<eos>"),
    "table cells": "|a" * 32 + "\n" + "|-" * 32 + ("\n" + "|*a*b " * 32) * 310,
    "nested lists": ("- " * 16 + "\n") * 1_900,
}
NOTES = "TTK1000101\n" + "".join(
    f"- 2026-06-01 Paul Renner fitted {n} floor mats. A mat was ${n}, and is ${n + 7} each.\n"
    for n in range(100, 380)
)
RETOLD = {
    "sums": filled("TTK1000101 mats are ${}.37 each. "),
    "counts": filled("TTK1000101: {} mats are missing. "),
    "people": filled("TTK1000101: Joanne fitted the floor. "),
    "dates": filled("TTK1000101: the floor is fitted on Friday. "),
}
"""Each sentence is compared with all of `NOTES`."""
INPUTS = {
    "rows": "".join(
        f"| [TTK{n}](a) | b |\n" for n in range(1_000_000, 1_000_000 + INPUT_SIZE // 24)
    ),
    "numbers": " ".join(str(n * 7) for n in range(1_000_000, 1_000_000 + INPUT_SIZE // 8)),
    "notes on one record": "TTK1000101\n" + "- 2026-06-01 the mat read low\n" * (INPUT_SIZE // 30),
    "tags": "<a>x</a>" * (INPUT_SIZE // 8),
    "small objects": json.dumps([{"a": 1}] * (INPUT_SIZE // 10)),
    "long labels": json.dumps({"k" * (INPUT_SIZE // 2): [{}] * (INPUT_SIZE // 40)}),
    "open cells": 'a,"b\n' * (INPUT_SIZE // 5),
    "short lines": "".join(f"{n} ohms\n" for n in range(100_000, 100_000 + INPUT_SIZE // 12)),
}


def run(postgres, folder):
    profile, ordinary = load_profile(PROFILE), workload.briefing(8)
    with SqlRecords(workload.dense_crm(postgres, "crm_worst", 50_000)) as records:

        def whole(content, prompt):
            examination = examine(content, profile, records, prompt, [], ["7"], date="2026-06-10")
            annotate(examination)
            gather_evidence(examination)

        prompt, long_prompt = workload.prompt(3), workload.prompt(INPUT_SIZE // 17_000)
        awkward = {name: (content, prompt) for name, content in CONTENTS.items()}
        awkward |= {f"{name} against 280 notes": (text, NOTES) for name, text in RETOLD.items()}
        for name, texts in awkward.items():
            time = medians(11, worst=partial(whole, *texts), usual=partial(whole, ordinary, prompt))
            ratio(f"64 KB of {name}", time["worst"], time["usual"], 10)
        for name, text in INPUTS.items():
            time = medians(
                3, worst=partial(whole, ordinary, text), usual=partial(whole, ordinary, long_prompt)
            )
            ratio(f"A prompt of 1.9 MB of {name}", time["worst"], time["usual"], 10)
