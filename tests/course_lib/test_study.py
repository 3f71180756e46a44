import warnings
from functools import partial

import numpy as np
import pytest
from scipy import stats
from sklearn.dummy import DummyClassifier
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.metrics import f1_score
from sklearn.model_selection import GridSearchCV, cross_val_predict
from sklearn.naive_bayes import MultinomialNB as TheirNB
from sklearn.pipeline import make_pipeline

from course_lib.datasets import Dataset
from course_lib.features import BagOfWords
from course_lib.metrics import f_measure
from course_lib.naive_bayes import MultinomialNB
from course_lib.study import compare_models, compare_predictions, holm, predict_held_out
from course_lib.text import character_ngrams
from course_lib.validation import fit_and_predict, stratified_folds

OURS = {"ours": MultinomialNB()}


@pytest.fixture(scope="module")
def data():
    rng = np.random.default_rng(0)
    labels = rng.choice(["a", "b", "c"], 150, p=[0.2, 0.5, 0.3]).tolist()
    words = {"a": ["fun", "warm", "long"], "b": ["dull", "long", "slow"], "c": ["slow", "warm", "odd"]}
    return Dataset([" ".join([*rng.choice(words[label], 2), f"item{i}"]) for i, label in enumerate(labels)], labels)


def theirs():
    return make_pipeline(CountVectorizer(), TheirNB())


def systems(n, seed, **accuracies):
    rng = np.random.default_rng(seed)
    return {"gold": np.ones(n, dtype=int)} | {name: rng.binomial(1, p, n) for name, p in accuracies.items()}


def test_every_kind_of_model_predicts_the_test_split_as_scikit_learn_does(data):
    search = GridSearchCV(theirs(), {"multinomialnb__alpha": [1.0]}, cv=2)
    models = OURS | {"estimator": TheirNB(), "pipeline": theirs(), "search": search, "function": fit_and_predict}
    table = predict_held_out(models, data)
    expected = theirs().fit(data.train.texts, data.train.labels).predict(data.test.texts).tolist()
    assert (table["text"].tolist(), table["gold"].tolist()) == (data.test.texts, data.test.labels)
    assert all(table[name].tolist() == expected for name in models)
    assert not hasattr(search, "best_params_") and not hasattr(models["ours"], "classes_")


def test_cross_validation_and_its_baseline_match_scikit_learn(data):
    table = predict_held_out(OURS, data, folds=4, seed=3)
    cv = [(np.delete(np.arange(len(data)), fold), fold) for fold in stratified_folds(data.labels, 4, 3)]
    assert table["text"].tolist() == data.texts
    for name, oracle in [("ours", theirs()), ("majority baseline", DummyClassifier())]:
        assert table[name].tolist() == cross_val_predict(oracle, data.texts, data.labels, cv=cv).tolist()


def test_the_score_is_the_metric_asked_for(data):
    table = compare_models(OURS, data, metric=partial(f_measure, average="macro"), resamples=50)
    predicted = theirs().fit(data.train.texts, data.train.labels).predict(data.test.texts)
    assert table.loc["ours", "score"] == pytest.approx(f1_score(data.test.labels, predicted, average="macro"))


def test_no_model_learns_from_a_text_that_it_is_scored_on():
    def spy(train_texts, train_labels, test_texts):
        assert not {text.lower() for text in train_texts} & {text.lower() for text in test_texts}
        return train_labels[:1] * len(test_texts)

    repeats = Dataset([*"abcdef", *"ABCDEF"], ["x", "y"] * 6)
    assert len(predict_held_out({"spy": spy}, repeats, folds=3)) == 6
    assert len(predict_held_out({"spy": spy}, repeats, test=Dataset(["a", "B"], ["x", "y"]))) == 2


def test_intervals_and_p_value_match_scipy():
    given = systems(400, 0, a=0.76, b=0.8)
    row, lead = compare_predictions(given, against="b").loc["a"], given["a"] - given["b"]
    assert row["gap"] == pytest.approx(lead.mean())
    assert row["p"] == pytest.approx(stats.binomtest((lead > 0).sum(), (lead != 0).sum()).pvalue, abs=0.02)
    for values, ends in [(given["a"], ["low", "high"]), (lead, ["gap_low", "gap_high"])]:
        interval = stats.bootstrap([values], np.mean, method="percentile", n_resamples=3000, rng=0).confidence_interval
        assert row[ends].tolist() == pytest.approx(list(interval), abs=0.006)


def test_a_reference_chosen_afterwards_pays_for_all_pairs():
    given = systems(300, 0, a=0.5, b=0.5, c=0.5, best=1.0)
    planned, afterwards = (compare_predictions(given, against=name, resamples=999) for name in ("best", None))
    assert afterwards.columns.name == "against best"
    assert planned.loc["a", ["p", "p_holm"]].tolist() == pytest.approx([0.002, 3 * 0.002])
    assert afterwards.loc["a", ["p", "p_holm"]].tolist() == pytest.approx([0.002, 6 * 0.002])
    assert afterwards.loc["best", "gap":].tolist() == [0, 0, 0, 1, 1]


def test_equal_systems_seldom_raise_a_false_alarm():
    tables = [compare_predictions(systems(150, seed, a=0.7, b=0.7, c=0.7), resamples=200) for seed in range(120)]
    assert np.mean([table["p_holm"].min() <= 0.05 for table in tables]) <= 0.05


def test_holm_rejects_what_the_step_down_procedure_rejects():
    rng = np.random.default_rng(0)
    for _ in range(200):
        p, level = (rng.random(rng.integers(1, 7)) ** 3).round(2), rng.random()
        passed = np.cumprod(np.sort(p) <= level / np.arange(len(p), 0, -1))
        assert set(np.flatnonzero(np.array(holm(p)) <= level)) == set(np.argsort(p)[: passed.sum()])
    assert holm([0.9, 0.8]) == [1, 1] and holm([]) == []


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (dict(models=[MultinomialNB()]), "dict of one or more"),
        (dict(models={"nb": MultinomialNB}), "Add brackets"),
        (dict(models={"gold": MultinomialNB()}), "is taken"),
        (dict(models={"f": lambda *_: ["a"]}), "1 predictions for 30"),
        (dict(models={"f": lambda *_: [0] * 30}), "not a label"),
        (dict(models={"p": make_pipeline(TfidfTransformer(), TheirNB())}), "first step"),
        (dict(data=["fun"]), "must be a Dataset"),
        (dict(data=Dataset(list("abcde"), ["x"] * 5)), "only one class"),
        (dict(data=Dataset(["a", "b"], [("x", "y"), ("x",)]), folds=2), "one label"),
        (dict(data=Dataset(["a"], ["x"]), test=Dataset(["A"], ["x"])), "also a test text"),
        (dict(test=Dataset(["fun"], ["A"])), "Spell them"),
        (dict(test=Dataset(["fun"], ["a"]), folds=2), "not both"),
        (dict(against="mine"), "name of a system"),
    ],
)
def test_bad_input_is_explained(data, changes, message):
    with pytest.raises((TypeError, ValueError), match=message):
        compare_models(**dict(models=OURS, data=data) | changes)


def doubts(data, models=OURS, **options):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        compare_models(models, data, resamples=20, **options)
    return " ".join(str(one.message) for one in caught)


def test_repeats_that_are_left_out_are_counted(data):
    repeated = Dataset(data.texts + data.texts[:7], data.labels + data.labels[:7])
    assert doubts(data) == doubts(data, folds=2) == ""
    for said in doubts(repeated), doubts(repeated, folds=2), doubts(data, test=data.sample(7)):
        assert "Left out 7 of the 157 texts" in said


def test_texts_that_are_each_a_class_are_pointed_out(data):
    assert "150 of the 150 texts are each a class" in doubts(Dataset(data.texts, data.texts), folds=2)


def test_a_script_without_spaces_is_pointed_out_where_words_are_counted():
    texts = [
        f"这部{thing}真的{verdict}"
        for thing in ("电影", "小说", "戏剧", "动画", "作品")
        for verdict in ("好看", "无聊")
    ]
    chinese = Dataset(texts, ["good", "bad"] * 5)
    for models in OURS, {"pipeline": theirs()}, {"function": fit_and_predict}:
        assert "without spaces" in doubts(chinese, models)
    assert doubts(chinese, features=BagOfWords(tokenizer=character_ngrams)) == ""
    assert doubts(Dataset([" ".join(text) for text in texts], chinese.labels)) == ""


def test_labels_that_are_all_different_are_named_as_the_cause():
    data = Dataset([f"text {row}" for row in range(40)], [f"id{row}" for row in range(40)])
    with pytest.raises(ValueError, match="the labels may be ids"):
        compare_models({"naive Bayes": MultinomialNB()}, data)
