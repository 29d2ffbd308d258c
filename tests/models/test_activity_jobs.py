import csv
import shutil
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from sample_features import quick
from samples import acted, write_video

from endolab.core.clock import Clock
from endolab.core.errors import UserError
from endolab.core.jobs.progress import Cancelled, Progress
from endolab.core.labels import Region
from endolab.core.project import Project
from endolab.core.project.adding import add_videos
from endolab.core.segment_edits import begin, move_boundary, relabel
from endolab.models.activity.encoder import Encoder
from endolab.models.activity.predictor import Predictor
from endolab.models.activity.settings import PRETRAINED, Preprocessing, TrainingOptions
from endolab.models.activity.training import train
from endolab.models.activity.windows import Windows
from endolab.models.artefact import digest_of, load_artefact
from endolab.models.weights import pretrained


@pytest.fixture
def quickly(weights):
    return lambda study, method="temporal", **options: train(
        study, options=TrainingOptions(quick(method), weights=weights, **options)
    )


def test_train_predict_and_score_by_commands(endolab, acted_study, weights, tmp_path):
    model, video = tmp_path / "model", acted_study.parent / "three.mp4"
    trained = endolab(
        "train", acted_study, "-o", model, "--unknown", "rinse", "--videos", "one,two", "--weights", weights, "--json"
    )
    assert trained.json["classes"] == ["cut", "lift"]
    assert endolab("predict", model, video, "-o", tmp_path / "inside", "--project", acted_study).status == 0
    score = endolab("score", acted_study, tmp_path / "inside", "--json").json
    assert min(score["accuracy"], score["auroc"]) > 90
    assert (score["unknown_classes"], score["trained_on"]) == (["rinse"], [])
    with (tmp_path / "inside" / "three.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert [(row["frame"], row["time"]) for row in rows[:2]] == [("0", "0.000"), ("5", "0.200")]
    assert (len(rows), rows[-5]["label"], rows[5]["best_known"]) == (75, "unknown", "cut")

    # The model alone is enough: no project, and no weights.
    (tmp_path / "broken.mp4").write_bytes(b"nothing")
    alone = endolab("predict", model, tmp_path / "broken.mp4", video, "-o", tmp_path / "alone")
    assert (alone.status, "broken.mp4" in alone.err) == (1, True)
    assert (tmp_path / "alone" / "three.csv").read_text() == (tmp_path / "inside" / "three.csv").read_text()
    assert not any(word in model.read_bytes() for word in (b"one.mp4", b"study.endolab", b'\\"one\\"'))


def test_what_is_withheld_marked_unknown_or_open_never_reaches_the_model(tmp_path, quickly):
    digests = []
    for filler in ("cut", "rinse"):
        video = write_video(tmp_path / f"{filler}.mkv", acted([filler, "cut", filler, "lift", filler]), "ffv1", {})
        with Project.create(tmp_path / filler) as project:
            [recording] = add_videos(project.folder, [video]).recordings
            ids = {name: project.classes.add(name).id for name in ("cut", "lift", "withheld")} | {"unknown": "unknown"}
            for place, name in enumerate(("withheld", "cut", "unknown", "lift", "cut")):
                project.segments.change(
                    project.own_track(recording.id), "", partial(begin, frame=125 * place, label=ids[name], frames=625)
                )
            # The frame on which the last key was pressed counts as seen, so move it off a sample.
            project.segments.change(project.own_track(recording.id), "", lambda old: move_boundary(old, 500, 499, 625))
            project.segments.change(
                project.own_track(recording.id), "", lambda old: [*old[:-1], replace(old[-1], open_from=500)]
            )
        trained = quickly(tmp_path / filler, unknown=["withheld"])
        digests.append(digest_of(load_artefact(trained.path)[1]))
        assert any("blocks of time" in note for note in trained.notes)
        assert any("Open ends" in note for note in trained.notes)
    assert digests[0] == digests[1]


def test_features_are_reused_after_an_edit_but_not_after_a_new_region(acted_study, quickly, monkeypatch):
    first, encoded, encode = quickly(acted_study, videos=["one"]), [], Encoder.__call__
    monkeypatch.setattr(
        Encoder, "__call__", lambda self, *inputs: encoded.append(len(inputs[0])) or encode(self, *inputs)
    )
    with Project(acted_study) as project:
        recording = project.recordings.named("one")
        project.segments.change(project.own_track(recording.id), "", lambda old: relabel(old, 130, "unknown"))
        assert (first.card.classes, quickly(acted_study, videos=["one"]).card.classes) == (
            ["cut", "lift", "rinse"],
            ["cut", "lift"],
        )
        assert not encoded
        next(project.recordings.video(recording).cache.glob("features-*/00001.npz")).write_bytes(b"damaged")
        quickly(acted_study, videos=["one"])
        assert sum(encoded) == 11
        project.recordings.set_region(recording, Region(10, 10, 140, 100))
        quickly(acted_study, videos=["one"])
        assert sum(encoded) == 11 + 75


@pytest.mark.parametrize("method", ["temporal", "look-back", "mls"])
def test_a_model_for_long_phases_still_gives_a_row_for_each_sample(acted_study, quickly, monkeypatch, method):
    monkeypatch.setattr("endolab.models.activity.training.stride_for", lambda labels: 4)
    predictor = Predictor.load(quickly(acted_study, method, videos=["one"]).path)
    with Project(acted_study) as project:
        recording = project.recordings.named("one")
        rows = predictor.whole(
            project.recordings.video(recording), project.recordings.clock(recording), recording.region
        )
    assert rows.frames.tolist() == list(range(0, 375, 5))
    is_right = (rows.best == np.repeat([0, 2, 1], 25)).reshape(3, 25)
    assert is_right[:, 12:].all() if method == "look-back" else is_right.mean() > 0.9  # the first lags at each change


def test_looking_back_a_video_cut_short_gets_the_same_rows(acted_study, quickly, monkeypatch):
    monkeypatch.setattr("endolab.models.activity.training.stride_for", lambda labels: 4)
    predictor = Predictor.load(quickly(acted_study, "look-back", videos=["one"]).path)
    with Project(acted_study) as project:
        recording = project.recordings.named("two")
        video, clock = project.recordings.video(recording), project.recordings.clock(recording)
    short = predictor.whole(video, Clock(clock.edges[:130]), recording.region)
    for block in video.cache.glob("features-*/*"):
        block.unlink()
    assert short.scores == pytest.approx(predictor.whole(video, clock, recording.region).scores[:26], abs=1e-2)


def test_the_paper_preset_trains_the_whole_network_and_predicts_alone(
    endolab, acted_study, weights, tmp_path, monkeypatch
):
    monkeypatch.setattr("endolab.models.activity.training.Preprocessing", partial(Preprocessing, width=64, height=32))
    how = "--method", "ossar", "--preset", "paper", "--epochs", 1, "--weights", weights
    assert endolab("train", acted_study, "-o", tmp_path / "model", "--videos", "one,two", *how).status == 0
    first_layer = load_artefact(tmp_path / "model")[1]["classifier.network.stages.0.0.weight"]
    change = (first_layer - pretrained(PRETRAINED, weights)["conv1.weight"]).abs().max()
    assert change == pytest.approx(2e-5, rel=0.01)  # two steps of Adam at the paper's rate
    assert endolab("predict", tmp_path / "model", acted_study.parent / "three.mp4", "-o", tmp_path).status == 0
    assert len((tmp_path / "three.csv").read_text().splitlines()) == 76


def test_a_stopped_training_resumes_to_the_same_model(acted_study, weights, monkeypatch):
    options, drawn, draw = TrainingOptions(quick(), videos=["one", "two"], weights=weights), [], Windows.draw
    whole = digest_of(load_artefact(train(acted_study, options=options).path)[1])
    monkeypatch.setattr(Windows, "draw", lambda self, seed: drawn.append(seed) or draw(self, seed))

    def stop_late(report):
        if len(drawn) == 45:
            raise Cancelled

    with pytest.raises(Cancelled):
        train(acted_study, options=options, progress=Progress(stop_late))
    assert digest_of(load_artefact(train(acted_study, options=options).path)[1]) == whole
    assert (len(drawn), list(acted_study.glob("cache/training-*"))) == (60, [])


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        (["--preset", "paper"], "Add --method ossar"),
        (["--method", "mls", "--theta", 5], "no setting “theta”"),
        (["--method", "ossar", "--beta", "nan"], "from 0 up"),
        (["--method", "ossar", "--amc-distance", "taxi"], "chebyshev"),
        (["--method", "best"], "openmax"),
    ],
)
def test_a_setting_that_cannot_act_is_refused(endolab, acted_study, settings, cause):
    assert cause in endolab("train", acted_study, *settings).err


def test_a_changed_byte_in_a_model_is_noticed(acted_study, quickly):
    path = quickly(acted_study, videos=["one"]).path
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)
    with pytest.raises(UserError, match="damaged"):
        Predictor.load(path)


def test_with_no_network_the_message_names_the_weights_folder(monkeypatch, weights, tmp_path):
    def offline(*arguments):
        raise ConnectionError

    monkeypatch.delenv("ENDOLAB_WEIGHTS", raising=False)
    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda *arguments: None)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", offline)
    with pytest.raises(UserError, match="--weights"):
        pretrained(PRETRAINED)
    shutil.copytree(weights, tmp_path / PRETRAINED)
    monkeypatch.setenv("ENDOLAB_WEIGHTS", str(tmp_path))
    assert "conv1.weight" in pretrained(PRETRAINED)
