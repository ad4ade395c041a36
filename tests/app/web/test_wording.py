import ast
import re
from pathlib import Path

import pytest

from suchlike.web.typed_names import names_in
from suchlike.web.wording import for_page

LIBRARY = Path("/home/me/my work/library")


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("It is full; raise --max-pages to go on.", "It is full."),
        ("It is empty. Add some with `suchlike add PATH`. Then wait.", "It is empty. Then wait."),
        ("2 skipped, deeper than --max-depth: a", "2 skipped, deeper than the “max depth” setting: a"),
        (f"The library at {LIBRARY} is damaged. Run: suchlike check", "The library is damaged."),
        (f"{LIBRARY}/uploads/upload-1/a b.csv: It is empty.", "a b.csv: It is empty."),
        ("Cannot read /srv/data/a.csv or C:\\Data\\b.csv.", "Cannot read a.csv or b.csv."),
        ("“--all” was not found. Did you mean “--all. x” or “/a/b”?", None),
        ("http://xn--strae-oqa.example/a/b: it is gone; try and/or wait.", None),
    ],
)
def test_a_message_keeps_its_cause_and_the_users_words(message, shown):
    assert for_page(message, [LIBRARY]) == (shown or message)


def test_no_sentence_of_the_product_names_a_flag_on_the_page(pytestconfig):
    advice = re.compile(r"\w .*\s(--[a-z]|`suchlike )")
    sentences = [
        node.value
        for package in ("suchlike", "crawler", "extraction", "expansion")
        for file in (pytestconfig.rootpath / package).rglob("*.py")
        if "cli" not in file.parts
        for node in ast.walk(ast.parse(file.read_text("utf-8")))
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and advice.search(node.value)
    ]
    assert len(sentences) > 10
    assert [one for one in sentences if advice.search(for_page(f"It failed. {one}"))] == []


@pytest.mark.parametrize(
    ("typed", "names"),
    [
        ("Maine, Iowa,", "Maine|Iowa"),
        ("Ohio,\nIowa;\n\n,Maine", "Ohio|Iowa|Maine"),
        ('"Ohio",\n\'Iowa\',\n"Acme, Tools",', "Ohio|Iowa|Acme, Tools"),
        ("- Ohio\n2. Iowa\n3M", "Ohio|Iowa|3M"),
        ("Ohio, Iowa\nPortland, Maine", "Ohio|Iowa|Portland, Maine"),
        ("Ohio, Washington, D.C., Iowa", "Ohio|Washington, D.C.|Iowa"),
        ("1,2-Dichloroethane, pow(x, y), Acme, Inc.", "1,2-Dichloroethane|pow(x, y)|Acme, Inc."),
        ("“Acme, Tools”, 北京、上海，广州", "Acme, Tools|北京|上海|广州"),
        ("http://a.example/X,_Y, http://a.example/Z", "http://a.example/X,_Y|http://a.example/Z"),
    ],
)
def test_typed_names(typed, names):
    known = {"Ohio", "Iowa", "Maine", "Washington, D.C."}
    assert names_in(typed.splitlines(), known.__contains__) == names.split("|")
