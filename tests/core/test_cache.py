import os

import pytest

from endolab.core.cache import Cache
from endolab.core.video.previews import build_previews


def fill(root, name, size, day):
    (root / name).mkdir(parents=True)
    (root / name / "content").write_bytes(bytes(size))
    for path in (root / name / "content", root / name):
        os.utime(path, (86400 * day,) * 2)


@pytest.mark.parametrize(("limit", "left"), [(600, "abc"), (599, "ac"), (100, "a"), (1, "a")])
def test_what_was_used_longest_ago_goes_first_and_rendered_pictures_stay(tmp_path, limit, left):
    for name, size, day in (("a", 100, 3), ("b", 200, 1), ("c", 300, 2), ("pose", 5000, 0)):
        fill(tmp_path, name, size, day)
    Cache(tmp_path, limit).trim()
    assert sorted(path.name for path in tmp_path.iterdir()) == [*left, "pose"]


def test_the_command_shows_limits_and_empties_it(endolab, project, recording):
    video = project.recordings.video(recording)
    fill(project.cache.root, "another video", 10**8, 1)
    assert endolab("cache", project.folder, "--json").json["size_gb"] == pytest.approx(0.1, abs=0.001)
    assert "from 0.1 to" in endolab("cache", project.folder, "--limit", "nan").err
    sizes = endolab("cache", project.folder, "--limit", 0.1, "--json").json
    assert (sizes["limit_gb"], [*project.cache.root.iterdir()]) == (0.1, [video.cache])
    assert endolab("cache", project.folder, "--clear", "--json").json["size_gb"] == 0
    with video.open() as reader:
        assert reader.index.frames == 250


def test_opening_a_video_keeps_the_cache_under_its_limit(project, recording):
    project.limit_cache(0.1)
    fill(project.cache.root, "another video", 10**8, 1)
    build_previews(project.recordings.video(recording))
    assert 0 < project.cache.size() < 10**6
