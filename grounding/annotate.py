"""Turns an examination into what a review page shows."""

from collections.abc import Sequence

from grounding.annotations import Annotations, Claim, DroppedRow
from grounding.cards import card_for
from grounding.claims import MAX_CLAIMS, Sentences
from grounding.examination import Examination
from grounding.fixes import suggest_fixes
from grounding.markup.html import CardMark, Highlight, to_html
from grounding.pairing import PromptRow
from grounding.records import Record
from grounding.rules.rows import RowChange


def annotate(examination: Examination, earlier_claims: Sequence[Claim] = ()) -> Annotations:
    briefing = examination.briefing
    if briefing is None:
        return Annotations(to_html(examination.document), claims=tuple(earlier_claims))
    positions: dict[Record, int] = {}
    marks = [
        CardMark(citation.span, positions.setdefault(record, len(positions)))
        for citation, record in briefing.cited
    ]
    highlights = [
        Highlight(span, position, finding.fatal)
        for position, finding in enumerate(examination.report.findings)
        for fault in examination.faults[position]
        for span in fault.spans
    ]
    has_claims = earlier_claims or any(finding.fatal for finding in examination.report.findings)
    sentences = Sentences(briefing) if has_claims else None
    claims = [*earlier_claims, *(sentences.claims(examination.faults) if sentences else ())]
    imported = {c.type for c in briefing.citations if c.lookups and c.type and not c.type.table}
    exports = {type_.label: briefing.resolver.records.exported_at(type_) for type_ in imported}
    return Annotations(
        html=to_html(examination.document, briefing.profile.base_url, highlights, marks),
        cards=tuple(card_for(record, briefing.resolver) for record in positions),
        fixes=tuple(suggest_fixes(examination)),
        dropped_rows={
            position: _as_sent(change.expected)
            for position, (fault, *_) in enumerate(examination.faults)
            if isinstance(change := fault.subject, RowChange) and change.found is None
        },
        claims=tuple(dict.fromkeys(claims))[-MAX_CLAIMS:],
        kept_claims=tuple(sentences.kept(earlier_claims)) if sentences else (),
        exports={label: time for label, time in sorted(exports.items()) if time},
    )


def _as_sent(row: PromptRow) -> DroppedRow:
    return DroppedRow(row.read.shown(row.table.header), row.read.shown(row.source_cells))
