"""Makes each sentence one element, so that it can be chosen, focused and read out whole."""

from bisect import bisect_right
from collections.abc import Sequence

from grounding.markup.document import Document, Span

_OPENING = ("<em>", "<strong>", "<del>", "<code>", "<a ", "<a>")
_CLOSING = ("</em>", "</strong>", "</del>", "</code>", "</a>")
_WITHIN_A_BLOCK = ("<br>", "<br>\n", " ")


class SentenceTags:
    """Emphasis that runs on past a sentence's end is closed there, and opened again."""

    def __init__(self, document: Document, sentences: Sequence[Span]) -> None:
        self.written: list[str] = []
        self._starts = [sentence.start for sentence in sentences]
        self._numbers = {start: number for number, start in enumerate(self._starts)}
        self._rows = (row.span for table in document.tables for row in table.rows)
        self._is_in_a_row = False
        self._number = -1
        """Of the sentence whose element is open."""
        self._open: list[str] = []
        self._waiting: list[str] = []
        """Opening tags, held until their text shows which sentence they are in."""

    def tag(self, tag: str) -> None:
        if tag.startswith(_OPENING):
            self._waiting.append(tag)
            return
        if self._waiting:
            self._release()
        if tag in _CLOSING:
            self._open.pop()
        elif tag == "<tr>":
            tag, self._is_in_a_row = self._row_tag(next(self._rows)), True
        elif tag not in _WITHIN_A_BLOCK:
            self._end_sentence()
            self._is_in_a_row &= not tag.startswith("</tr>")
        self.written.append(tag)

    def text(self, position: int, html: str) -> None:
        number = self._numbers.get(position, self._number)
        if number != self._number and not self._is_in_a_row:
            self.written += [f"</{tag[1:-1].partition(' ')[0]}>" for tag in reversed(self._open)]
            self._end_sentence()
            self.written += [f'<span data-sentence="{number}">', *self._open]
            self._number = number
        if self._waiting:
            self._release()
        self.written.append(html)

    def _row_tag(self, row: Span) -> str:
        number = bisect_right(self._starts, row.end) - 1
        is_filled = number >= 0 and self._starts[number] >= row.start
        return f'<tr data-sentence="{number}">' if is_filled else "<tr>"

    def _release(self) -> None:
        self.written += self._waiting
        self._open += self._waiting
        self._waiting = []

    def _end_sentence(self) -> None:
        if self._number >= 0:
            self.written.append("</span>")
            self._number = -1
