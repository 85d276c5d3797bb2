"""Puts similar answers one after another, so that a marker meets each kind of answer once."""

_MOST_CHARACTERS = 5000


def by_similarity(texts: list[str]) -> list[int]:
    """Indexes into `texts`: the most typical one first, then each time the nearest of those that are left."""
    if len(texts) < 3:
        return list(range(len(texts)))
    import numpy as np
    from sklearn.feature_extraction.text import TfidfVectorizer

    vectorizer = TfidfVectorizer(strip_accents="unicode", token_pattern=r"\w+", sublinear_tf=True, dtype=np.float32)
    # The added word keeps the vocabulary from being empty.
    vectors = vectorizer.fit_transform(f"{text[:_MOST_CHARACTERS]} _" for text in texts)
    order: list[int] = []
    is_placed = np.zeros(len(texts), dtype=bool)
    last = np.asarray(vectors.mean(axis=0)).ravel()
    for _ in texts:
        nearest = int(np.where(is_placed, -1, vectors @ last).argmax())
        order.append(nearest)
        is_placed[nearest] = True
        last = vectors[nearest].toarray().ravel()
    return order
