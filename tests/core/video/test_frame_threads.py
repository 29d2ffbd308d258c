import queue
import random

from samples import number_on

from endolab.core.video.exact_frames import ExactFrames
from endolab.core.video.file import VideoFile
from endolab.core.video.previews import build_previews, previews_are_complete
from endolab.core.video.quick_frames import QuickFrames


def test_the_newest_request_is_always_answered_with_its_own_frame(video, tmp_path):
    arrived, chance = queue.Queue(), random.Random(1)
    frames = ExactFrames(VideoFile.at(video, tmp_path), lambda index: None, arrived.put, arrived.put)
    for _ in range(40):
        for _ in range(chance.randint(1, 4)):
            frames.request(number := chance.randrange(250), chance.choice([-1, 0, 1, 4]))
        while True:
            picture = arrived.get(timeout=10)
            assert number_on(picture.pixels) == picture.number
            if picture.number == number:
                break
    frames.close().join()


def test_a_stand_in_is_a_keyframe_until_previews_exist(video, tmp_path):
    file, arrived = VideoFile.at(video, tmp_path), queue.Queue()
    with file.open() as reader:
        index = reader.index
    frames = QuickFrames(file, lambda wanted, picture: arrived.put(picture), print)
    frames.start(index)
    frames.request(101)
    picture = arrived.get(timeout=10)
    assert (picture.number, number_on(picture.pixels), picture.is_exact) == (96, 96, False)

    assert not previews_are_complete(file, index.clock)
    build_previews(file)
    assert previews_are_complete(file, index.clock)
    frames.request(101)
    picture = arrived.get(timeout=10)
    assert (picture.number, number_on(picture.pixels)) == (100, 100)
    frames.close().join()
