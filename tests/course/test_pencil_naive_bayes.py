"""The keys of the pencil questions of lessons 00 to 03, worked out again from each question's text."""

import math
import re
from fractions import Fraction

from scipy.special import softmax
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from support.pencil import assert_keys_agree


def find(pattern, question):
    return re.search(pattern, " ".join(question.split()))[1]


def table(question):
    """The heading and the rows, as lists of cells."""
    heading, _, *rows = (
        [cell.strip() for cell in line.split("|")[1:-1]] for line in question.splitlines() if line.startswith("|")
    )
    return heading, rows


def likelihoods_asked(question):
    return re.findall(r"P\(\\text\{(\w+)\} \\mid \\text\{(\w+)\}\)", question)


def scores_from_probabilities(question):
    heading, rows = table(question)
    columns = [heading.index(rf"$P(\text{{{word}}} \mid c)$") for word in find(r'review "(.*?)"', question).split()]
    assert len(set(columns)) < len(columns)
    assert sum(Fraction(row[1]) for row in rows) == 1
    assert all(sum(map(Fraction, row[2:])) < 1 for row in rows)
    return {row[0]: math.prod(Fraction(row[column]) for column in [1, *columns]) for row in rows}


def test_rule_by_hand():
    def solve(question):
        up, down = (
            re.findall(r'"(\w+)"', find(pattern, question))
            for pattern in ("Take (.*?) as the positive", "positive cues and (.*?) as the negative")
        )
        _, rows = table(question)
        margins = [sum((word in up) - (word in down) for word in review.split()) for _, review, _ in rows]
        predicted = ["positive" if margin > 0 else "negative" for margin in margins]
        hits = [guess == gold for guess, (*_, gold) in zip(predicted, rows)]
        assert margins.count(0) == 2
        assert not hits[2]
        return dict(third_prediction=predicted[2], share_right=Fraction(sum(hits), len(rows)))

    assert_keys_agree("rule_by_hand", solve)


def test_estimates_by_hand():
    def solve(question):
        _, rows = table(question)
        values = dict(p_positive=Fraction(sum(label == "positive" for _, label in rows), len(rows)))
        for word, c in likelihoods_asked(question):
            tokens = " ".join(review for review, label in rows if label == c).split()
            values[f"p_{word}_given_{c}"] = Fraction(tokens.count(word), len(tokens))
        return values

    assert_keys_agree("estimates_by_hand", solve)


def test_scores_by_hand():
    def solve(question):
        scores = scores_from_probabilities(question)
        posterior = scores["positive"] / sum(scores.values())
        return {f"score_{c}": scores[c] for c in scores} | dict(posterior_positive=posterior)

    assert_keys_agree("scores_by_hand", solve)


def test_add_one_by_hand():
    def solve(question):
        size, (heading, rows) = int(find(r"vocabulary has (\d+)", question)), table(question)
        facts = {c: dict(zip(heading[1:], map(int, numbers))) for c, *numbers in rows}
        distinct = [row["Distinct words"] for row in facts.values()]
        assert max(distinct) < size < sum(distinct)
        for tokens, words, *counts in (row.values() for row in facts.values()):
            assert words + sum(count - 1 for count in counts if count) <= tokens
        return {
            f"p_{word}_{c}": Fraction(facts[c][f'Count of "{word}"'] + 1, facts[c]["Tokens"] + size)
            for word, c in likelihoods_asked(question)
        }

    assert_keys_agree("add_one_by_hand", solve)


def test_add_alpha_by_hand():
    def solve(question):
        alpha, (heading, rows) = Fraction(find(r"alpha = ([\d.]+)", question)), table(question)
        assert alpha != 1
        smoothed = {c: {word: int(n) + alpha for word, n in zip(heading[1:], counts)} for c, *counts in rows}
        return {
            "p_unseen" if smoothed[c][word] == alpha else "p_seen": smoothed[c][word] / sum(smoothed[c].values())
            for word, c in likelihoods_asked(question)
        }

    assert_keys_agree("add_alpha_by_hand", solve)


def test_decision_by_hand():
    def solve(question):
        reviews, labels = zip(*table(question)[1])
        review, repeated = find(r'classify "(.*?)"', question), find(r'likelihood of "(\w+)"', question)
        assert review.split().count(repeated) == 2
        bag = CountVectorizer()
        model = MultinomialNB(alpha=1).fit(bag.fit_transform(reviews), labels)
        counts = bag.transform([review])
        negative, positive = map(math.exp, model.predict_joint_log_proba(counts)[0])
        (unknown,) = set(review.split()) - bag.vocabulary_.keys()
        return dict(
            p_positive=math.exp(model.class_log_prior_[1]),
            vocabulary_size=len(bag.vocabulary_),
            dropped_word=unknown,
            p_repeated_positive=math.exp(model.feature_log_prob_[1, bag.vocabulary_[repeated]]),
            score_negative=negative,
            score_positive=positive,
            decision=str(model.predict(counts)[0]),
        )

    assert_keys_agree("decision_by_hand", solve)


def test_gap_by_hand():
    def solve(question):
        negative, positive = softmax([float(find(rf"\$(\S+)\$ for {c}", question)) for c in ("negative", "positive")])
        return dict(times_likelier=positive / negative, p_positive=positive)

    assert_keys_agree("gap_by_hand", solve)


def test_log_scores_by_hand():
    def solve(question):
        scores = scores_from_probabilities(question)
        return {f"log_score_{c}": math.log(scores[c]) for c in scores} | dict(decision=max(scores, key=scores.get))

    assert_keys_agree("log_scores_by_hand", solve)
