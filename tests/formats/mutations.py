"""Damage for fuzzing: a valid text with a few spans replaced by awkward pieces."""

from hypothesis import strategies as st

PIECES = [
    *'0123456789 \t\n\r,;:|.#"-+e/{}[]',
    *["", "nan", "inf", "1e999", "1e-999", "9" * 30, "9" * 5000, "label", "qid:", "\ufeff", "\0"],
    *["−", "１", "\u00a0", "\x0c", "\u2028", "1_0", "0x1", "null", "true", "sep=", "#N/A", "\\"],
]


@st.composite
def mutated(draw, texts):
    text = draw(texts)
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(text)))
        end = start + draw(st.sampled_from([0, 0, 1, 1, 2, 7, 10_000]))
        text = text[:start] + draw(st.sampled_from(PIECES)) + text[end:]
    return text


doubles = st.one_of(st.integers(-3, 3).map(float), st.floats(allow_nan=False, allow_infinity=False))
