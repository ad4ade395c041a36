import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyoxigraph import RdfFormat, parse

from suchlike.extraction import limits
from suchlike.extraction.inputs import Part, ReadError
from suchlike.extraction.readers import lines, split
from suchlike.extraction.readers.rdf import terms
from suchlike.extraction.readers.rdf.ntriples import parse_block
from suchlike.extraction.readers.rdf.parsing import row_of
from tests.extraction.readers.samples import ROW, TRIPLE, Reading, reading, rows_of, saved


def pieces(*choices):
    return st.lists(st.sampled_from(choices), max_size=4).map("".join)


ESCAPES = (r"\u00e9", r"\u0022", r"\U0001F600", r"\u005C")
iris = pieces("a", "é", "北", "#", ".", "%20", "_:", "@", *ESCAPES).map("<http://a.test/{}>".format)
nodes = iris | st.sampled_from(["_:b", "_:b-1", "_:0", "_:a.b"])
texts = pieces(
    "a", "é", "😀", " ", "\t", " .", "> ", "#", "@en", r"\"", r"\\", r"\n", r"\'", r"\uD83D\uDE00", *ESCAPES
)
literals = st.builds(
    '"{}"{}'.format, texts, st.sampled_from(["", "@en", "@EN-gb", "@eng"]) | iris.map("^^{}".format)
)
gaps = st.sampled_from([" "] * 12 + ["\t", "  ", ""])
endings = st.sampled_from([" .", " .", ".", "\t.", " .\r", " . ", " . # note"])
statements = st.tuples(
    nodes, gaps, iris, gaps, nodes | literals, st.just("") | nodes.map(" {}".format), endings
)
sound_lines = statements.map(lambda parts: "".join(parts).encode())


@st.composite
def damaged_lines(draw):
    line = draw(sound_lines)
    place = draw(st.integers(0, len(line)))
    extra = draw(st.sampled_from([b"", b'"', b">", b"\\", b" ", b"\xe9", b"\0", b"."]))
    return line[:place] + extra + line[place + draw(st.integers(0, 1)) :]


def slowly(line):
    return [row_of(quad, terms.iri) for quad in parse(line, RdfFormat.N_QUADS, lenient=True)]


@settings(max_examples=200)
@given(st.lists(sound_lines | damaged_lines(), min_size=1, max_size=8))
def test_the_columnar_parser_agrees_with_pyoxigraph_on_each_line_that_it_takes(block):
    parsed = parse_block(b"\n".join(block) + b"\n")
    taken = [line for line, is_regular in zip(block, parsed.is_regular, strict=True) if is_regular]
    parsed.triples.validate(full=True)
    assert rows_of([parsed.triples]) == [row for line in taken for row in slowly(line)]


@given(st.lists(sound_lines | damaged_lines() | st.just(b"# note"), max_size=12), st.integers(1, 300))
def test_a_file_reads_as_its_lines_do_whole_and_in_ranges(tmp_path_factory, block, size):
    expected, broken = [ROW], 0
    for line in block:
        try:
            rows = slowly(line)
        except SyntaxError:
            rows = None
        # A bracket that is not closed runs into the next term.
        if rows is None or any("%3C" in term for row in rows for term in row[:3]):
            broken += 1
        else:
            expected += rows
    whole = Part(saved(tmp_path_factory.mktemp("nq"), "a.nq", TRIPLE + b"\n".join(block)))
    found, ranged = Reading(whole), Reading(*split(whole, size))

    assert found.triples == rows_of(terms.batches(expected, str(whole.path)))
    assert found.skips.counts.total() == broken
    assert (ranged.triples, ranged.skips) == (found.triples, found.skips)


def test_the_usual_lines_take_the_fast_way():
    block = TRIPLE + b'_:b\t<p>\t"a \\"b\\" \\u00e9"@en <g> .\r\n<s> <p> "1"^^<t>.\n'
    assert parse_block(block).is_regular.all()


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("<http://a.test/a b>", ("http://a.test/a%20b", None)),
        ('"x"@zh-Classical', ("x", "zh-classical")),
        ('"-0044-03-15"^^<http://www.w3.org/2001/XMLSchema#date>', ("-0044-03-15", "")),
        ('"_:b"', ("_:b", "")),
    ],
)
def test_terms_that_strict_parsers_refuse_or_confuse(tmp_path, target, expected):
    assert reading(tmp_path, "a.nt", f"<s> <p> {target} .").triples == [("s", "p", *expected)]


@pytest.mark.parametrize(
    "line",
    [
        b"garbage",
        b'<s> <p> "open .',
        b"<s> <p> <open .",
        b"<s <p> <o> <g> .",
        b'<s> <p> "K\xf6ln" .',
        b"<s> <p> <<( <s> <p> <o> )>> .",
        b"<s> <p> " + b"<<( <s> <p> " * 100_000 + b"<o>" + b" )>>" * 100_000 + b" .",
        b'<s> <p> "' + b"x" * limits.LINE_BYTES + b'" .',
    ],
    ids=lambda line: repr(line[:20]),
)
def test_a_bad_line_costs_only_itself_and_is_named(tmp_path, line):
    found = reading(tmp_path, "a.nt", TRIPLE + line + b"\n" + TRIPLE)
    assert found.triples == [ROW, ROW]
    assert list(found.skips.examples.values()) == [[f"{tmp_path}/a.nt, line 2"]]


def test_lines_are_numbered_across_blocks_and_ranges(tmp_path, monkeypatch):
    monkeypatch.setattr(lines, "_BLOCK_BYTES", 100_000)
    whole = Part(saved(tmp_path, "a.nt", (TRIPLE * 9999 + b"garbage\n") * 4))
    parts = split(whole, 700_000)
    assert len(parts) == 4
    for found in Reading(whole), Reading(*parts):
        (places,) = found.skips.examples.values()
        assert [place.split()[-1] for place in places] == ["10000", "20000", "30000"]
        assert (len(found.triples), found.skips.counts.total()) == (4 * 9999, 4)


def test_a_file_with_no_good_line_is_an_error(tmp_path):
    whole = Part(saved(tmp_path, "a.nt", "# note\nOslo\nBern\n"))
    assert split(whole, 4) == [whole]
    with pytest.raises(ReadError, match="Line 2"):
        Reading(whole)


def test_a_file_that_is_mostly_broken_is_given_up(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "BROKEN_LINES", 5)
    assert len(reading(tmp_path, "a.nt", (TRIPLE + b"x\n") * 9).triples) == 9
    with pytest.raises(ReadError, match="Line 2"):
        reading(tmp_path, "a.nt", TRIPLE + b"x\n" * 9)
