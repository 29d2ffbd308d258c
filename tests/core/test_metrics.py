import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from endolab.core.metrics import OpenSetFigures, open_set_figures
from endolab.core.segment_metrics import SegmentFigures, segment_figures


@pytest.mark.parametrize("seed", range(4))
def test_against_scikit_learn_and_counting_pairs(seed):
    random = np.random.default_rng(seed)
    known, right = random.random(200) < 0.7, random.random(200) < 0.8
    scores = random.integers(0, 9, 200) + 2.0 * ~known
    figures = open_set_figures(known, right, scores)
    pairs = [
        (u > k) + (u == k) / 2 if ok else 0
        for k, ok in zip(scores[known], right[known], strict=True)
        for u in scores[~known]
    ]
    assert figures.accuracy == pytest.approx(100 * right[known].mean())
    assert figures.auroc == pytest.approx(100 * roc_auc_score(~known, scores))
    assert figures.oscr == pytest.approx(100 * np.mean(pairs))


def test_without_unknown_frames_there_is_only_accuracy():
    assert open_set_figures(np.ones(2, bool), np.array([True, False]), np.zeros(2)) == OpenSetFigures(50, None, None)


def test_edit_score_and_f1_by_hand():
    truth, predicted = (np.array(list(map(int, text))) for text in ("0000000011112222", "0001000011111112"))
    # 01012 becomes 012 by two deletions. The IoUs are 3/8 and 4/8 for one true segment, then 0, 4/7 and 1/4.
    assert segment_figures([(truth, predicted)]) == SegmentFigures(60, 75, 75, 50)
    assert segment_figures([(truth, truth), (truth[:0], truth[:0])]) == SegmentFigures(100, 100, 100, 100)
