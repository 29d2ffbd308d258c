import subprocess
import sys

import psutil
from PySide6.QtCore import Qt

from endolab.core.jobs.job import Job
from endolab.core.ribbons import REJECTED
from endolab.gui.modelling.dialogs import TrainDialog


def test_training_then_predicting_while_labelling_goes_on(start, acted_study, weights):
    user = start(acted_study)
    user.session.show(user.session.project.recordings.named("three"))
    user.press("Ctrl+T")
    dialog = user.window.findChild(TrainDialog)
    dialog.videos.filter.setText("three")
    dialog.videos.tick_shown(False)
    dialog.classes.list.item(2).setCheckState(Qt.CheckState.Unchecked)
    dialog.weights.setText(str(weights))
    dialog.accept()
    user.label_at((30, "S"))
    assert (len(user.labels), user.session.jobs.are_visible) == (4, True)

    shown, reached = user.window.workspaces.current.shown, set()
    shown.changed.connect(lambda: shown.prediction and reached.add(shown.prediction.until))
    user.wait_for(lambda: "accuracy" in user.message, 200)
    assert (shown.ribbon.shade_at(50).name, shown.ribbon.shade_at(340)) == ("cut", REJECTED)
    assert None in reached
    assert len(reached) > 1
    assert user.window.workspaces.current.ribbon_row in user.window.timeline.view.rows


def test_a_crashed_job_leaves_a_message_and_a_working_window(user):
    user.session.jobs.start("Crashing", Job("sample_jobs:fail", {"how": "crash"}))
    user.wait_for(lambda: "crashed" in user.message)
    user.press("1")
    assert len(user.labels) == 1


def test_closing_the_window_ends_its_jobs(user):
    job, processes = user.session.jobs.start("Running", Job("sample_jobs:run_forever", {"listens": False})), []
    job.partial.connect(processes.append)
    user.wait_for(lambda: processes)
    user.window.close()
    assert not psutil.pid_exists(processes[0])


def test_the_window_never_loads_torch():
    check = "import sys, endolab.main, endolab.gui.app; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
