from suchlike import Dictionary
from tests.app.language_model.market import FISH, fishmonger
from tests.app.web.browsing import expect, open_tab, press, visit
from tests.app.web.conftest import browser, folder, page  # noqa: F401
from tests.app.web.servers import serving

QUERY = "&".join(f"seed={name}" for name in FISH[:3])


def test_the_model_reviews_and_is_reviewed(page, folder, market, model_of, sent):  # noqa: F811
    with serving(market, folder, model=model_of(fishmonger())) as api:
        visit(page, api, QUERY)
        press(page, "Ask the model")
        page.get_by_label("What is the class?").fill("fish and seafood")
        press(page, "Ask")
        expect(page.locator("#model-task")).to_contain_text("monger accepted 11 names")
        expect(page.locator("#model-task")).to_contain_text("tokens in")
        assert "fish and seafood" in str(sent)
        open_tab(page, "By the model")
        expect(page.locator("#decided li", has_text="cumin")).to_contain_text("rejected by monger")
        press(page, "Accept salmon")
        press(page, "Take them all back")
    assert {entry.name for entry in Dictionary(next(folder.glob("*.dict"))).entries} == {*FISH[:3], "salmon"}


def test_without_a_model_none_can_be_asked(page, folder, market):  # noqa: F811
    Dictionary.new(folder / "fish.dict", FISH[:3])
    with serving(market, folder) as api:
        visit(page, api, QUERY)
        expect(page.get_by_role("button", name="Ask the model")).to_be_hidden()
        assert api.post("dictionaries/fish/model", json={}).status_code == 409
