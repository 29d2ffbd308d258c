import shutil
from dataclasses import replace

import pytest
from sample_features import quick

from endolab.models.activity import benchmark
from endolab.models.activity.protocol import task_named
from endolab.models.activity.settings import TrainingOptions
from endolab.models.activity.training import train

# Cut is G1, lift G12 and rinse G13, which is unknown. G5 is in neither list, and is only ever shown as cutting.
TRIALS = {
    "one": ("B001", "1 100 G1\n101 125 G5\n126 250 G13\n251 375 G12\n"),
    "two": ("B002", "1 125 G12\n126 250 G1\n251 375 G13\n"),
    "three": ("C002", "1 125 G1\n126 250 G12\n251 375 G13\n"),
}


@pytest.fixture
def options(weights):
    return TrainingOptions(quick(), weights=weights)


@pytest.fixture
def jigsaws(acted_study, tmp_path):
    task = tmp_path / "jigsaws" / "Knot_Tying"
    for folder in ("video", "transcriptions", "kinematics"):
        (task / folder).mkdir(parents=True)
    for name, (trial, rows) in TRIALS.items():
        for camera in (1, 2):
            shutil.copy(acted_study.parent / f"{name}.mp4", task / "video" / f"Knot_Tying_{trial}_capture{camera}.mp4")
        (task / "transcriptions" / f"Knot_Tying_{trial}.txt").write_text(rows)
        (task / "kinematics" / f"Knot_Tying_{trial}.txt").write_text("0.1 0.2 0.3\n")
    return task.parent


def test_folds_leave_out_a_repetition_and_resume(jigsaws, tmp_path, options, monkeypatch):
    trained_on, fit = [], benchmark.train_without_threshold
    monkeypatch.setattr(benchmark, "train_without_threshold", lambda *given: trained_on.append(given[1]) or fit(*given))

    def run():
        return benchmark.benchmark_jigsaws(jigsaws, task_named("knot tying"), tmp_path / "work", options)

    result = run()
    assert [[name[11:15] for name in fold["videos"]] for fold in result["folds"]] == [["B001"], ["B002", "C002"]]
    assert [([name[11:15] for name in used.videos], used.unknown) for used in trained_on] == [
        (["B002", "C002"], ["G5", "G13"]),
        (["B001"], ["G5", "G13"]),
    ]
    assert result["accuracy"] == pytest.approx(sum(fold["accuracy"] for fold in result["folds"]) / 2)
    assert result["folds"][0]["auroc"] > 95

    next((tmp_path / "work").rglob("split-*.json")).unlink()
    assert (run(), len(trained_on)) == (result, 3)


def test_a_fixed_split_gives_what_train_predict_and_score_give(endolab, acted_study, options, tmp_path):
    options = replace(options, unknown=["rinse"])
    result = benchmark.benchmark_project(acted_study, ["three"], options)
    assert not (acted_study / "runs").exists()
    model = train(acted_study, options=replace(options, videos=["one", "two"])).path
    endolab("predict", model, "three", "-o", tmp_path / "out", "--project", acted_study)
    scored = endolab("score", acted_study, tmp_path / "out", "--json").json
    assert result["folds"][0] == {key: scored[key] for key in result["folds"][0]}


def test_several_methods_stand_beside_the_papers_figures(endolab, jigsaws, weights):
    how = "--method", "ossar,ARPL+CS", "--epochs", 1, "--weights", weights
    _, ossar, confusing = endolab("benchmark", "jigsaws", jigsaws, "--task", "Knot_Tying", *how).out.splitlines()
    assert (ossar.split("  ")[0], ossar.split("  ")[-1].strip()) == ("ossar, epochs 1 (reduced)", "82.3 / 72.0 / 61.5")
    assert confusing.endswith("66.3 / 59.8 / 53.6")


@pytest.mark.parametrize(("task", "cause"), [("Suturing", "no trials of Suturing"), ("Stapling", "no task")])
def test_a_wrong_task_is_named(endolab, jigsaws, task, cause):
    assert cause in endolab("benchmark", "jigsaws", jigsaws, "--task", task).err
