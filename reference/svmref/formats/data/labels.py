"""Labels that are words."""

import unicodedata
from collections.abc import Sequence

# Names that mark a column as the label. "y" is not among them: it is often a coordinate.
LABEL_NAMES = frozenset({"label", "labels", "class", "target"})


def merge_spellings(labels: Sequence[str]) -> list[str]:
    """Each label as it was first spelled, where Spam, spam and SPAM are one label."""
    first: dict[str, str] = {}
    spelling = {label: first.setdefault(folded(label), label) for label in dict.fromkeys(labels)}
    return [spelling[label] for label in labels]


def folded(label: str) -> str:
    """The label without its letter case, and with each accented letter in one form."""
    return unicodedata.normalize("NFC", label).casefold()
