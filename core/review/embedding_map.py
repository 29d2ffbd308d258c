"""The job that lays embeddings out on a plane."""

import numpy as np
from threadpoolctl import threadpool_limits

from ..embeddings import unit
from ..jobs.progress import SILENT, Progress

_PERPLEXITY = 30


def lay_out(vectors: np.ndarray, progress: Progress = SILENT) -> np.ndarray:
    """By t-SNE, which keeps neighbours together. Distances between far clusters mean nothing."""
    from sklearn.manifold import TSNE

    progress(0, "Drawing the map")
    perplexity = min(_PERPLEXITY, (len(vectors) - 1) / 3)
    with threadpool_limits(1):  # its threads wait on each other, and crawl when another job runs
        return TSNE(perplexity=perplexity, max_iter=500, random_state=0).fit_transform(unit(vectors))
