import re
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from suchlike.extraction.prose import mentions
from suchlike.extraction.prose.enumerations import NONE, find_enumerations
from suchlike.extraction.prose.grammar import Grammar
from suchlike.extraction.prose.phrases import find_phrases
from suchlike.extraction.prose.sentences import LONGEST_SENTENCE, split_sentences
from suchlike.extraction.prose.tokens import Tokens
from suchlike.extraction.prose.vectors import Projection, principal_axes
from suchlike.extraction.prose.word_vectors import WordVectors
from tests.prose import ENGLISH, JAPANESE, sentences


def cut(tokens, first, last):
    return [
        tokens.text[start:end] for start, end in zip(tokens.starts[first], tokens.ends[last], strict=True)
    ]


def sample_of(batches, most_terms=10_000):
    tokens = Tokens([text for batch in batches for text in batch])
    sample = mentions.MentionSample(WordVectors(tokens, Grammar(tokens)), most_terms)
    for tokens in map(Tokens, batches):
        sample.add(tokens, Grammar(tokens))
    return sample.finish()[0]


@pytest.mark.parametrize(
    "parts",
    [
        ["Dr. No met C. S. Lewis in the U.S. Army.", "It rose by 2.5, e.g. in May!", "Why?"],
        ["He said “stop.”", "Über alles.", "2 left"],
        ["彼は「はい。」", "次の文です！", "最後"],
    ],
)
def test_sentences(parts):
    assert split_sentences(" ".join(parts)) == parts


@pytest.mark.parametrize("text", ["word " * 900, "字" * 5000])
def test_an_endless_sentence_is_cut_without_loss(text):
    parts = split_sentences(text.strip())
    assert max(map(len, parts)) <= LONGEST_SENTENCE
    assert "".join(parts).replace(" ", "") == text.replace(" ", "")


@pytest.mark.parametrize(
    "words",
    [
        "HL-60| |cells|,| |os.path| |and| |C++| |(|U.S.|)|.",
        "l|'|eau| |de| |__init__| |-| |3.5|%",
        "東|京|の|サッカー・チーム|は|FC|だ|。",
        "हिन्दी| |भाषा| |Ελλάδα",
        "ที่|นี่",
    ],
)
def test_tokens(words):
    tokens, every = Tokens([words.replace("|", "")]), slice(1, -1)
    assert cut(tokens, every, every) == [word for word in words.split("|") if word != " "]


@given(st.lists(st.text("abAB .,'東のア1-\u0301_+", min_size=1, max_size=30), max_size=6))
def test_phrases_have_one_hash_exactly_if_they_are_spelt_alike(texts):
    tokens = Tokens(texts)
    phrases = find_phrases(tokens, Grammar(tokens))
    names = [name.lower() for name in cut(tokens, phrases.first, phrases.last)]
    assert len(set(names)) == len(set(phrases.hashes)) == len(set(zip(names, phrases.hashes, strict=True)))


@given(st.lists(st.text(min_size=1, max_size=30).map(lambda text: text.replace("\n", " ")), max_size=5))
def test_every_mention_lies_in_its_sentence(texts):
    for mention in sample_of([texts]):
        assert mention["start"] < mention["end"] <= len(texts[mention["sentence"]])


def test_function_words_are_learnt_from_the_text():
    tokens = Tokens(sentences())
    grammar = Grammar(tokens)
    function_words = set(cut(tokens, grammar.is_function, grammar.is_function))
    assert {"the", "of", "and", "in", "a"} <= function_words
    assert not function_words & {*ENGLISH["c"], *ENGLISH["m"], *ENGLISH["t"]}


@pytest.mark.parametrize(
    ("language", "sentence", "series"),
    [
        (ENGLISH, "She has lived in Lyon, New Haven, and Graz.", ["Lyon", "New Haven", "Graz"]),
        (ENGLISH, "The mine yields zinc, cast iron and brass.", ["zinc", "cast iron", "brass"]),
        (JAPANESE, "市場には秋刀魚、サバ、平目がある。", ["秋刀魚", "サバ", "平目"]),
    ],
)
def test_enumerations(language, sentence, series):
    tokens = Tokens([sentence, *sentences(language)])
    grammar = Grammar(tokens)
    phrases = find_phrases(tokens, grammar)
    leaders = find_enumerations(tokens, grammar, phrases).leaders
    listed = (leaders != NONE) & (tokens.sentences[phrases.first] == 0)
    assert sorted(cut(tokens, phrases.first[listed], phrases.last[listed])) == sorted(series)
    assert len(set(leaders[listed])) == 1


def test_the_sample_is_bounded_and_still_counts_every_mention(monkeypatch):
    monkeypatch.setattr(mentions, "_BACKLOG", 100)
    monkeypatch.setattr(mentions, "_MOST_MENTIONS", 400)
    batches = [sentences(seed=seed) for seed in range(5)]
    texts, sample = [text for batch in batches for text in batch], sample_of(batches, most_terms=80)
    counts = Counter()
    for mention in sample:
        counts[texts[mention["sentence"]][mention["start"] : mention["end"]]] += mention["count"]
    assert len(sample) <= 400
    assert len(set(sample["term"])) <= 80
    for name in ("wheat", "cast iron", "New Haven"):
        assert counts[name] == len(re.findall(name, " ".join(texts)))


def test_principal_axes_agree_with_the_exact_ones():
    chance = np.random.default_rng(0)
    matrix = (chance.normal(size=(300, 60)) * 0.8 ** np.arange(60)).astype(np.float32)
    exact = np.linalg.svd(matrix)[2][:5]
    assert np.abs(np.diag(exact @ principal_axes(matrix, 5)[0])) == pytest.approx(1, abs=0.01)


def test_a_projection_is_that_of_the_centred_views():
    def unit(rows):
        return rows / np.linalg.norm(rows, axis=1, keepdims=True)

    views = list(np.random.default_rng(0).normal(0.5, 1, (2, 50, 12)).astype(np.float32))
    project = Projection.fit(views, [1, 2], 6)
    literal = sum(
        unit(unit(view) - unit(view).mean(axis=0)) @ axes
        for view, axes in zip(views, project.axes, strict=True)
    )
    assert project(views) == pytest.approx(127 * unit(literal), abs=0.51)
