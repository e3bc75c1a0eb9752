"""The tags and tokens of models' templates, providers' citation markers, and placeholders."""

import re
from enum import Enum, auto
from typing import NamedTuple

from grounding.markup.document import Span

REASONING = (
    "(?:ant)?think(?:ing)?|thoughts?|reasoning|reflection|scratchpad|analysis|inner_monologue"
)
TOOL = (
    "(?:longcat_)?tool[_-]?(?:calls?|use|code|responses?|results?|outputs?)|use_mcp_tool|"
    "function_?(?:calls?|responses?|results?)|arg_key|arg_value"
)
SPEAKER = "assistant|model|user|system|developer|tool|ipython"
# In lower case, only these begin a placeholder: "[no due date]" and "[wrong number]" are notes.
FIELDS = (
    "account|agent|appointment|case|client|close|company|confirmation|contact|current|customer|"
    "delivery|due|employee|end|expiry|first|follow-up|full|invoice|last|manager|meeting|model|"
    "opportunity|order|part|phone|po|product|project|quote|recipient|reference|renewal|rep|sales|"
    "serial|ship|start|team|ticket|today|tracking|user"
)
# In a table's row a pipe ends the cell, and so reads as a tab.
TOKEN = re.compile(
    rf"""
    # Only to pass over prose quickly.
    (?= [\[<{{:◁【\ue200-\ue206] | cite | cont | file | turn | tool | assistantf | print\( )
    (?:
      (?P<tag> (?i:
          </?(?:\w{{1,12}}:|\|DSML\|)?(?:{REASONING}|{TOOL})(?:\ \w{{1,20}}=[^<>\n]{{0,200}})?>
        | <(?:\w{{1,12}}:|\|DSML\|)?(?:function|invoke|parameter)(?:=|\ name=)[^<>\n]{{1,200}}>
        | </(?:\w{{1,12}}:|\|DSML\|)?(?:function|invoke|parameter)>
      ) )
    | (?P<header>
          (?:<\|start\|>[\w.\ =]{{0,80}})?<\|channel\|>[\w.\ =]{{0,80}}
            (?:<\|constrain\|>\w{{0,12}})?<\|message\|>
        | (?:<\|im_start\|>|<start_of_turn>|<\|turn>|<\|start\|>)(?:{SPEAKER})\b(?:<\|im_sep\|>)?
        | <\|start_(?:header_id|of_role)\|>\w{{1,12}}<\|end_(?:header_id|of_role)\|>
        | <\|header_start\|>\w{{1,12}}<\|header_end\|>
      )
    | (?P<special>
          <\|(?:/?[\w\ ▁:.-]{{1,40}}|")\|> | <\t[a-z_▁]{{3,40}}\t>
        | <\|\w{{1,24}}>(?:thought\b)? | <\w{{1,24}}\|>
        | \[\|\w{{1,24}}\|\] | ◁/?think▷ | <</?SYS>> | \[gMASK\]
        | <(?:(?:start|end|begin)_(?:of_[a-z]{{1,12}}|function_[a-z]{{1,12}})|seed:[be]os)>
        | <(?:/?s|[be]os|[se]op|pad|unk|escape|endoftext|unused[0-9]+|extra_id_[0-9]+)>
        | </?(?:answer|final_answer|response)>
        | \[(?:/|END_)?(?:THINK|INST|SYSTEM_PROMPT|AVAILABLE_TOOLS|TOOL_[A-Z]{{1,10}})\]
        | \[(?:ARGS|CALL_ID)\] | assistantfinal
        | (?<![^\n])tool_(?:code|calls?|use|outputs?)(?=\n)
      )
    | (?P<call>
          (?:\[\s*+)?\{{\s*+(?:
              "(?:tool_calls|function_call|functionCall|tool_uses|toolUse)"\s*+:
            | (?:"id":\ ?"[\w-]{{1,64}}",\s*+)?"type":\ ?"(?:tool_use|function|function_call)"
            | "(?:name|tool|tool_name|function|action|recipient_name)":\ ?"[\w.\ -]{{1,80}}",\s*+
              "(?:arguments|args|parameters|input|tool_input|action_input)"\s*+:
          )
        | print\(default_api\.
      )
    | (?P<marker>
          【(?:[^【】†\n]{{0,80}}†[^【】\n]{{0,200}}|[0-9]{{1,3}}:[0-9]{{1,3}})】
        | \ue200[^\ue200\ue201\n]{{0,400}}\ue201 | [\ue200-\ue206]
        | (?:(?:file)?cite)?(?:turn[0-9]+(?:search|news|file|view|fetch|image)[0-9]+)+
        | (?::?contentReference)?\[oaicite:[0-9]+\](?:\{{index=[0-9]+\}})?
        | \[(?:cite_start|cite_end|(?:cite|citation|web|attached_file):\ ?[0-9][0-9,\ ]{{0,40}})\]
        | </?(?:cite|grok:render)\b[^<>\n]{{0,200}}> | </?co:\ ?[0-9][0-9,:\[\]]{{0,40}}>
      )
    | (?P<placeholder>
          \{{\{{[^{{}}\n]{{1,100}}\}}\}}
        | \[(?i:insert|your)(?:[\ _:][^\[\]\n\t]{{0,160}})?\](?!\()
        | \[(?:[^\W_]{{1,24}}+(?:['’][a-z]|\.)?(?:[_/-]|\ (?:[&/]\ )?)){{0,8}}
            (?<![Nn]o\ )(?<![Ww]rong\ )(?:Name|Date|Number|NAME|DATE|NUMBER)\](?!\()
        | \[(?i:(?:(?:{FIELDS})(?:['’]s)?[\ _]){{0,3}}(?:name|date|number))\](?!\()
      )
    )
    """,
    re.VERBOSE,
)
_SIGNS = [
    re.compile(sign)
    for sign in (r"[\[<{◁【\ue200-\ue206]", "turn[0-9]", "tool_", "assistantfinal", r"print\(")
]
"""Every token has one of these, which are far quicker to look for."""
OPENING_WORDS = {"begin", "start", "prefix"}
CLOSING_WORDS = {"end", "suffix"}
TOOL_WORDS = {"tool", "tools", "function", "action", "python"}
PROMPT_WORDS = {"inst", "sys", "prompt"}
OTHER_SPEAKERS = {"user", "system", "developer"}
TURN_ENDS = {"end", "im end", "eot id", "eom id", "eot", "eom", "call", "return", "end of turn"}
TURN_ENDS |= {"turn", "end of text", "endoftext", "assistant"}


class Family(Enum):
    REASONING = auto()
    TOOL = auto()
    TEMPLATE = auto()
    MARKER = auto()
    PLACEHOLDER = auto()


class Role(Enum):
    ALONE = auto()
    OPENS = auto()
    CLOSES = auto()
    ENDS_TURN = auto()
    BEGINS_CALL = auto()
    """The start of a tool call that has no tag."""


class Token(NamedTuple):
    span: Span
    family: Family
    role: Role = Role.ALONE
    name: str = ""
    """The same for both of a pair. Empty for what lasts until the turn ends, and for that end."""


def find_tokens(text: str) -> list[Token]:
    tokens: list[Token] = []
    for match in TOKEN.finditer(text) if any(sign.search(text) for sign in _SIGNS) else ():
        if match[0] == "</s>" and tokens and _is_strikethrough(text, tokens[-1].span, match):
            tokens.pop()
        else:
            tokens.append(_read(match))
    return tokens


def _is_strikethrough(text: str, opening: Span, closing: re.Match[str]) -> bool:
    """HTML's, round words on one line. A template's `<s>` stands before all else."""
    is_pair = text[opening.start : opening.end] == "<s>" and opening.start > 0
    return is_pair and "\n" not in text[opening.end : closing.start()]


def _read(match: re.Match[str]) -> Token:
    span, text = Span(*match.span()), match[0]
    words = re.findall("[a-z]+", text.lower())
    match match.lastgroup:
        case "marker":
            return Token(span, Family.MARKER)
        case "placeholder":
            return Token(span, Family.PLACEHOLDER)
        case "call":
            return Token(span, Family.TOOL, Role.BEGINS_CALL)
        case "header":
            return _header(span, set(words))
        case "tag":
            name = re.split("[:|/<]", re.split("[ =>]", text.lower())[0])[-1]
            role = Role.CLOSES if text[1] == "/" else Role.OPENS
            if re.fullmatch(REASONING, name):
                return Token(span, Family.REASONING, role, _reasoning_name(name))
            return Token(span, Family.TOOL, role, name)
    return _special(span, text, words)


def _reasoning_name(name: str) -> str:
    """Models open with one spelling and close with another."""
    return "think" if "think" in name or "thought" in name else name


def _header(span: Span, words: set[str]) -> Token:
    """What begins a turn. Only the model's final turn is meant for the reader."""
    if words & {"to", "tool", "ipython"}:
        return Token(span, Family.TOOL, Role.OPENS)
    if words & {"analysis", "commentary"}:
        return Token(span, Family.REASONING, Role.OPENS)
    return Token(span, Family.TEMPLATE, Role.OPENS if words & OTHER_SPEAKERS else Role.ENDS_TURN)


def _special(span: Span, text: str, words: list[str]) -> Token:
    """Every template spells these in its own way, but from the same few words."""
    name = " ".join(w for w in words if w not in {*OPENING_WORDS, *CLOSING_WORDS, "of"})
    closes = "/" in text or CLOSING_WORDS.intersection(words) or re.fullmatch(r"<\w+\|>", text)
    role = Role.CLOSES if closes else Role.OPENS
    if text in ("assistantfinal", "<channel|>"):
        return Token(span, Family.REASONING, Role.CLOSES, "think")
    if any(re.fullmatch(REASONING, word) for word in words):
        return Token(span, Family.REASONING, role, "think")
    if TOOL_WORDS.intersection(words):
        role = Role.ALONE if {"sep", "argument"}.intersection(words) else role
        return Token(span, Family.TOOL, role, "" if name == "python tag" else name)
    if PROMPT_WORDS.intersection(words):
        return Token(span, Family.TEMPLATE, role, name)
    if name in OTHER_SPEAKERS:
        return Token(span, Family.TEMPLATE, Role.OPENS)
    return Token(
        span, Family.TEMPLATE, Role.ENDS_TURN if " ".join(words) in TURN_ENDS else Role.ALONE
    )
