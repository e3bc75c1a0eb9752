"""Pairs the precomputed rows of a prompt with the rows of a briefing's tables."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from grounding.evidence.columns import Cells, Layout, cell_at, find_layout
from grounding.evidence.prompt_rows import PromptRow, SourceTable, key_of, padded, read_rows
from grounding.lazy import cached_property
from grounding.markup.document import Document, Table, TableRow
from grounding.markup.folding import comparable
from grounding.profile import Profile


@dataclass(eq=False)
class BriefingRow:
    cells: Cells
    key: str
    row: TableRow
    table: Table


@dataclass
class Pairing:
    """The outcome for one `[tables.*]` entry."""

    name: str
    prompt_rows: list[PromptRow]
    headers: dict[Table, Cells]
    """Of all the briefing's tables."""
    table: Table | None = None
    """The briefing's table that pairs the most rows."""
    partners: dict[PromptRow, BriefingRow] = field(default_factory=dict)
    unpaired: list[BriefingRow] = field(default_factory=list)
    """Rows of `table` that have a key and no partner."""
    dropped: list[PromptRow] = field(default_factory=list)
    _layouts: dict[Hashable, Layout] = field(default_factory=dict)

    @property
    def label(self) -> str:
        return self.name.replace("_", " ")

    @property
    def left_over(self) -> list[BriefingRow]:
        """Only a table that pairs some row is surely the precomputed one, and is judged."""
        return self.unpaired if self.table in self._pairs_in else []

    def layout(self, row: PromptRow, table: Table) -> Layout:
        """Where this row's cells belong in one of the briefing's tables."""
        headings = row.table.headings
        sent = padded(headings, max(len(headings), len(row.cells), row.fixed_count))
        if (sent, table) not in self._layouts:
            pairs = [
                (expected.cells, found.cells)
                for expected, found in self._pairs_in.get(table, ())
                if expected.table.headings == headings
            ]
            self._layouts[sent, table] = find_layout(sent, self.headers[table], pairs)
        return self._layouts[sent, table]

    def home(self, sent: SourceTable) -> Table | None:
        """The briefing's copy of this table of the prompt, even if no row of it is left."""
        if copy := self._copies.get(sent):
            return copy
        if not sent.headings:
            return self.table
        wanted = set(map(str.casefold, sent.headings))
        unpaired = (table for table in self.headers if table not in self._pairs_in)
        return next(
            (t for t in unpaired if wanted <= set(map(str.casefold, self.headers[t]))), None
        )

    def resembles_another(self, expected: PromptRow, found: BriefingRow) -> bool:
        """Whether a row paired by its key could as well be a copy of another."""
        rest = found.cells[1 : 1 + len(expected.rest)]
        return rest != expected.rest and (rest in self._rests or self._keys[found.key] > 1)

    @cached_property
    def _rests(self) -> set[Cells]:
        return {row.rest for row in self.prompt_rows}

    @cached_property
    def _keys(self) -> Counter[str]:
        return Counter(row.key for row in self.prompt_rows)

    @cached_property
    def stand_ins(self) -> dict[PromptRow, BriefingRow]:
        """Dropped rows that seem to have come back under another key."""
        strays = [row for row in self.unpaired if row.cells not in self._paired_cells]
        if len(strays) == len(self.dropped) == 1:
            pairs = zip(self.dropped[0].cells[1:], strays[0].cells[1:], strict=False)
            if any(sent and sent == found for sent, found in pairs):
                return {self.dropped[0]: strays[0]}
        waiting: dict[Cells, list[PromptRow]] = defaultdict(list)
        for row in reversed(self.dropped if strays else ()):
            waiting[row.rest].append(row)
        stand_ins = {}
        widths = sorted({len(rest) for rest in waiting} - {0}, reverse=True)
        for found in strays:
            if rows := next(
                filter(None, (waiting.get(found.cells[1 : 1 + n]) for n in widths)), None
            ):
                stand_ins[rows.pop()] = found
        return stand_ins

    @cached_property
    def standing_in(self) -> set[BriefingRow]:
        return set(self.stand_ins.values())

    @cached_property
    def missing(self) -> defaultdict[SourceTable, list[PromptRow]]:
        """The dropped rows of each table of the prompt, without those that have a stand-in."""
        missing = defaultdict(list)
        for row in self.dropped:
            if row not in self.stand_ins:
                missing[row.table].append(row)
        return missing

    @cached_property
    def _paired_cells(self) -> set[Cells]:
        return {found.cells for found in self.partners.values()}

    @cached_property
    def _pairs_in(self) -> dict[Table, list[tuple[PromptRow, BriefingRow]]]:
        pairs: dict[Table, list[tuple[PromptRow, BriefingRow]]] = {}
        for expected, found in self.partners.items():
            pairs.setdefault(found.table, []).append((expected, found))
        return pairs

    @cached_property
    def _copies(self) -> dict[SourceTable, Table]:
        """The main table, if it has any of the rows."""
        pairs = sorted(self.partners.items(), key=lambda pair: pair[1].table is self.table)
        return {expected.table: found.table for expected, found in pairs}

    @cached_property
    def by_key(self) -> dict[str, PromptRow]:
        """The first prompt row with each key."""
        return {row.key: row for row in reversed(self.prompt_rows)}

    @cached_property
    def shapes(self) -> set[tuple[str, int]]:
        return {(row.key, len(row.cells)) for row in self.prompt_rows}


class RowChange(NamedTuple):
    pairing: Pairing
    expected: PromptRow
    found: BriefingRow | None = None


def pair_rows(
    document: Document, profile: Profile, prompt: str, struck_rows: Sequence[str]
) -> list[Pairing]:
    pairings = []
    expected, struck = read_rows(prompt, profile), read_rows("\n".join(struck_rows), profile)
    headers = {table: _cells(document, table.rows[0]) for table in document.tables if expected}
    for name, prompt_rows in expected.items():
        distinct = {row.cells: row for row in reversed(prompt_rows)}.values()
        pairing = Pairing(name, sorted(distinct, key=lambda row: row.line), headers)
        _pair(pairing, document, re.compile(profile.tables[name].key))
        for struck_row in struck.get(name, ()):
            if excused := [row for row in pairing.dropped if row.key == struck_row.key]:
                pairing.dropped.remove(max(excused, key=lambda row: row.cells == struck_row.cells))
        pairings.append(pairing)
    return pairings


def _pair(pairing: Pairing, document: Document, key: re.Pattern[str]) -> None:
    keyed = {table: _keyed_rows(document, table, key) for table in document.tables}
    pairing.table = _main_table(pairing, keyed)
    # A table that the model split in two is still the one table.
    header = pairing.table and pairing.headers[pairing.table]
    own_tables = [table for table in keyed if keyed[table] and pairing.headers[table] == header]
    own = [row for table in own_tables for row in keyed.pop(table)]
    anywhere = own + [row for rows in keyed.values() for row in rows]

    widths = sorted({len(row.cells) for row in pairing.prompt_rows}, reverse=True)
    counts = sorted({row.fixed_count for row in pairing.prompt_rows}, reverse=True)
    _pair_on(pairing, own, lambda row: row.cells, lambda r: (padded(r.cells, n) for n in widths))
    _pair_on(
        pairing, anywhere, lambda row: row.fixed, lambda r: (padded(r.cells, n) for n in counts)
    )
    parts = [row for rows in keyed.values() if _is_a_part(pairing, rows) for row in rows]
    # Of two rows with one key, the next cell tells which this is.
    _pair_on(pairing, own + parts, _key_and_next, lambda row: [_key_and_next(row)])
    _pair_on(pairing, own + parts, lambda row: row.key, lambda row: [row.key])
    paired = set(pairing.partners.values())
    body = (r for r in own if r.table is pairing.table and r.row is not r.table.rows[0])
    pairing.unpaired = [row for row in body if row not in paired]
    pairing.dropped = [row for row in pairing.prompt_rows if row not in pairing.partners]


def _key_and_next(row: PromptRow | BriefingRow) -> tuple[str, str]:
    return row.key, cell_at(row.cells, 1)


def _is_a_part(pairing: Pairing, rows: list[BriefingRow]) -> bool:
    """Whether these rows of another table carry on the precomputed one, and are no day plan."""
    return bool(pairing.table and rows) and all(
        (row.key, len(row.cells)) in pairing.shapes for row in rows
    )


def _pair_on(
    pairing: Pairing,
    candidates: list[BriefingRow],
    wanted: Callable[[PromptRow], Hashable],
    offered: Callable[[BriefingRow], Iterable[Hashable]],
) -> None:
    paired = set(pairing.partners.values())
    candidates = [row for row in candidates if row not in paired]
    waiting = {offer: deque[PromptRow]() for row in candidates for offer in offered(row)}
    for row in pairing.prompt_rows if waiting else ():
        if row not in pairing.partners and (want := wanted(row)) in waiting:
            waiting[want].append(row)
    for candidate in candidates:
        if queue := next(filter(None, map(waiting.get, offered(candidate))), None):
            pairing.partners[queue.popleft()] = candidate


def _main_table(pairing: Pairing, keyed: dict[Table, list[BriefingRow]]) -> Table | None:
    if not any(keyed.values()):
        return None
    prompt_rows = pairing.prompt_rows
    keys = {row.key for row in prompt_rows}
    fixed = {row.fixed for row in prompt_rows}
    counts = {row.fixed_count for row in prompt_rows}
    headers = {row.table.headings for row in prompt_rows}
    best, best_score = None, (0, 0, False)
    for table, rows in keyed.items():
        by_key = len(keys.intersection(row.key for row in rows))
        equal = len(fixed.intersection(padded(row.cells, n) for row in rows for n in counts))
        score = (by_key + equal, equal, pairing.headers[table] in headers)
        # The model's own day plan can share a start time or two with a table that it left out.
        is_ours = equal or score[2] or by_key * 2 > len(rows)
        if is_ours and rows and score > best_score:
            best, best_score = table, score
    return best


def _keyed_rows(document: Document, table: Table, pattern: re.Pattern[str]) -> list[BriefingRow]:
    return [
        BriefingRow(_cells(document, row), key, row, table)
        for row in table.rows
        if (key := key_of(pattern, comparable(document[row.cells[0]]))) is not None
    ]


def _cells(document: Document, row: TableRow) -> Cells:
    return tuple(comparable(document[cell]) for cell in row.cells)
