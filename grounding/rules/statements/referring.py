"""Whether some words stand for a record itself, and not for a thing in its story."""

from grounding.evidence.clauses import Clause
from grounding.evidence.dossiers import Dossier
from grounding.evidence.english import WORD, stem, word_set
from grounding.evidence.statements import Statements

ADVERBS = "still|now|currently|already|also|both|all|only|just|officially|fully|finally|since"
_SKIPPED = word_set(
    f"""{ADVERBS.replace("|", " ")} and but is are was were has have had been being remains remain
    stays stay sits sitting marked showing listed flagged as in at an the should will"""
)
_VERBS = ("is ", "are ", "was ", "were ", "has ", "have ")
_SEVERAL = word_set("one another both two three four five six several other")
_STAND_INS = word_set(
    "it which they ticket case request incident complaint query job deal status state priority"
)


def _head_of(clause: Clause) -> Clause | None:
    """Of "is due" in "Their payment, close to $900, is due", the first words."""
    clauses = clause.sentence.clauses
    is_resumed = len(clauses) > 2 and clause is clauses[2] and clause.text.startswith(_VERBS)
    is_cited = any(other.citations for other in clauses[:2])
    return clauses[0] if is_resumed and not is_cited else None


def names_the_record(statements: Statements, clause: Clause, end: int, dossier: Dossier) -> bool:
    """Whether the clause's words up to `end` end in a name for the record, or there are none."""
    before = statements.own_text(clause)[max(end - 200, 0) : end]
    words = list(WORD.finditer(before))
    # In "the generator at Prairie Equine is", the customer's name only says which.
    theirs = frozenset().union(*(parent.name_stems for parent in dossier.parents))
    while words and (
        words[-1][0].lower() in _SKIPPED
        or (words[-1][0].istitle() and stem(words[-1][0]) in theirs - dossier.title_stems)
    ):
        words.pop()
    if not words:
        head = _head_of(clause)
        return not head or names_the_record(statements, head, len(head.text), dossier)
    last_ends = clause.span.start + end - len(before) + words[-1].end()
    if any(last_ends <= c.span.end <= clause.span.start + end for c in clause.citations):
        return True
    *earlier, last = (word[0].lower() for word in words)
    if not clause.citations and not _SEVERAL.isdisjoint(earlier[-2:]) and len(clause.subject) == 1:
        return stem(last) in dossier.title_stems and stem(last) not in statements.matcher.labels
    if last == "one":
        return earlier[-1:] in (["that"], ["this"])
    if last in _STAND_INS or dossier.type.name in statements.matcher.labels.get(stem(last), ()):
        return True
    if words[-1][0].istitle() and last in statements.matcher.names:
        return False  # "Only Carrie has signed."
    # A case's notes are full of other things that can be open or due. An order's are not.
    return stem(last) in (dossier.title_stems if dossier.type.work else dossier.own_stems)
