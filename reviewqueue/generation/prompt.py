"""The message that the model is sent."""

import datetime
import hashlib
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.template import Context, Engine, TemplateSyntaxError

from reviewqueue.accounts.models import Recipient
from reviewqueue.crm.checker import CompanyRecords, current_profile
from reviewqueue.generation.sections import SectionError, build_sections


class Prompt(NamedTuple):
    text: str
    version: str
    """Of the template, so that the history can compare one wording with another."""
    rep_ids: list[str]


def build_prompt(recipient: Recipient, date: datetime.date) -> Prompt:
    path = Path(settings.PROMPT_TEMPLATE or settings.ASSETS_DIR / "templates/generation/prompt.txt")
    try:
        source = path.read_text(encoding="utf-8-sig")
        template = Engine().from_string(source)
    except (OSError, UnicodeDecodeError, TemplateSyntaxError) as error:
        raise SectionError(f"The prompt template {path} cannot be used: {error}") from error
    with CompanyRecords() as records:
        sections, rep_ids = build_sections(current_profile(), records, recipient.key, date)
    values = {
        "recipient": {"key": recipient.key, "name": str(recipient)},
        "date": date,
        "sections": sections,
        "section": {section.name: section for section in sections},
    }
    text = template.render(Context(values, autoescape=False))
    return Prompt(text, hashlib.sha256(source.encode()).hexdigest()[:8], rep_ids)
