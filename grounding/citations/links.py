"""Reads an address against the profile's link templates, under each of its base URLs."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from grounding.citations.numbers import number_reader
from grounding.citations.pages import Page, Site, split
from grounding.citations.shapes import Shapes
from grounding.citations.targets import Target
from grounding.citations.templates import Template
from grounding.citations.wrappers import wrapped_addresses
from grounding.markup.addresses import bare_addresses, with_scheme
from grounding.markup.document import Span
from grounding.profile import Profile, RecordType
from grounding.records.record import Record, is_opaque

__all__ = ["LinkReader", "Target", "link_reader"]


class LinkReader:
    def __init__(self, profile: Profile) -> None:
        self.base_url, numbers = profile.base_url, number_reader(profile)
        self.templates = [
            Template(type_, text) for type_ in profile.records.values() for text in type_.links
        ]
        served: dict[tuple[Site, str], list[Template]] = {_base(profile.base_url): []}
        for template in self.templates:
            for base in dict.fromkeys(map(_base, _base_urls(template.type, profile))):
                served.setdefault(base, []).append(template)
        self.hosts = tuple(dict.fromkeys(host for (host, _), _ in served))
        self.host = self.hosts[0]
        self._bases: dict[Site, list[tuple[str, Shapes]]] = defaultdict(list)
        for site, path in sorted(served, key=lambda base: -len(base[1])):
            self._bases[site].append((path, Shapes(served[site, path], numbers)))

    def read(self, address: str) -> Target | None:
        """None for a list page, a resource that the profile does not know, or another site."""
        places = self._places(address)
        for match in (Shapes.exact, Shapes.inexact):
            for shapes, page, is_right_case in places:
                if target := match(shapes, page):
                    return target if is_right_case else target._replace(misshapen=True)
        return None

    def follow(self, address: str) -> tuple[str, Target | None]:
        """The address and its target, or those of a record's address that it wraps."""
        target = self.read(address)
        if target and not target.is_guess:
            return address, target
        inner = ((wrapped, self.read(wrapped)) for wrapped in wrapped_addresses(address))
        return next((found for found in inner if found[1]), (address, target))

    def find(self, text: str) -> Iterator[tuple[Span, Target]]:
        """Every record link in a plain text, under any of the hosts, wrapped or not."""
        if "/" not in text or not self._names_a_host(text):
            return
        targets: dict[str, Target | None] = {}
        for span in bare_addresses(text, *self.hosts):
            if (address := text[span.start : span.end]) not in targets:
                is_ours = self._names_a_host(address)
                targets[address] = self.follow(with_scheme(address))[1] if is_ours else None
            if (target := targets[address]) and target.is_whole:
                yield span, target

    def telling_part(self, address: str, template: Template) -> str:
        """As much of an address after its base URL as says which record it is."""
        for _, page, is_right_case in self._places(address):
            if is_right_case:
                inner = page.fragment if template.has_fragment else page.query
                return inner if template.has_fragment or template.parameters else page.path
        return address

    def read_elsewhere(self, address: str) -> Target | None:
        """Where an address that `read` makes nothing of would lead under another base URL."""
        if not (parts := split(address)):
            return None
        pages = [page for _, page, _ in self._places(address)] + [parts[1]]
        for base_path, shapes in (base for bases in self._bases.values() for base in bases):
            for page in pages:
                page = page._replace(path=page.path.removeprefix(base_path).strip("/"))
                target = shapes.exact(page) or shapes.inexact(page)
                if target and target.is_whole and _is_telling(target):
                    return target
        return None

    def base_url_of(self, type_: RecordType) -> str:
        return type_.base_url or self.base_url

    def address_of(self, record: Record, like: Target | None = None) -> str:
        """A record's page in the CRM, in the form of another link if it can. Empty if it has none.

        Only that link can say what stands for a `*`.
        """
        forms: list[tuple[Template, tuple[str, ...]]] = [
            (template, ()) for template in self.templates if template.type is record.type
        ]
        if like := like and like.as_type(record.type):
            forms.insert(0, (like.template, like.wildcards))
        for template, wildcards in forms:
            if template.type is record.type and (path := template.fill(record, wildcards)):
                return f"{self.base_url_of(record.type)}/{path}"
        return ""

    def _names_a_host(self, text: str) -> bool:
        return self.host in text or any(map(text.lower().__contains__, self.hosts))

    def _places(self, address: str) -> list[tuple[Shapes, Page, bool]]:
        """For each base URL that it is under, the rest of it, and whether the case is right."""
        if not (parts := split(address)):
            return []
        site, page = parts
        places = []
        for base_path, shapes in self._bases.get(site, ()):
            if not base_path:
                places.append((shapes, page, True))
            elif f"{page.path}/".lower().startswith(f"{base_path}/".lower()):
                rest = page._replace(path=page.path[len(base_path) + 1 :])
                places.append((shapes, rest, page.path.startswith(base_path)))
        return places


@lru_cache(maxsize=8)
def link_reader(profile: Profile) -> LinkReader:
    return LinkReader(profile)


def _base_urls(type_: RecordType, profile: Profile) -> tuple[str, ...]:
    if type_.base_url in (None, profile.base_url):
        return profile.base_url, *profile.aliases, *type_.aliases
    return str(type_.base_url), *type_.aliases


def _base(url: str) -> tuple[Site, str]:
    parts = split(url)
    assert parts is not None, "The profile takes only web addresses."
    return parts[0], parts[1].path


def _is_telling(target: Target) -> bool:
    """On another host, /5 is no record's shape, but /500Hs00001AbCdE is."""
    return not target.is_guess and (target.template.has_words or is_opaque(target.values[-1]))
