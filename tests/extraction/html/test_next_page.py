import pytest
from selectolax.lexbor import LexborHTMLParser

from suchlike.extraction.html.next_page import find_next_page

SITE = "http://shop.test"


def pager(current, last, pattern="?p={}"):
    items = (
        f"<li><b>{number}</b>"
        if number == current
        else f'<li><a href="{pattern.format(number)}">{number}</a>'
        for number in range(1, last + 1)
    )
    return f"<ul>{''.join(items)}</ul>"


@pytest.mark.parametrize(
    ("path", "html", "expected"),
    [
        ("/a", '<a href="?page=2">Next</a>', "/a?page=2"),
        ("/a", '<a href="/a/2">Suivant</a>', "/a/2"),
        ("/a/2", '<a href="/a/1">Previous</a><a href="/a/3">Next</a>', "/a/3"),
        (
            "/a/list_2.html",
            '<a href="list_1.html">上一页</a><a href="list_3.html">下一页</a>',
            "/a/list_3.html",
        ),
        ("/a", '<a href="?cursor=x9#top" aria-label="Следующая"><svg></svg></a>', "/a?cursor=x9"),
        ("/a", '<li class="pager-next"><a href="?start=20"><i></i></a>', "/a?start=20"),
        ("/a", '<a href="?page=9">»</a><a href="?page=2">›</a>', "/a?page=2"),
        ("/a", '<link rel="next" href="?page=2">', "/a?page=2"),
        ("/a", '<base href="/b/"><a href="page/2">Older posts</a>', "/b/page/2"),
        ("/a", '<a href="/a?from=Köln">next page</a>', "/a?from=K%C3%B6ln"),
        ("/a?n=21", '<a href="?n=41">Weiter</a>', "/a?n=41"),
        ("/a", '<a href="/a/7">More</a><a href="/a?page=2">More</a>', "/a?page=2"),
        ("/a/1-", '<b>1-</b> <a href="31-">31-</a> <a href="31-">次へ</a>', "/a/31-"),
        ("/a?page=2", '<a href="/a">1</a><b class="current">2</b><link rel="next" href="?page=3">', None),
        ("/a", '<a href="?page=2&PHPSESSID=f00">Next</a>', "/a?page=2"),
        ("/a?page=9", '<a href="?page=1">Next</a>', None),
        ("/a", pager(1, 3), "/a?p=2"),
        ("/a?p=2", pager(2, 4) + '<a href="?p=11">Next</a>', "/a?p=3"),
        ("/a/2", pager(2, 4, "/a/{}") + '<a href="/a/3">ᐅ</a>', "/a/3"),
        ("/a?p=3", pager(3, 3) + '<link rel="next" href="?p=4">', None),
        ("/a?page=3", '<a href="?page=3">Next</a><a href="?page=2">Previous</a>', None),
        ("/", '<link rel="next" href="/page/2">', None),
        ("/post/41", '<a rel="next" href="/post/42">Next article</a>', None),
        ("/tale-7", '<a href="/strange-tales-9">Next: Strange tales</a>', None),
        ("/news/41", '<a href="/news/42">Next story</a>', None),
        ("/product/41", '<a href="/product/40">Previous</a><a href="/product/42">Next</a>', None),
        ("/?p=410", '<a rel="next" href="/?p=413">Next</a>', None),
        ("/2020/01/", pager(1, 9, "/2020/01/0{}/"), None),
        ("/a", '<a href="javascript:page(2)">Next page</a><a href="http://[?page=2">Next page</a>', None),
    ],
)
def test_next_page(path, html, expected):
    tree = LexborHTMLParser(html)
    before = tree.html
    assert find_next_page(tree, SITE + path) == (expected and SITE + expected)
    assert tree.html == before
