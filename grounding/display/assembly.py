"""Turns an examination into what a review page shows."""

from collections.abc import Sequence

from grounding.check import Examination
from grounding.citations.resolver import Resolver
from grounding.display.cards import card_for
from grounding.display.claims import MAX_CLAIMS, Sentences
from grounding.display.html import CardMark, Highlight, QuietMark, to_html
from grounding.display.sentences import agreeing, as_read, number_at, unsourced
from grounding.display.stored import Annotations, Claim, DroppedRow, StoredFix, Unsourced
from grounding.evidence.pairing import RowChange
from grounding.evidence.prompt_rows import PromptRow
from grounding.fixes.fix import Fix
from grounding.fixes.suggest import suggest_fixes
from grounding.records.record import Record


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
    source = briefing.resolver.source
    cited_types = {c.type for c in briefing.citations if c.lookups and c.type}
    exports = {t.label: source.exported_at(t) for t in cited_types if source.is_snapshot(t)}
    document, spans = briefing.document, briefing.choosable
    agreed, doubted = agreeing(examination), unsourced(briefing)
    quiet = [QuietMark(span, "agrees") for span in agreed]
    quiet += [QuietMark(span, "unsourced") for span in doubted or ()]
    listed = (Unsourced(number_at(spans, s.start), as_read(document, s)) for s in doubted or ())
    return Annotations(
        html=to_html(document, briefing.profile.base_url, [*highlights, *quiet], marks, spans),
        cards=tuple(card_for(record, briefing.resolver) for record in positions),
        fixes=tuple(_stored(fix, briefing.resolver) for fix in suggest_fixes(examination)),
        dropped_rows={
            position: _as_sent(change.expected)
            for position, (fault, *_) in enumerate(examination.faults)
            if isinstance(change := fault.about, RowChange) and change.found is None
        },
        claims=tuple(dict.fromkeys(claims))[-MAX_CLAIMS:],
        kept_claims=tuple(sentences.kept(earlier_claims)) if sentences else (),
        exports={label: time for label, time in sorted(exports.items()) if time},
        agreed=len(agreed) if briefing.statements.is_english else None,
        unsourced=None if doubted is None else tuple(listed),
    )


def _stored(fix: Fix, resolver: Resolver) -> StoredFix:
    card = card_for(fix.record, resolver) if fix.record else None
    return StoredFix(fix.finding, fix.kind, fix.label, fix.edits, card, fix.struck_rows, fix.goes)


def _as_sent(row: PromptRow) -> DroppedRow:
    return DroppedRow(row.read.shown(row.table.header), row.read.shown(row.source_cells))
