"""How often half precision gives the labels of float32: python benchmarks/precision.py DATA/Suturing"""

import sys
import tempfile
from pathlib import Path

import numpy as np

from endolab.core.formats.predictions_table import read_predictions
from endolab.core.importing import import_labels
from endolab.core.project import Project
from endolab.core.project.adding import add_videos
from endolab.models.activity.prediction import predict_files
from endolab.models.activity.training import train
from endolab.models.devices import device_named, has_fast_half_precision

if __name__ == "__main__":
    if not has_fast_half_precision(device_named("auto")):
        sys.exit("On this processor EndoLab uses float32 anyway.")
    task = Path(sys.argv[1])
    videos = sorted(task.rglob("*.avi"))
    learned, others = videos[::10], videos[3::8]
    with tempfile.TemporaryDirectory() as temporary, Project.create(Path(temporary) / "study") as project:
        add_videos(project.folder, learned)
        import_labels(
            project.folder, [task / "transcriptions" / f"{one.stem.removesuffix('_capture1')}.txt" for one in learned]
        )
        model, labels = train(project.folder).path, []
        for float32 in (False, True):
            predict_files(model, others, out := Path(temporary) / str(float32), float32=float32)
            tables = [read_predictions(path) for path in sorted(out.glob("*.csv"))]
            labels.append(
                np.concatenate([np.where(one.rejected, "", np.take(one.classes, one.best)) for one in tables])
            )
    print(
        f"The same label on {np.mean(labels[0] == labels[1]):.2%} of {len(labels[0]):,} frames of {len(others)} videos."
    )
