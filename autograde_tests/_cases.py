"""Small random texts and labels that the lessons' cases share."""

WORDS = ["fun", "dull", "plot", "cast", "great", "slow", "film", "warm", "long", "witty", "flat", "music"]
UNKNOWN_WORDS = ["zebra", "kettle", "violet", "anchor"]
TWO_CLASSES = ["negative", "positive"]
THREE_CLASSES = ["negative", "neutral", "positive"]


def shuffled(rng, items):
    return rng.sample(items, len(items))


def some_tokens(rng, fewest=1, most=6, words=WORDS):
    """Tokens drawn with repeats."""
    return rng.choices(words, k=rng.randint(fewest, most))


def some_labels(rng, classes=TWO_CLASSES, most_extra=5):
    """Shuffled labels, with every class present and one or more of them repeated."""
    labels = list(classes) + rng.choices(classes, k=rng.randint(1, most_extra))
    rng.shuffle(labels)
    return labels


def a_corpus(rng, classes=TWO_CLASSES, vocabulary_size=6):
    """Tokenized documents and their labels."""
    labels, words = some_labels(rng, classes, most_extra=3), rng.sample(WORDS, vocabulary_size)
    return [some_tokens(rng, 1, 5, words) for _ in labels], labels


def a_distribution(rng, keys):
    """Probabilities in hundredths, all above zero, that sum to one."""
    cuts = [0, *sorted(rng.sample(range(1, 100), len(keys) - 1)), 100]
    return {key: (high - low) / 100 for key, low, high in zip(keys, cuts, cuts[1:])}
