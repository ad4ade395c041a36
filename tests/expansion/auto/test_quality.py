"""Floors on a small corpus that no training sees. Lowering one is a decision, to be made in the open."""

from statistics import fmean

import pytest

from suchlike import Library
from suchlike.data import SAMPLES
from suchlike.evaluation import GoldClass, evaluate

NURSERY = """
Basil, Lamiaceae, annual, Pesto; Thyme, Lamiaceae, perennial, Za'atar;
Sage, Lamiaceae, perennial, Saltimbocca; Rosemary, Lamiaceae, perennial, Focaccia;
Oregano, Lamiaceae, perennial, Chimichurri; Marjoram, Lamiaceae, annual, Bratwurst;
Spearmint, Lamiaceae, perennial, Tabbouleh; Savory, Lamiaceae, annual, Cassoulet;
Hyssop, Lamiaceae, perennial, Chartreuse; Parsley, Apiaceae, biennial, Gremolata;
Dill, Apiaceae, annual, Gravlax; Coriander, Apiaceae, annual, Guacamole;
Fennel, Apiaceae, perennial, Porchetta; Chervil, Apiaceae, annual, Ravigote;
Lovage, Apiaceae, perennial, Borscht; Caraway, Apiaceae, biennial, Sauerkraut;
Angelica, Apiaceae, biennial, Cassata; Cumin, Apiaceae, annual, Falafel;
Tarragon, Asteraceae, perennial, Bearnaise; Chamomile, Asteraceae, annual, Tisane;
Chicory, Asteraceae, perennial, Risotto; Yarrow, Asteraceae, perennial, Gruit;
Marigold, Asteraceae, annual, Kharcho; Wormwood, Asteraceae, perennial, Vermouth;
Rocket, Brassicaceae, annual, Carpaccio; Watercress, Brassicaceae, perennial, Potage;
Mustard, Brassicaceae, annual, Piccalilli; Horseradish, Brassicaceae, perennial, Tafelspitz;
Wasabi, Brassicaceae, perennial, Sashimi; Woad, Brassicaceae, biennial, Dye
"""
HERBS = [[cell.strip() for cell in row.split(",")] for row in NURSERY.split(";")]
MENU = "".join(f"<a href='/{page}.html'>{page}</a> " for page in ("Home", "Visit", "Shop", "News"))


def gold_class(name, members):
    queries = [members[:3], members[-3:], members[1::2][:3]]
    return GoldClass(name, [[member] for member in members], queries)


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    """The sample, and a site with a page for each herb, on which no list holds any class."""
    site = tmp_path_factory.mktemp("nursery")
    (site / "herbs").mkdir()
    for number, (name, family, life, dish) in enumerate(HERBS):
        others = "".join(f"<li>{HERBS[(number + step) % len(HERBS)][0]}" for step in (7, 11, 19))
        (site / "herbs" / f"{name.lower()}.html").write_text(
            f"<!doctype html><title>{name} | The nursery</title><nav>{MENU}</nav><main><h1>{name}</h1>"
            f"<p><b>Family:</b> {family}<p><b>Life:</b> {life}<p><b>Used in:</b> {dish}"
            f"<h2>Customers also bought</h2><ul>{others}</ul></main>"
        )
    library = Library(tmp_path_factory.mktemp("library"))
    library.add([site, *SAMPLES])
    return library


def test_the_floors_hold(library):
    classes = [
        GoldClass(
            "herbs",
            [[herb[0]] for herb in HERBS],
            [["Basil", "Parsley", "Rocket"], ["Dill", "Sage", "Yarrow"]],
        ),
        gold_class("dishes", [herb[3] for herb in HERBS]),
        gold_class("the mint family", [herb[0] for herb in HERBS if herb[1] == "Lamiaceae"]),
        gold_class("the carrot family", [herb[0] for herb in HERBS if herb[1] == "Apiaceae"]),
        gold_class(
            "planets", ["Earth", "Mars", "Venus", "Saturn", "Mercury", "Jupiter", "Uranus", "Neptune"]
        ),
    ]
    scores = evaluate(library, classes, ["auto"]).by_class("auto").values()
    assert fmean(one.map for one in scores) >= 0.9
    assert fmean(one.f1 for one in scores) >= 0.7
