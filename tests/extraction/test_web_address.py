import pytest

from suchlike.extraction.web_address import without_secrets

SECRET = "9f8a7B6c5d4E3f2a1b0c"


@pytest.mark.parametrize(
    ("address", "shown"),
    [
        ("https://ann:pw@a.example/x", "https://a.example/x"),
        ("https://ann:p@ss@a.example:8080/x", "https://a.example:8080/x"),
        ("https://ann:p/s#s@a.example/x", "https://a.example/x"),
        ("//ann:pw@a.example/x", "//a.example/x"),
        ("https://a.example/?access_token=x", "https://a.example/"),
        ("https://a.example/?apiKey=x&page=2&client_secret=y#top", "https://a.example/?page=2#top"),
        ("https://a.example/?page=2&amp;PHPSESSID=x&amp;q=a", "https://a.example/?page=2&amp;q=a"),
        ("https://a.example/?page=2;password=x", "https://a.example/?page=2"),
        ("https://a.example/?all&user%5Bpassword%5D=x;y", "https://a.example/?all"),
        ("https://a.example/a;jsessionid=1F.node1/b?page=2", "https://a.example/a/b?page=2"),
        ("https://a.example/(S(lit3py55t21z5v55vlm25s55))/a.aspx", "https://a.example/a.aspx"),
        ("https://a.example/#access_token=x&view=all", "https://a.example/#view=all"),
        ("https://a.example/#/brands?id_token=x", "https://a.example/#/brands"),
        ("https://a.example/f?X-Amz-Credential=x&X-Amz-Signature=y", "https://a.example/f"),
        ("/in?next=%2Fa%3Fapi_key%3Dx%26p%3D2", "/in?next=%2Fa%3Fp%3D2"),
        ("/in?next=/a?api_key=x", "/in?next=/a"),
        (
            "log.har#https://u:p@a.example/?api_key=x: it is cut off",
            "log.har#https://a.example/: it is cut off",
        ),
    ],
)
def test_credentials_are_removed(address, shown):
    assert without_secrets(address) == shown


@pytest.mark.parametrize(
    "name", ["token", "key", "sid", "sig", "Signature", "session_id", "code", "pageToken"]
)
def test_a_value_that_may_name_the_page_is_hidden_and_the_pages_stay_apart(name):
    first, second = (without_secrets(f"https://a.example/?{name}={SECRET}{end}&p=1") for end in "ab")
    assert SECRET not in first + second
    assert first != second
    assert first.endswith("&p=1")
    assert without_secrets(first) == first


def test_a_token_of_a_known_shape_is_hidden_under_any_name():
    assert "eyJ" not in without_secrets("https://a.example/?t=eyJhbGciOiJIUzI1NiJ9.eyJhIjoxfQ.c2ln")


@pytest.mark.parametrize(
    "address",
    [
        "https://a.example/?key=oslo&sid=1234&token=ETH&session=2019-2020&code=NO&s=red+wool+socks",
        "https://a.example/?sort_key=date_of_birth&author=Ann&keyword=password",
        "https://a.example:8080/@ann?to=ann@b.example",
        "https://a.example/wiki/E=mc2;_a_history#Key=value",
        "https://a.example/?id=9f8a7b6c5d4e3f2a1b0c&q=a%20b",
        "mailto:ann@a.example",
    ],
)
def test_other_addresses_are_left_as_they_are(address):
    assert without_secrets(address) == address
