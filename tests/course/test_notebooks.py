"""The notebooks are the chapters, and give nothing away. CI runs them from the installed wheel."""

import nbformat
import pytest

from tests.docs.pages import blocks
from tools.notebooks import CHAPTERS, NOTEBOOKS, notebook, notebook_files


def test_the_notebooks_are_current():
    stored = {path: path.read_text(encoding="utf-8") for path in NOTEBOOKS.glob("*.ipynb")}
    stale = {path.name for path, _ in stored.items() ^ notebook_files().items()}
    assert not stale, "run: python tools/notebooks.py"


@pytest.mark.parametrize(("chapter", "page"), sorted(CHAPTERS.items()))
def test_a_notebook_has_its_pages_code_and_a_blank_exercise(chapter, page):
    book, text = notebook(page), page.read_text(encoding="utf-8")
    nbformat.validate(book)
    code = [cell.source for cell in book.cells if cell.cell_type == "code"]
    assert code == [block.code.strip() for block in blocks(text) if block.language == "python"]
    assert f"raise NotImplementedError\n\n\nprint(grade({chapter}, " in book.cells[-1].source
    assert not any("```" in cell.source for cell in book.cells)
    assert sum(len(cell.get("attachments", ())) for cell in book.cells) == text.count("![")
