"""Picks the few passages of the input that a sentence rests on. Managers see no more than these."""

from collections.abc import Iterable
from dataclasses import dataclass
from operator import attrgetter

from grounding.display.shared_words import figures_of, places_of, terms_of
from grounding.evidence.dossiers import MAX_ENTRIES, Dossier
from grounding.evidence.english import stems
from grounding.evidence.entries import Entry
from grounding.evidence.passages import Passage
from grounding.evidence.statements import Statements
from grounding.lazy import cached_property
from grounding.wording import shortened

MAX_QUOTES = 4
"""For one sentence."""
MAX_QUOTE_CHARACTERS = 400
MAX_CAPTION_CHARACTERS = 80
MAX_WEIGHED = 8
"""Of the passages on other records that have a sentence's words."""
LEAD_IN = 60
_IS_ROW = attrgetter("is_row")


@dataclass(eq=False)
class _Piece:
    """A note, or a passage's short fields together."""

    passage: Passage
    text: str
    terms: frozenset[str]
    is_row: bool

    def around(self, terms: frozenset[str]) -> str:
        """Of a long one, the stretch that has most of these terms."""
        if len(self.text) <= MAX_QUOTE_CHARACTERS:
            return self.text
        places = sorted(self._places[term] for term in terms if term in self._places)[:50]
        reach = MAX_QUOTE_CHARACTERS - 2 * LEAD_IN
        first = max(places, key=lambda at: sum(0 <= p - at < reach for p in places), default=0)
        start = self.text.find(" ", first - LEAD_IN, first) + 1 or first if first > LEAD_IN else 0
        rest = "…" * bool(start) + self.text[start : start + MAX_QUOTE_CHARACTERS + 1]
        return shortened(rest, MAX_QUOTE_CHARACTERS)

    @cached_property
    def _places(self) -> dict[str, int]:
        return places_of(self.text)


class Quoter:
    def __init__(self, statements: Statements) -> None:
        self.statements = statements
        self._names = stems([*statements.matcher.names, *statements.dossiers.staff_words])
        self._pieces: dict[Entry, _Piece] = {}
        self._by_dossier: dict[Dossier, list[_Piece]] = {}
        self._by_place: dict[int, list[_Piece]] = {}
        self._captions: dict[Passage, str] = {}

    def quotes(self, terms: frozenset[str], subject: Iterable[Dossier]) -> list[tuple[str, str]]:
        """Captions and texts, the subject's first. Each shares more with the sentence."""
        own = [piece for dossier in subject for piece in self._of_dossier(dossier)]
        chosen, rest = self._cover(terms, own, 1, MAX_QUOTES) if own else ([], terms)
        # Two words may be chance where the subject has notes of its own.
        least = 3 if own else 2
        if len(rest) >= least and (room := MAX_QUOTES - len(chosen)):
            places = self.statements.concordance.likeliest(rest, MAX_WEIGHED, self._names)
            others = [piece for place in places for piece in self._at(place)]
            chosen += self._cover(rest, others, least, room)[0]
        return [(self._caption(piece.passage), piece.around(terms)) for piece in chosen]

    def row_of(self, dossier: Dossier) -> list[tuple[str, str]]:
        """Its own fields, as the input gave them."""
        rows = [piece for piece in self._of_dossier(dossier) if piece.is_row][:1]
        return [(self._caption(row.passage), row.around(frozenset())) for row in rows]

    def last_notes(self, subject: Iterable[Dossier]) -> list[tuple[str, str]]:
        """Captions and texts, whatever their words."""
        notes = [p for d in subject if not d.is_party for p in self._of_dossier(d) if not p.is_row]
        return [(self._caption(note.passage), note.around(frozenset())) for note in notes[-2:]]

    def _cover(
        self, terms: frozenset[str], pieces: list[_Piece], least: int, room: int
    ) -> tuple[list[_Piece], frozenset[str]]:
        chosen: list[_Piece] = []
        while pieces and len(chosen) < room and len(terms) >= least:
            # A name is in most of its customer's notes, and tells none from another.
            telling = terms - self._names
            scores = {
                piece: shared - piece.is_row / 2
                for piece in pieces
                if not terms.isdisjoint(piece.terms)
                and (shared := len(piece.terms & (terms if piece.is_row else telling))) >= least
            }
            if not scores:
                break
            best = max(scores, key=scores.__getitem__)
            del scores[best]
            chosen, pieces, terms = [*chosen, best], list(scores), terms - best.terms
        return sorted(chosen, key=_IS_ROW), terms

    def _of_dossier(self, dossier: Dossier) -> list[_Piece]:
        if dossier not in self._by_dossier:
            self._by_dossier[dossier] = self._of_entries(dossier.entries[:MAX_ENTRIES])
        return self._by_dossier[dossier]

    def _at(self, place: int) -> list[_Piece]:
        if place not in self._by_place:
            self._by_place[place] = self._of_entries(self.statements.concordance.entries_at(place))
        return self._by_place[place]

    def _of_entries(self, entries: Iterable[Entry]) -> list[_Piece]:
        made = self._pieces
        pieces = [made.get(e) or self._piece(e, e.passage) for e in entries if e.passage]
        return list(dict.fromkeys(pieces))

    def _piece(self, entry: Entry, passage: Passage) -> _Piece:
        if _is_a_cell(entry):
            cells = list(filter(_is_a_cell, passage.entries))
            text = " · ".join(map(str, cells))
            # Every record's row has the same labels.
            told = " ".join(cell.text for cell in cells) if passage.names else text
            self._pieces |= dict.fromkeys(cells, _Piece(passage, text, terms_of(told), True))
        else:
            terms = entry.stems | figures_of(entry.text)
            self._pieces[entry] = _Piece(passage, str(entry), terms, False)
        return self._pieces[entry]

    def _caption(self, passage: Passage) -> str:
        """Whose it is, or else the heading that it stands under."""
        if passage not in self._captions:
            owners = [dossier.record for dossier in self._owners.get(passage, ())]
            names = (owner.described if len(owners) == 1 else owner.name for owner in owners)
            caption = ", ".join(names) or passage.heading.rstrip().rpartition("\n")[2]
            self._captions[passage] = shortened(caption, MAX_CAPTION_CHARACTERS)
        return self._captions[passage]

    @cached_property
    def _owners(self) -> dict[Passage, list[Dossier]]:
        owners: dict[Passage, list[Dossier]] = {}
        for dossier in self.statements.dossiers:
            for passage in dossier.passages:
                owners.setdefault(passage, []).append(dossier)
        return owners


def _is_a_cell(entry: Entry) -> bool:
    """A short value, which means little without those beside it."""
    return entry.text.count(" ") < (6 if entry.label else 3)
