import json
import random
import zipfile
from collections import defaultdict
from itertools import product

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from suchlike import Library
from suchlike.data import SAMPLES
from suchlike.expansion.graphs.site_sets import Form, Kind
from suchlike.extraction.html.page import extract_page
from suchlike.extraction.html.snippets import find_snippets
from suchlike.extraction.index.sites import finder, gathering, realms
from suchlike.extraction.index.sites.rows import SiteRows
from suchlike.extraction.inputs import Page, ReadOptions
from suchlike.store import indexing
from tests.extraction.html.test_snippets import soups
from tests.samples import FRUIT, VEHICLES, write_warc

LANDS = {
    "Norway": ("Oslo", "Europe", "Norwegian 95%, Sami 1.2%"),
    "Spain": ("Madrid", "Europe", "Spanish 74%, Catalan 17%, Basque 2%"),
    "Italy": ("Rome", "Europe", "Italian 98%"),
    "Poland": ("Warsaw", "Europe", "Polish 98%, Silesian 1.4%"),
    "Kenya": ("Nairobi", "Africa", "Swahili (official), English (official)"),
    "Ghana": ("Accra", "Africa", "English (official), Ewe 14%"),
    "Mali": ("Bamako", "Africa", "Bambara 46%, French (official)"),
    "Peru": ("Lima", "America", "Spanish 83%, Quechua 14%"),
}
CAPITALS = {capital for capital, _, _ in LANDS.values()}
WORDS = ["".join(letters).title() for letters in product("bdgklm", "aeiou", "lnrs", ["ia"])]


def atlas():
    menu = '<nav><a href="../index.html">Home</a></nav>'
    pages = {
        f"lands/{land.lower()}.html": f"<title>The Atlas: {land}</title>{menu}<h1>{land}</h1>"
        f"<p>Capital: {capital}<p>Region: {region}<h2>Languages</h2><div>{languages}</div>"
        for land, (capital, region, languages) in LANDS.items()
    }
    for name in ("About", "Contact", "Help"):
        pages[f"{name.lower()}.html"] = f"<title>The Atlas: {name}</title><h1>{name}</h1><p>Write to us."
    return pages | {"index.html": '<title>The Atlas</title><p><a href="lands/peru.html">Begin</a>'}


def orchard():
    def page(name):
        return f'<title>{name}</title><h1>{name}</h1><p>Capital: {name}ton<p><a href="apple.html">First</a>'

    return {f"{name.lower()}.html": page(name) for name in [*FRUIT, *VEHICLES]}


def write_site(folder, pages):
    for path, html in pages.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(f"<!doctype html>{html}", encoding="utf-8")
    return folder


def library_of(folder, *additions):
    library = Library(folder)
    for sources in additions:
        library.add(sources)
    return library


def described(library):
    """Each site set's members, with all that a ranker can know of it."""
    graph = library.indexed().lists
    lists = np.flatnonzero(graph.weights > 0)
    return {
        tuple(graph.spellings.texts(graph.members.row(number, "spelling"))): (
            traits.tolist(),
            float(graph.weights[number]),
            place[1:],
            graph.mentions(graph.members.row(number, "entity")).tolist(),
            graph.members.row(number, "repeats").tolist(),
        )
        for number, traits, place in zip(lists, graph.traits(lists), graph.places(lists), strict=True)
        if traits["support"]
    }


def find(pages):
    markups = (extract_page(Page(html), ReadOptions()).markup for html in pages.values())
    snippets = pa.Table.from_batches([find_snippets(dict(enumerate(markups)))[0]])
    return snippets, [f"site/{path}" for path in pages], ["site"] * len(pages)


def sets_of(pages):
    found = finder.find_site_sets(*find(pages), pa.nulls(len(pages), pa.string()))
    names = iter(found.items.to_pylist())
    return [{next(names) for _ in range(size)} for size in found.sizes]


def items(names):
    return "<ul>" + "".join(f"<li>{name}" for name in names) + "</ul>"


@pytest.fixture(scope="module")
def atlas_library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("atlas")
    return library_of(folder / "library", write_site(folder / "atlas", atlas()))


@pytest.mark.parametrize(
    ("seeds", "member", "words"),
    [
        (["Norway", "Kenya", "Peru"], "Mali", "the title of 8 pages under /lands/"),
        (["Oslo", "Accra", "Lima"], "Rome", "“Capital” on 8 pages"),
        (["Sami", "Ewe"], "Quechua", "“Languages” on 8 pages"),
        (["Kenya", "Ghana"], "Mali", "3 pages whose “Region” is “Africa”"),
    ],
)
@pytest.mark.parametrize("method", ["auto", "bipartite"])
def test_a_set_that_spans_pages_answers_and_is_told_in_words(atlas_library, seeds, member, words, method):
    (found,) = (one for one in atlas_library.expand(seeds, method=method).ranking if one.name == member)
    assert any(piece.text.startswith(words) for piece in found.evidence)


def test_the_longer_form_is_found_as_a_seed(atlas_library):
    result = atlas_library.expand(["Sami 1.2%", "Capital: Oslo", "The Atlas: Peru"])
    assert [seed.name for seed in result.seeds][::2] == ["Sami", "Peru"]


def test_a_name_is_as_famous_as_it_is_mentioned(atlas_library):
    graph = atlas_library.indexed().lists
    assert graph.mentions(graph.find(["spanish", "basque"])).tolist() == [2, 0]


def test_each_site_has_its_own_mentions():
    snippets, addresses, _ = find({f"{n}.html": items(["Oslo", WORDS[n // 2], "Oslo"]) for n in range(3)})
    realms = ["a", "a", "b"]
    addresses = [address.replace("site", realm) for address, realm in zip(addresses, realms, strict=True)]
    found = finder.find_site_sets(snippets, addresses, realms, pa.nulls(3, pa.string())).mentions.to_pylist()
    assert {tuple(row.values()) for row in found} == {("Oslo", 4, 0), (WORDS[0], 2, 0), ("Oslo", 2, 2)}


def test_a_folder_a_zip_and_a_web_archive_give_the_same_sets(atlas_library, tmp_path):
    with zipfile.ZipFile(tmp_path / "atlas.zip", "w") as archive:
        for path, html in atlas().items():
            archive.writestr(path, f"<!doctype html>{html}")
    write_warc(
        tmp_path / "atlas.warc",
        [(f"https://a.test/{path}", "2024-01-01", html) for path, html in atlas().items()],
    )
    for name in ("atlas.zip", "atlas.warc"):
        assert described(library_of(tmp_path / f"of-{name}", tmp_path / name)) == described(atlas_library)


def test_sites_stay_apart_however_they_are_added(tmp_path, monkeypatch):
    sites = [write_site(tmp_path / "all" / site.__name__, site()) for site in (atlas, orchard)]
    together = described(library_of(tmp_path / "parent", tmp_path / "all"))
    assert CAPITALS in map(set, together)
    assert described(library_of(tmp_path / "one-by-one", *sites)) == together
    monkeypatch.setattr(realms, "_BATCH_ROWS", 10)
    assert described(library_of(tmp_path / "in-batches", sites)) == together


def test_base_and_delta_equal_a_rebuild_and_a_changed_site_is_gathered_again(tmp_path, monkeypatch):
    monkeypatch.setattr(indexing, "_GROWTH", 1)
    large = write_site(
        tmp_path / "large", {f"{word}.html": f"<h1>{word}</h1>{items([word, *CAPITALS])}" for word in WORDS}
    )
    library = library_of(tmp_path / "library", large, write_site(tmp_path / "atlas", atlas()))
    assert len(json.loads((library.path / "suchlike.json").read_bytes())["index"]["lists"]) == 2
    layered = described(library)
    library.check(rebuild=True)
    assert described(library) == layered

    library.add(write_site(tmp_path / "atlas", {"lands/chile.html": "<h1>Chile</h1><p>Capital: Santiago"}))
    (tmp_path / "atlas/lands/mali.html").unlink()
    library.add(tmp_path / "atlas")
    assert CAPITALS - {"Bamako"} | {"Santiago"} in map(set, described(library))


def test_only_the_newest_capture_takes_part(tmp_path):
    captures = [(f"https://a.test/{path}", "2020-01-01", html) for path, html in atlas().items()]
    moved = [("https://a.test/lands/peru.html", "2024-01-01", "<h1>Peru</h1><p>Capital: Cusco")]
    library = library_of(
        tmp_path / "library",
        write_warc(tmp_path / "a.warc", captures),
        write_warc(tmp_path / "b.warc", moved),
    )
    assert CAPITALS - {"Lima"} | {"Cusco"} in map(set, described(library))


def test_the_pages_that_are_kept_from_an_unreadable_file_keep_their_snippets(tmp_path):
    library = library_of(tmp_path / "library", site := write_site(tmp_path / "atlas", atlas()))
    before = described(library)
    (site / "lands/mali.html").write_text("")
    assert library.add(site).failed
    assert described(library) == before


def test_an_outline_gives_its_groups_their_union_and_a_series():
    groups = [WORDS[start : start + 4] for start in range(0, 20, 4)]

    def chapter(name, own):
        return f"<li>{name}" + items(f"{name} {'I' * n}{items(group)}" for n, group in enumerate(own, 1))

    outline = f"<ul>{chapter('Tools', groups[:2])}{chapter('Filters', groups[2:])}</ul>"
    found = sets_of({"contents.html": outline})
    assert set(groups[0]) in found
    assert set(WORDS[8:20]) in found

    headings = ["Statistics part one", "Statistics part two", "Text", "Dates", "Statistics part three"]
    parts = {f"{n}.html": f"<h1>{heading}</h1>{items(groups[n])}" for n, heading in enumerate(headings)}
    assert {*groups[0], *groups[1], *groups[4]} in sets_of(parts)


def test_a_navbox_gives_its_groups_and_is_no_part_of_the_section_above_it():
    def page(word):
        groups = "".join(f"<tr><td>{items(group)}" for group in (WORDS[:4], WORDS[4:8]))
        return f'<h2>Links</h2>{items([word])}<table class="navbox">{groups}</table>'

    found = sets_of({f"{word}.html": page(word) for word in FRUIT})
    assert set(WORDS[:4]) in found
    assert set(WORDS[:8]) in found
    assert set(FRUIT) in found
    assert not any(members & set(FRUIT) and members & set(WORDS) for members in found)


def test_each_title_leads_to_its_page_however_few_links_there_are():
    pages = {f"{word}{end}.html": f"<h1>{word}{end}</h1>" for word in WORDS for end in "ns"}
    found = finder.find_site_sets(*find(pages), pa.array(pages))
    assert dict(zip(found.links.to_pylist(), found.items.to_pylist(), strict=True)) == {
        path: path.removesuffix(".html") for path in pages
    }


def test_a_class_that_is_only_ever_linked():
    def page(word, other):
        return f'<p>By <a href="/brands/{word}">{word}</a> in <a href="/towns/{other}">{other}</a>.'

    assert set(WORDS[:6]) in sets_of({f"{n}.html": page(WORDS[n], WORDS[n + 6]) for n in range(6)})


@pytest.mark.parametrize(
    ("before", "record"),
    [
        ("<table><tr><th>Name<th>School", "<tr><td>{}<td>{}"),
        ("", "<h3>{}</h3><p>School: {}"),
        ("<ul>", "<li><b>{}</b> is taught in <i>{}</i>"),
    ],
)
def test_the_records_of_one_page_that_share_a_value(before, record):
    html = before + "".join(record.format(word, ["Fire", "Frost"][n % 2]) for n, word in enumerate(WORDS[:8]))
    assert set(WORDS[:8:2]) in sets_of({"spells.html": f"<title>Spells</title>{html}"})


@pytest.mark.parametrize(
    "form",
    [
        "{}()",
        "{} ( text ) → text",
        "{n}.2. {}",
        "{} {n}.5%",
        "{} = {n}g",
        "{} (1{n})",
        "{} — the tale of {n}",
    ],
)
def test_what_most_items_have_comes_off(form):
    assert set(WORDS[:5]) in sets_of(
        {"a.html": items(form.format(word, n=n) for n, word in enumerate(WORDS[:5]))}
    )


@pytest.mark.parametrize(
    "names",
    [
        ["Apollo 11", "Gemini 4", "Soyuz 1", "Vostok 6"],
        ["Windows 10", "Windows 11", "Ubuntu", "Debian"],
        ["1. FC Köln", "Hertha", "Schalke 04", "Mainz 05", "Werder"],
        ["Congo (Brazzaville)", "Congo (Kinshasa)", "Chad", "Gabon", "Niger"],
        ["Crossbow, hand", "Crossbow, heavy", "Washington, D.C.", "Dart"],
        ["1st Infantry Division", "3rd Armoured Division", "7th Cavalry", "101st Airborne"],
        ["C++", "C#", "3M", "AT&T"],
    ],
)
def test_what_tells_names_apart_stays(names):
    assert set(names) in sets_of({"a.html": items(names)})


def test_a_unit_is_known_by_the_rest_of_the_site():
    spices = ["salt", "sugar", "cumin", "paprika", "thyme", "ginger"]
    pages = {
        "all.html": items(spices),
        "soup.html": items(f"{n} tsp {name}" for n, name in enumerate(spices[1:], 1)),
    }
    assert set(spices[1:]) in sets_of(pages)


def test_words_that_all_titles_share_go_only_if_the_site_shows_the_rest_alone():
    dishes = ["米粥", "罗宋汤", "蛋花汤", "排骨汤", "玉米羹"]
    assert set(dishes) in sets_of({f"{dish}.html": f"<h1>{dish}的做法</h1>" for dish in dishes})
    seas = [f"{word} Sea" for word in WORDS[:5]]
    assert set(seas) in sets_of({f"{n}.html": f"<h1>{sea}</h1>" for n, sea in enumerate(seas)})


def test_dates_and_sentences_make_no_sets():
    dates = items(f"{day} May 2024" for day in range(1, 9))
    sentences = items(f"Then stir the {word} into the sauce." for word in WORDS[:8])
    assert sets_of({"a.html": dates + sentences}) == []


def test_gathering_equals_a_literal_version():
    pages = atlas() | {f"o/{path}": html + items(WORDS[len(path) :][:5]) for path, html in orchard().items()}
    snippets, *places = find(pages)
    named = finder.name_rows(SiteRows({name: snippets[name] for name in snippets.column_names}, *places))
    rows, names = named.rows, named.names
    families = [family for kind in finder._FAMILIES for family in kind(named)]

    expected = defaultdict(list)
    for family in families:
        groups = defaultdict(list)
        members = family.rows if family.members is None else family.members
        for key, row, member in zip(family.keys.tolist(), family.rows, members, strict=True):
            groups[key].append((row, member))
        for group in groups.values():
            fit = [(row, member) for row, member in group if names.fit[member]]
            content = frozenset(names.key[member] for _, member in fit)
            spanned = len({rows.page[row] for row, _ in fit})
            is_large = len(content) >= gathering._FEWEST_MEMBERS[family.form]
            if is_large and len(fit) >= gathering._LEAST_FIT * len(group) and spanned >= family.fewest_pages:
                expected[content].append((family.kind, family.form, spanned))

    sets = gathering.gather(named, families)
    contents = [
        frozenset(names.key[members]) for members in np.split(sets.members, np.cumsum(sets.sizes)[:-1])
    ]
    assert contents == list(expected)
    assert len(contents) > 15
    for traits, ways in zip(sets.traits, expected.values(), strict=True):
        assert (Kind(traits["kind"]), Form(traits["form"]), traits["pages"]) == ways[0]
        assert traits["support"] == len(ways)
        assert traits["kinds"] == sum({1 << kind for kind, _, _ in ways})


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(soups, min_size=1, max_size=5))
def test_any_pages_give_sets_of_distinct_names(pages):
    for members in sets_of({f"{number}.html": f"<body>{html}" for number, html in enumerate(pages)}):
        assert len(members) >= 3
        assert all(any(map(str.isalpha, name)) for name in members)


def test_a_site_gives_the_same_answer_at_any_host_and_in_any_order(tmp_path):
    pages = {path.name: path.read_text("utf-8") for path in sorted(SAMPLES[0].glob("*.html"))}
    # The home page has two addresses, so each of its lists is a tie.
    pages[""] = pages["index.html"]
    answers = set()
    for port in range(8000, 8006):
        host, names = f"http://almanac.test:{port}/", random.Random(port).sample(list(pages), len(pages))
        mirror = f"http://mirror.test:{port}/"
        captures = [(host + name, "2024-01-01", pages[name]) for name in names]
        captures += [(f"{mirror}{name}", "2024-01-01", pages[name]) for name in list(pages)[::2]]
        write_warc(tmp_path / f"{port}.warc", captures)
        library = Library(tmp_path / str(port))
        library.add(tmp_path / f"{port}.warc")
        found = library.expand(["Spain", "Italy", "Norway"]).ranking
        answers.add(
            tuple((one.name, one.score, one.evidence[0].text.replace(str(port), "")) for one in found)
        )
    assert len(answers) == 1


def test_a_pair_of_single_quotes_is_no_part_of_a_name():
    codes = ", ".join(f"<code>'{name}'</code>" for name in FRUIT)
    assert set(FRUIT) in sets_of({"a.html": f"<p>The value that it gives is one of {codes} on most days."})
    lines = "".join(f"<p>‘{name}é’: a fruit of {len(name)} letters" for name in FRUIT)
    assert {f"{name}é" for name in FRUIT} in sets_of({"a.html": lines})


def test_the_lines_under_one_heading_are_a_set_however_many(monkeypatch):
    monkeypatch.setattr(gathering, "_LARGEST_HEAP", 10)
    monkeypatch.setattr(gathering, "_MOST_INDEX_PAGES", 2)
    pages = {f"{n}.html": f"<h2>Ingredients</h2>{items(WORDS[n:40:5])}" for n in range(5)}
    assert set(WORDS[:40]) in sets_of(pages)


def test_a_row_may_have_both_a_cell_of_data_and_one_that_lays_out_a_section():
    html = f"{items(FRUIT)}<table><tr><td>Oslo<td>Ports<h2>North</h2>Bergen</table>"
    assert set(FRUIT) in sets_of({"a.html": html})
