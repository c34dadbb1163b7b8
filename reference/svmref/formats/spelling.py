"""Spelling out in ASCII the characters that an encoding lacks: alpha for α, <= for ≤."""

import codecs
import unicodedata

SPELL_OUT = "svmref.spell"
"""The name of the error handler, for `str.encode` and for streams."""

_SPELLINGS = {
    **dict(zip("−–—·×‖’‘“”", "---*x|''\"\"", strict=True)),
    "≤": "<=",
    "≥": ">=",
    "≠": "!=",
    "≈": "~",
    "±": "+/-",
    "→": "->",
    "⇒": "=>",
    "…": "...",
    "Σ": "sum ",
    "½": "1/2",
    "²": "^2",
    "ᵀ": "^T",
    "√": "sqrt ",
    "∞": "inf",
    "λ": "lambda",
    "⟨": "<",
    "⟩": ">",
    "∈": "in",
}


def encodable(text: str, encoding: str) -> str:
    """The text, with what the encoding lacks spelled out."""
    return text.encode(encoding, SPELL_OUT).decode(encoding)


def _spell(character: str) -> str:
    """An ASCII spelling: alpha for α, <= for ≤, else an escape."""
    name = unicodedata.name(character, "")
    if character not in _SPELLINGS and name.startswith("GREEK"):
        return name.split()[-1].lower()
    return _SPELLINGS.get(character, ascii(character)[1:-1])


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    return "".join(map(_spell, error.object[error.start : error.end])), error.end


codecs.register_error(SPELL_OUT, _spell_out)
