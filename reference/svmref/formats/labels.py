"""Labels that are words."""

from collections.abc import Sequence

# Names that mark a column as the label. "y" is not among them: it is often a coordinate.
LABEL_NAMES = frozenset({"label", "labels", "class", "target"})


def merge_spellings(labels: Sequence[str]) -> list[str]:
    """Each label as it was first spelled, where Spam, spam and SPAM are one label."""
    first: dict[str, str] = {}
    spelling = {label: first.setdefault(label.casefold(), label) for label in dict.fromkeys(labels)}
    return [spelling[label] for label in labels]
