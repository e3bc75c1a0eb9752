"""What a review page shows beyond the report. Checks store these, so fields only get added."""

from dataclasses import dataclass, field
from datetime import datetime

from grounding.fixes.fix import Edit, Excerpt, FixKind


@dataclass(frozen=True)
class Card:
    """A record as the check saw it."""

    type: str
    name: str
    title: str
    url: str
    facts: tuple[tuple[str, str], ...]
    """State, owner, what it belongs to and its `show` columns, as (label, value)."""


@dataclass(frozen=True)
class StoredFix:
    """A `Fix`, with its record as a card."""

    finding: int
    kind: FixKind
    label: str
    edits: tuple[Edit, ...]
    card: Card | None = None
    struck_rows: tuple[str, ...] = ()
    goes: Excerpt = field(default_factory=Excerpt)


@dataclass(frozen=True)
class Claim:
    """A sentence that rested on a fabricated reference."""

    words: str
    """The sentence without its citations."""
    cited: str
    citations: int
    neighbours: tuple[str, ...] = ()
    """Similar sentences that stood beside it, and so are not what became of it."""


@dataclass(frozen=True)
class KeptClaim:
    """A sentence that is still there after its fabricated reference was deleted."""

    sentence: str
    cited: str
    line: int


@dataclass(frozen=True)
class DroppedRow:
    """A dropped row as it should have been."""

    header: tuple[str, ...]
    cells: tuple[str, ...]


@dataclass(frozen=True)
class Unsourced:
    """Words that tell a fact which nothing in the input supports. They are no finding."""

    sentence: int
    text: str


@dataclass(frozen=True)
class Annotations:
    html: str = ""
    """The rendered briefing.

    Highlights are `<mark class="fatal|lesser" data-findings="0 3">`, and the first of finding N
    follows `<span id="highlight-N">`. Citations of real records are `<a>` or focusable `<span>`
    elements with `data-cards="0 1"`. Tables stand in `<div class="table-scroll">`.

    Each sentence is one `<span>` or `<tr>` with `data-sentence="N"`. Details that agree and words
    with no source are `<span class="agrees|unsourced">`, and the last piece of each is an `end`.
    """
    cards: tuple[Card, ...] = ()
    fixes: tuple[StoredFix, ...] = ()
    dropped_rows: dict[int, DroppedRow] = field(default_factory=dict)
    """By the finding's position."""
    claims: tuple[Claim, ...] = ()
    """Those of this revision and the earlier ones, for the next check to look for."""
    kept_claims: tuple[KeptClaim, ...] = ()
    exports: dict[str, datetime] = field(default_factory=dict)
    """When each cited type that comes from a file was imported."""
    agreed: int | None = None
    """How many stated details were compared and agree. None if sentences were not read."""
    unsourced: tuple[Unsourced, ...] | None = None
    """None if sources were not looked for."""

    @property
    def unsourced_sentences(self) -> int | None:
        return None if self.unsourced is None else len({each.sentence for each in self.unsourced})


@dataclass(slots=True)
class Quote:
    """A passage of the model's input, or the stretch of a long one that matches."""

    caption: str
    text: str


@dataclass(slots=True)
class SentenceEvidence:
    start: int
    end: int
    """Its place in `Document.text`, by which it is struck."""
    text: str
    findings: tuple[int, ...] = ()
    agreed: tuple[str, ...] = ()
    cards: tuple[int, ...] = ()
    quotes: tuple[int, ...] | None = ()
    """None past the limits, where nothing was looked for."""
    is_unsure: bool = False
    """Its cards are of what was last spoken of, which it may have left."""


@dataclass(frozen=True)
class Evidence:
    """What each sentence rests on. It quotes the input, so it is kept only as long as that is."""

    sentences: tuple[SentenceEvidence, ...] = ()
    cards: tuple[Card, ...] = ()
    quotes: tuple[Quote, ...] = ()
