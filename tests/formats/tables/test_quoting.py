import csv
import io

from hypothesis import given
from hypothesis import strategies as st

from idiomkit.formats.tables.quoting import delimited_rows

TEXT = st.text('ab ,"\n', max_size=40)


@given(st.lists(st.lists(TEXT, min_size=2, max_size=3)))
def test_what_a_program_wrote_comes_back(rows):
    csv.writer(file := io.StringIO(newline="")).writerows(rows)
    file.seek(0)
    assert [(row.cells, row.fault) for row in delimited_rows(file, ",", exact=True)] == [
        (cells, "") for cells in rows
    ]


@given(TEXT)
def test_no_letter_is_lost_or_read_twice(text):
    rows = delimited_rows(io.StringIO(text), ",")
    read = "".join(cell for row in rows for cell in row.cells)
    assert list(filter(str.isalpha, read)) == list(filter(str.isalpha, text))


def test_a_row_after_stray_quotes_keeps_its_number():
    rows = delimited_rows(['"a,b\n', "c,d\n", '"e,f\n', '"g\n', 'h",i\n', "j,k\n"], ",")
    assert [(row.line, row.cells[0]) for row in rows if not row.fault] == [(2, "c"), (4, "g\nh"), (6, "j")]
