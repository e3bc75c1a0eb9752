"""Reads the HTML that the check makes."""

from html.parser import HTMLParser

BLOCKS = {"ul", "ol", "li", "table", "tr", "th", "td", "blockquote", "pre", "hr", "p"}
BLOCKS |= {f"h{level}" for level in range(1, 7)}


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.events = []
        self.attributes = []
        self.text = ""
        self.highlighted = ""
        """The text, with each highlight in «guillemets»."""
        self.feed(html)

    @property
    def structure(self):
        return " ".join(event for event in self.events if event.lstrip("/") in BLOCKS)

    def handle_starttag(self, tag, attributes):
        self.events.append(tag)
        self.attributes += attributes
        self.highlighted += "«" * (tag == "mark")

    def handle_startendtag(self, tag, attributes):
        self.handle_starttag(tag, attributes)

    def handle_endtag(self, tag):
        self.events.append(f"/{tag}")
        self.handle_data(" " * (tag in ("th", "td")))
        self.highlighted += "»" * (tag == "mark")

    def handle_data(self, data):
        self.text += data
        self.highlighted += data
