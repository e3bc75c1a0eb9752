"""What a model leaves behind that was never meant for the reader."""

import re
from collections.abc import Iterator

from grounding.briefing import Fault, ResolvedBriefing, shortened
from grounding.kinds import Kind
from grounding.markup.document import Span

REASONING = "think|thinking|thoughts?|reasoning|reflection|scratchpad|analysis"
# In lower case, only these begin a placeholder: "[no due date]" and "[wrong number]" are notes.
FIELDS = (
    "account|case|client|company|contact|customer|delivery|due|first|full|invoice|last|manager|"
    "order|phone|product|quote|recipient|rep|ticket|today's|tracking"
)
RESIDUE = re.compile(
    rf"""
      (?P<reasoning> (?i:</?(?:{REASONING})>) | \[/?THINK\] | ◁/?think▷ | <\|[\w ▁]{{1,40}}\|> )
    | (?P<marker>
          【(?:[^【】†\n]{{0,80}}†[^【】\n]{{0,200}}|[0-9]{{1,3}}:[0-9]{{1,3}})】
        | \ue200[^\ue200\ue201\n]{{0,400}}\ue201 | [\ue200-\ue206]
        | (?:(?:file)?cite)?(?:turn[0-9]+(?:search|news|file|view|fetch|image)[0-9]+)+
        | (?::?contentReference)?\[oaicite:[0-9]+\](?:\{{index=[0-9]+\}})?
        | \[(?:cite_start|cite_end|(?:cite|citation|web|attached_file):\ ?[0-9][0-9,\ ]{{0,40}})\]
        | </?(?:cite|grok:render)\b[^<>\n]{{0,200}}>
      )
    | (?P<placeholder>
          \{{\{{[^{{}}\n]{{1,100}}\}}\}}
        | \[(?i:insert|your)(?:[\ _][^\[\]\n\t]{{0,80}})?\](?!\()
        | \[(?:[^\W\d_][^\W\d_'’/-]{{0,20}}+(?:['’/-][^\W\d_]{{1,20}}+)?[\ _]){{0,4}}
            (?<![Nn]o\ )(?<![Ww]rong\ )(?:Name|Date|Number|NAME|DATE|NUMBER)\](?!\()
        | \[(?i:(?:(?:{FIELDS})[\ _]){{0,2}}(?:name|date|number))\](?!\()
      )
    """,
    re.VERBOSE,
)
MESSAGES = {
    "reasoning": "The model's private reasoning was left in: {}",
    "marker": "A citation marker of the model's provider was left in.",
    "placeholder": "The placeholder {} was never filled in.",
}


def model_residue(briefing: ResolvedBriefing) -> Iterator[Fault]:
    document = briefing.document
    for match in RESIDUE.finditer(document.text):
        span = Span(*match.span())
        text = document.words(span)
        message = MESSAGES[str(match.lastgroup)].format(shortened(text))
        yield Fault(Kind.MODEL_RESIDUE, document.line_at(span.start), text, message, (span,))
