import csv
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from svmref.errors import InputError
from svmref.formats.data.files import parse_data
from svmref.formats.data.options import TableOptions
from svmref.formats.data.tables import columns, rows
from svmref.formats.text import decode
from tests.formats.mutations import PIECES, doubles, mutated

X = [[1.5, 1060.25], [-0.5, 70.0], [2.25, 31.0]]
LABELS = ["yes", "no", "yes"]
BODY = "1.5,1060.25,yes\n-0.5,70,no\n2.25,31,yes\n"
PLAIN = "a,b,label\n" + BODY


def read(text, **options):
    return parse_data(decode(text.encode()), TableOptions(**options))


SAME_TABLE = {
    "plain": PLAIN,
    "no header": BODY,
    "crlf": PLAIN.replace("\n", "\r\n"),
    "cr": PLAIN.replace("\n", "\r"),
    "tabs": PLAIN.replace(",", "\t"),
    "bars": PLAIN.replace(",", " | "),
    "aligned": PLAIN.replace(",", " \t  "),
    "spaces": PLAIN.replace(",", "   "),
    "padded": PLAIN.replace(",", " , "),
    "quoted": re.sub(r"[^,\n]+", r'"\g<0>"', PLAIN),
    "decimal comma": PLAIN.replace(",", ";").replace(".", ","),
    "decimal comma and spaces": PLAIN.replace(",", " ").replace(".", ","),
    "quoted decimal comma": 'a,b,label\n"1,5","1060,25",yes\n"-0,5",70,no\n"2,25",31,yes',
    "thousands commas": PLAIN.replace("1060.25", '"1,060.25"'),
    "thousands points": "a;b;label\n1,5;1.060,25;yes\n-0,5;70;no\n2,25;31;yes",
    "thousands spaces": "a;b;label\n1,5;1\u00a0060,25;yes\n-0,5;70;no\n2,25;31;yes",
    "typographic minus": PLAIN.replace("-", "−"),
    "title": "Trial 4, second run\n\n" + PLAIN,
    "padded title": "Measurements,,\n,,\n" + PLAIN,
    "title and no header": "Measurements\n" + BODY,
    "title as wide as the table": "Ward A, spring, autumn\n" + PLAIN,
    "export details": "Exported,2024-03-01 12:30\nRows,3\n" + PLAIN,
    "units": "a,b,label\ncm,kg,\n" + BODY,
    "header over two lines": '"a\n(cm)",b,label\n' + BODY,
    "header with years": "2019,2020,label\n" + BODY,
    "header of a data frame": "0,1,label\n" + BODY,
    "counting header": "0,1,2\n" + BODY,
    "counting header and a name": "0,1,answer\n" + BODY,
    "comments": "# it's \"raw\n" + PLAIN.replace("no\n", "no  # checked\n# 1,2,no\n"),
    "excel hint": "sep=;\n" + PLAIN.replace(",", ";"),
    "empty rows": PLAIN.replace("no\n", "no\n\n  \n,,\n") + ",,\n,,\n",
    "trailing separators": PLAIN.replace("\n", ",\n"),
    "trailing separators below the header": "a,b,label\n" + BODY.replace("\n", ",\n"),
    "mixed case": PLAIN.replace("31,yes", "31,YES ").replace("label", "Label"),
    "index": ",a,b,label\n0,1.5,1060.25,yes\n1,-0.5,70,no\n2,2.25,31,yes",
    "index and counting header": ",0,1,2\n0,1.5,1060.25,yes\n1,-0.5,70,no\n2,2.25,31,yes",
    "ids": "Id,a,b,class\n7,1.5,1060.25,yes\n3,-0.5,70,no\n9,2.25,31,yes",
    "named label in the middle": "a,class,b\n1.5,yes,1060.25\n-0.5,no,70\n2.25,yes,31",
    "markdown": "|a|b|label|\n|---|---|---|\n|1.5|1060.25|yes|\n|-0.5|70|no|\n|2.25|31|yes|",
}


@pytest.mark.parametrize("text", SAME_TABLE.values(), ids=SAME_TABLE)
def test_a_table_reads_the_same_however_it_was_saved(text):
    dataset = read(text)
    assert dataset.X.tolist() == X
    assert dataset.labels.tolist() == LABELS


REFUSED = [
    ("", "empty"),
    ("a,b,label\n", "no data rows"),
    ("# nothing\n", "no data rows"),
    ("1\n0\n1\n", "one column"),
    (PLAIN.replace("70", "NaN"), r"line 3, column 2 \('b'\): 'NaN'"),
    (PLAIN.replace("70", "1e999"), "line 3.*too large"),
    (PLAIN.replace("70", ""), "line 3.*missing"),
    (PLAIN.replace("70", "7_0"), "line 3.*not a number"),
    (PLAIN.replace("70,", ""), "line 3 has 2 cells"),
    (PLAIN.replace("70,", "70,1,"), "line 3 has 4 cells"),
    (PLAIN.replace(",no", ","), "line 3.*label is missing"),
    (PLAIN.replace(",no", ",?"), "line 3.*label is missing"),
    (PLAIN.replace("-0.5", "#N/A"), "line 3.*#N/A"),
    (PLAIN.replace("-0.5", "#DIV/0!"), "line 3.*#DIV/0!"),
    (PLAIN.replace("70", '"70'), "line 3: a quote"),
    (PLAIN.replace("70", '"7,5"'), "line 3.*decimal point"),
    (PLAIN + PLAIN, "line 5.*not a number"),
    (BODY.replace("1.5", "oops"), "line 1.*'oops'"),
    (BODY.replace("1.5,1060.25", "nan,nan"), "line 1.*NaN"),
    (BODY.replace("1.5,1060.25", "x,x"), "line 1.*'x'"),
    (PLAIN.replace("1.5,1060.25", ","), "line 2.*missing"),
    ("a,b,label\n" + BODY.replace(".", ",").replace("70", "70,0").replace("31", "31,0"), "names 3"),
    ("a;label\n1,234;yes\n2,500;no\n", "line 2.*--decimal"),
    ("a,b\n0,1\n1,0\n1,1\n", "column 1.*column 2.*--label"),
    ("a,b,c\n-1,0.5,0\n1,0.7,1\n1,0.9,0\n", "--label"),
    ("a,b\n0.1,0.2\n0.3,0.4\n0.5,0.6\n", "--label"),
    ("class,target,a\n0,1,2\n1,0,3\n", "--label"),
    ("x,y,z\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n", "--label"),
    ("0,1,2\n1,3,4\n0,5,7\n", "line 1.*--header or --no-header"),
    ("0.0,1.0,2.0\n1.0,3.5,4.5\n0.0,5.5,7.5\n", "--header or --no-header"),
    ("0,1\n2.0,1\n3.5,0\n", "--header or --no-header"),
    ("nan,1,2,3\n1,2.0,3.0,4.0\n0,2.5,3.5,4.5\n1,2.7,3.7,4.7\n", "line 1.*NaN"),
    ("a,label\n1,1-\n2,1\n3,1-\n", "line 2.*'1-' is not a number"),
    ("a,label\n,yes\n1,no\n2,no\n", "line 2.*missing"),
    ("a,colour,label\n1,red,0\n2,blue,1\n", "line 2.*--ignore 2"),
    ("a,label\n1,0\n2,1\n3,unknown\n4,1\n", "line 4.*not a number"),
    ("ham\tare we still on for lunch\nspam\tclaim your free prize now\n", "text, not numbers"),
    ("0\tare we on for lunch\n1\tclaim your prize now\n0\tyes we sure are\n", "text, not numbers"),
    ("svm_type c_svc\nkernel_type linear\n", "looks like a model"),
]


@pytest.mark.parametrize(("text", "message"), REFUSED)
def test_a_bad_or_doubtful_table_is_refused_with_its_cause(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


CHOSEN = [
    ("x,y,label\n0,0,0\n0,1,1\n1,1,0\n", {}, [[0, 0], [0, 1], [1, 1]], [0, 1, 0]),
    ("x,y,kind\n0,0,a\n0,1,b\n", {}, [[0, 0], [0, 1]], ["a", "b"]),
    ("x1,x2,y\n0,0,0\n0,1,1\n1,1,0\n", {}, [[0, 0], [0, 1], [1, 1]], [0, 1, 0]),
    ("# x1 x2 y\n0 0 0\n0 1 1\n1 1 0\n", {}, [[0, 0], [0, 1], [1, 1]], [0, 1, 0]),
    ("1,2,y\n3,4,n\n", {}, [[1, 2], [3, 4]], ["y", "n"]),
    ("0,1,yes\n3,4,no\n5,6,no\n", {}, [[0, 1], [3, 4], [5, 6]], ["yes", "no", "no"]),
    ("0,1\n1,-1\n2,+1.0\n", {}, [[0], [1], [2]], [1, -1, 1]),
    ("1,é\n2,b\n3,E\u0301\n", {}, [[1], [2], [3]], ["é", "b", "é"]),
    ("1.5,2.5,1\n0.5,0.25,0\n", {}, [[1.5, 2.5], [0.5, 0.25]], [1, 0]),
    ("1,+\n2,-\n3,+\n", {}, [[1], [2], [3]], ["+", "-", "+"]),
    ("0,1,2\n1,2.0,1e1\n0,3.5,2e1\n0,1.0,3e1\n", {}, [[2, 10], [3.5, 20], [1, 30]], [1, 0, 0]),
    ("0,1,2\n-1,0.0,1.0\n1,1.0,0.0\n", {}, [[0, 1], [1, 0]], [-1, 1]),
    ("0,1,2\n1,3,4\n0,5,7\n", {"header": False}, [[1, 2], [3, 4], [5, 7]], [0, 1, 0]),
    ("0,1,2\n1,3,4\n0,5,7\n", {"header": True, "label": "0"}, [[3, 4], [5, 7]], [1, 0]),
    ("a,b\n0,1\n1,0\n", {"label": "B"}, [[0], [1]], [1, 0]),
    ("a,b\n0,1\n1,0\n", {"label": "1"}, [[1], [0]], [0, 1]),
    ("a,b\n0,1\n1,0\n", {"label": "last"}, [[0], [1]], [1, 0]),
    ("a,colour,label\n1,red,0\n2,blue,1\n", {"ignore": ("colour",)}, [[1], [2]], [0, 1]),
    ("a;label\n1,234;0\n2,500;1\n", {"decimal": "comma"}, [[1.234], [2.5]], [0, 1]),
    ("a;label\n1,234;0\n2,500;1\n", {"decimal": "point"}, [[1234], [2500]], [0, 1]),
    ("a:label\n1:0\n2:1\n", {"delimiter": ":"}, [[1], [2]], [0, 1]),
]


@pytest.mark.parametrize(("text", "options", "features", "labels"), CHOSEN)
def test_the_header_and_the_label_are_the_named_or_evident_ones(text, options, features, labels):
    dataset = read(text, **options)
    assert (dataset.X.tolist(), dataset.labels.tolist()) == (features, labels)


def test_every_choice_is_told():
    dataset = read("Title\nid;a;Class\n1;0,5;Spam\n\n2;1,5;ham\n")
    assert dataset.label_column == "column 3 ('Class'), by its name"
    assert dataset.notes == (
        "semicolon-separated",
        "decimal comma",
        "header on line 2",
        "skipped 1 line of text (1)",
        "left out column 1 ('id')",
    )
    assert dataset.lines.tolist() == [3, 5]
    assert dataset.classes == ["ham", "Spam"]


def test_a_table_is_read_in_batches_and_a_fault_far_down_names_its_line(monkeypatch):
    monkeypatch.setattr(columns, "_CELLS_PER_BATCH", 100)
    lines = [f"{n}.5,{n % 2}" for n in range(1200)]
    assert read("\n".join(lines)).X[:, 0].tolist() == [n + 0.5 for n in range(1200)]
    lines[1100] = "x,1"
    with pytest.raises(InputError, match="line 1101, column 1"):
        read("\n".join(lines))


def test_too_many_columns_are_refused():
    with pytest.raises(InputError, match=r"line 1 has more than 1,000,000 columns"):
        read("1," * (rows.MAX_COLUMNS + 1))


@st.composite
def tables(draw):
    """The cells of a table with a named label column, and what they mean."""
    n, d = draw(st.integers(2, 5)), draw(st.integers(1, 3))
    values = [[draw(doubles) for _ in range(d)] for _ in range(n)]
    labels = draw(st.sampled_from([["a", "b"], ["0", "1"], ["-1", "+1"]])) * n
    cells = [[*map(repr, row), label] for row, label in zip(values, labels, strict=False)]
    return [[*(f"x{j}" for j in range(d)), "label"], *cells], values


def joined(cells, delimiter=","):
    return "".join(delimiter.join(row) + "\n" for row in cells)


@given(tables(), st.sampled_from([",", ";", "\t", " ", "|", ", "]))
def test_every_double_reads_back_unchanged(table, delimiter):
    cells, values = table
    assert read(joined(cells, delimiter)).X.tolist() == values


@given(
    tables(), st.sampled_from(["", "nan", "-inf", "?", "n/a", "#REF!", "1.2.3", "1x"]), st.data()
)
def test_no_damaged_feature_goes_unnoticed(table, damage, data):
    cells, values = table
    row, column = (data.draw(st.integers(0, n - 1)) for n in np.shape(values))
    cells[row + 1][column] = damage
    with pytest.raises(InputError):
        read(joined(cells, data.draw(st.sampled_from(",;\t"))))


@given(
    mutated(st.sampled_from(list(SAME_TABLE.values())))
    | st.lists(st.sampled_from(PIECES), max_size=30).map("".join)
)
def test_any_text_is_refused_or_gives_one_finite_row_for_each_label(text):
    try:
        dataset = read(text)
    except InputError:
        return
    assert np.isfinite(dataset.X).all()
    assert len(dataset.X) == len(dataset.labels) == len(set(dataset.lines))


@given(mutated(st.just(BODY + BODY)))
def test_any_records_are_refused_or_all_read_right(body):
    try:
        dataset = read("a,b,label\n0,0,no\n" + body + "\n0,0,no" * 5)
    except InputError:
        return
    lines = (line for line in re.split("[\r\n]", body) if not line.strip().startswith("#"))
    records = csv.reader((line + "\n" for line in lines), skipinitialspace=True)
    filled = (row for row in records if "".join(row).strip())
    expected = [
        [float(cell.replace("−", "-").replace("\u00a0", "")) for cell in row[:2]] for row in filled
    ]
    assert dataset.X[1:-5].tolist() == expected
