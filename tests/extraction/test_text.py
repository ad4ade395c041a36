"""A page and a file follow the same rules."""

import pytest

from suchlike import extract_lists
from suchlike.extraction.text import is_html
from tests.extraction.readers.samples import reading


def both(tmp_path, rows):
    html = "<table><tr><th>Name<th>Amount" + "".join(f"<tr><td>{name}<td>{cell}" for name, cell in rows)
    text = "\n".join(map(";".join, [("Name", "Amount"), *rows]))
    found = sorted(each.items for each in extract_lists(html))
    assert sorted(reading(tmp_path, "a.csv", text).names) == found
    return found


@pytest.mark.parametrize("total", ["Total", "Totale", "Итого", "合計", "Grand total:", "Sum"])
@pytest.mark.parametrize("amount", ["6", ""])
def test_a_row_of_totals_is_dropped(tmp_path, total, amount):
    rows = [("Eni", "1"), ("Shell", "2"), ("Esso", "3"), (total, amount)]
    assert both(tmp_path, rows) == [["Eni", "Shell", "Esso"]]


def test_total_beside_words_is_a_name(tmp_path):
    rows = [("Eni", "Italy"), ("Shell", "Britain"), ("Total", "France")]
    assert both(tmp_path, rows)[0] == ["Eni", "Shell", "Total"]


@pytest.mark.parametrize("shape", ["CHF {}.50", "{}0 ml", "{} May 2020", "2020-01-0{}T10:00:00Z", "{}e5"])
def test_figures_make_no_list(tmp_path, shape):
    names = ["ISO 9001", "RFC 822", "DIN 912"]
    assert both(tmp_path, [(name, shape.format(n)) for n, name in enumerate(names, 1)]) == [names]


def test_names_are_tidied_alike(tmp_path):
    rows = [("Ko\u0308ln", "1"), ("Ham\xadburg\u200b", "2"), ("\ufeffBad \xa0Ems", "3")]
    assert both(tmp_path, rows) == [["Köln", "Hamburg", "Bad Ems"]]


def test_html_is_known_by_its_type_or_else_its_opening():
    assert is_html(b"Oslo", " Text/HTML; charset=utf-8")
    assert is_html(b"\xef\xbb\xbf<!-- saved --><UL><li>Oslo")
    assert not is_html(b"<html>", "text/plain")
    assert not is_html(b"<?xml version='1.0'?><urlset><url/></urlset>")
