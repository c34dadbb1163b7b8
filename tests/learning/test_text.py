import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from svmref.learning.tfidf import TfIdf, words
from svmref.learning.topics import train_topics
from svmref.verify.certificates import verify_certificate
from tests.theory.samples import assert_frozen, refuses

documents = st.lists(st.sampled_from("abcde"), max_size=6).map(" ".join)
NEWS = {
    "the team won the match": "sport",
    "a late goal won the cup": "sport",
    "the bank raised its rates": "business",
    "shares of the bank fell": "business",
    "the telescope found a planet": "science",
    "a planet orbits the star": "science",
}


@given(st.lists(documents, max_size=4), documents)
def test_tf_idf_follows_its_formula(others, document):
    corpus = ["a b", *others]
    model = TfIdf.fit(corpus)
    df = {t: sum(t in text.split() for text in corpus) for t in model.vocabulary}
    dense = np.array([document.split().count(t) * math.log2(len(corpus) / df[t]) for t in df])
    dense /= np.linalg.norm(dense) or 1
    X = model.transform([document, document[::-1], f"{document} {document} unseen"])
    assert X.toarray() == pytest.approx(np.array([dense] * 3))
    assert (X @ X.T).toarray() == pytest.approx(np.full((3, 3), dense @ dense))
    assert X.nnz == 3 * np.count_nonzero(dense)


def test_words_of_any_script():
    assert words("Don't PAY_now: 50%!") == ["don", "t", "pay", "now", "50"]
    assert words("Straße, CAFE\u0301 №5 हिन्दी") == ["strasse", "café", "no5", "हिन्दी"]


def test_a_word_in_every_document_weighs_nothing():
    assert TfIdf.fit(["only one"]).transform(["only one"]).nnz == 0
    assert TfIdf.fit(["a", "b"]).transform([]).shape == (0, 2)


def test_many_topics_from_raw_text():
    model = train_topics(NEWS, NEWS.values(), C=10)
    assert model.predict(NEWS) == list(NEWS.values())
    assert model.predict(["Goal!", "bank rates", "a new star"]) == ["sport", "business", "science"]
    assert [optimum.certificate.problem.C for optimum in model.optima] == [10] * 3
    for optimum in model.optima:
        verify_certificate(optimum.certificate)
        assert optimum.certificate.problem.classes == (-1, 1)


def test_the_tolerance_reaches_the_oracle(monkeypatch):
    monkeypatch.setattr("svmref.learning.topics.solve", lambda problem, rtol: rtol)
    assert train_topics(["a", "b"], [0, 1]).optima == (1e-6,)
    assert train_topics(["a", "b"], [0, 1], rtol=1e-3).optima == (1e-3,)


def test_two_topics_share_one_svm():
    model = train_topics(["win cash", "see you"], ["spam", "ham"])
    assert (len(model.optima), model.optima[0].certificate.problem.C) == (1, 1)
    assert model.scores(["win cash", "see you"]) == pytest.approx(np.array([[-1, 1], [1, -1]]))


def test_bad_input():
    refuses("must be a sequence", TfIdf.fit, "one string")
    refuses(r"documents\[1\] must be a string", TfIdf.fit, ["a", None])
    refuses("no words", TfIdf.fit, ["", "?"])
    refuses("1 labels for 2", train_topics, ["a", "b"], [1])
    refuses("3 labels for 2", train_topics, ["a", "b"], [1, 2, 3])
    refuses("two topics", train_topics, ["a", "b"], [1, 1])
    refuses("NaN", train_topics, ["a", "b"], [1, math.nan])
    refuses("in order", train_topics, ["a", "b"], [1, "x"])


def test_results_are_immutable():
    model = train_topics(["a", "b"], [0, 1])
    assert_frozen(model, model.tfidf)
