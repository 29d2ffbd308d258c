import os
import random
from fractions import Fraction

import av
import numpy as np
import pytest
from samples import H264, HEIGHT, WIDTH, number_on, numbered, write_video

from endolab.core.errors import UserError
from endolab.core.video.file import VideoFile
from endolab.core.video.picture import Converter
from endolab.core.video.reader import VideoReader

UNEVEN = [number if number < 20 else 3 * number - 40 for number in range(60)]


def narrow_pixels(stream):
    stream.codec_context.sample_aspect_ratio = Fraction(2)


KINDS = {
    "plain.mp4": {},
    "Zürich 胃 1.MOV": {},
    "open-gop.mp4": {"options": H264 | {"x264-params": "open-gop=1:scenecut=0:b-adapt=0"}},
    "intra-refresh.mp4": {"options": H264 | {"bf": "0", "x264-params": "intra-refresh=1"}},
    "uneven.mp4": {"stamps": UNEVEN},
    "uneven.mkv": {"stamps": UNEVEN},
    "fragments.mp4": {"muxer": {"movflags": "frag_keyframe+empty_moov"}},
    "late.ts": {"stamps": range(90_000, 90_060)},
    "reordered.avi": {},
    "part-two.avi": {"codec": "mpeg4", "options": {"g": "12", "bf": "2"}},
    "stills.avi": {"codec": "mjpeg", "options": {}, "pixels": "yuvj422p"},
    "wide.mpg": {
        "pictures": [numbered(number)[:, ::2] for number in range(60)],
        "codec": "mpeg2video",
        "options": {"g": "9", "bf": "2"},
        "prepare": narrow_pixels,
    },
    "deep.mp4": {"codec": "libx265", "options": {"x265-params": "keyint=15:log-level=none"}, "pixels": "yuv420p10le"},
    "old.wmv": {"codec": "wmv2", "options": {"g": "12"}},
    "web.webm": {"codec": "libvpx-vp9", "options": {"g": "12", "deadline": "realtime"}},
    "turned.mov": {
        "pictures": [np.rot90(numbered(number), -1) for number in range(60)],
        "prepare": lambda stream: stream.set_display_rotation(90),
    },
}


def assert_exact(path, numbers):
    order = [*random.Random(0).choices(range(len(numbers)), k=60), *range(len(numbers)), *reversed(range(len(numbers)))]
    with VideoReader(path) as reader:
        convert = Converter(reader.index)
        assert (reader.index.frames, reader.index.width, reader.index.height) == (len(numbers), WIDTH, HEIGHT)
        assert [number_on(reader.picture(frame)) for frame in order] == [numbers[frame] for frame in order]
        assert [number_on(convert(frame)) for _, frame in reader.frames(range(0, len(numbers), 7))] == numbers[::7]
        assert not reader.damaged_frames
        return reader.index


@pytest.mark.parametrize("name", KINDS)
def test_frames_are_exact_in_any_order_and_keep_the_files_times(tmp_path, name):
    index = assert_exact(write_video(tmp_path / name, **KINDS[name]), list(range(60)))
    stamps = np.array(KINDS[name].get("stamps", range(60)))
    assert index.edges[:-1] == pytest.approx((stamps - stamps[0]) / 25, abs=1e-3)
    assert index.damage == ""


def test_joined_streams_whose_clock_restarts(tmp_path):
    halves = [write_video(tmp_path / "half.ts", map(numbered, range(n, n + 30))).read_bytes() for n in (0, 30)]
    (tmp_path / "joined.ts").write_bytes(b"".join(halves))
    index = assert_exact(tmp_path / "joined.ts", list(range(60)))
    assert (index.clock.duration, index.damage) == (pytest.approx(2.4), "")


def test_frames_that_an_edit_list_hides_do_not_count(tmp_path):
    assert_exact(write_video(tmp_path / "trimmed.mp4", stamps=range(-5, 55)), list(range(5, 60)))


def test_a_stream_that_starts_between_keyframes_begins_at_the_first_whole_picture(tmp_path):
    whole = write_video(tmp_path / "whole.ts")
    with av.open(str(whole)) as file:
        cut_at = [packet.pos for packet in file.demux(video=0)][5]
    (tmp_path / "late.ts").write_bytes(whole.read_bytes()[cut_at:])
    assert_exact(tmp_path / "late.ts", list(range(12, 60)))


@pytest.mark.parametrize("name", ["cut.mp4", "cut.mkv", "cut.ts", "cut.avi"])
@pytest.mark.parametrize("share", [0.5, 0.63])
def test_a_cut_off_file_opens_as_far_as_it_goes_and_says_so(tmp_path, name, share):
    path = write_video(tmp_path / name, 200, muxer={"movflags": "faststart"} if name.endswith("mp4") else None)
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * share) | 1])
    with VideoReader(path) as reader:
        frames = reader.index.frames
        assert "cut off" in reader.index.damage
        assert 60 < frames < 150
        assert [number_on(reader.picture(frame)) for frame in range(frames)] == list(range(frames))


def test_damage_in_the_middle_is_named_and_leaves_later_frames_in_place(tmp_path):
    path = write_video(tmp_path / "hole.mp4", 120)
    with av.open(str(path)) as file:
        positions = [packet.pos for packet in file.demux(video=0)]
    content = bytearray(path.read_bytes())
    content[positions[50] : positions[55]] = bytes(positions[55] - positions[50])
    path.write_bytes(content)
    with VideoReader(path) as reader:
        numbers = [number_on(reader.picture(frame)) for frame in range(120)]
        assert "damaged from 0:0" in reader.index.damage
        assert (numbers[:48], numbers[60:]) == (list(range(48)), list(range(60, 120)))
        assert reader.damaged_frames and reader.damaged_frames <= set(range(48, 60))


@pytest.mark.parametrize("content", [b"", b"just words\n" * 500, b"#EXTM3U\n#EXTINF:1,\nother.ts\n#EXT-X-ENDLIST\n"])
def test_other_files_are_refused_by_name(tmp_path, content):
    (tmp_path / "bad.mp4").write_bytes(content)
    with pytest.raises(UserError, match=r"bad\.mp4"):
        VideoReader(tmp_path / "bad.mp4")


def test_a_file_written_over_while_open_is_noticed_but_one_only_touched_is_not(video):
    with VideoReader(video) as reader:
        os.utime(video, (0, 0))
        assert number_on(reader.picture(200)) == 200
        write_video(video, map(numbered, range(300, 550)))
        with pytest.raises(UserError, match="changed while it was open"):
            reader.picture(30)


def test_untagged_hd_is_read_as_bt709(tmp_path):
    # Y'CbCr for RGB (200, 40, 40) by the BT.709 formulas.
    planes = np.concatenate([np.full(1280 * 720, 80), np.full(640 * 360, 112), np.full(640 * 360, 198)])
    with av.open(str(tmp_path / "hd.mp4"), "w") as file:
        stream = file.add_stream("libx264", 25, {"qp": "0"}, width=1280, height=720)
        file.mux(stream.encode(av.VideoFrame.from_ndarray(planes.astype(np.uint8).reshape(-1, 1280), format="yuv420p")))
        file.mux(stream.encode())
    with VideoReader(tmp_path / "hd.mp4") as reader:
        assert reader.picture(0)[300, 600].tolist() == pytest.approx([200, 40, 40], abs=3)


def test_a_damaged_index_in_the_cache_is_built_again(video, tmp_path):
    file = VideoFile.at(video, tmp_path / "cache")
    file.open().close()
    [index] = file.cache.iterdir()
    index.write_bytes(index.read_bytes()[:300])
    with file.open() as reader:
        assert number_on(reader.picture(77)) == 77


@pytest.mark.parametrize("name", ["titled.avi", "titled.mkv", "titled.mp4"])
def test_a_title_in_a_recorders_own_code_page_does_no_harm(tmp_path, name):
    path = write_video(tmp_path / name, prepare=lambda stream: stream.container.metadata.update(title="Z?rich OR"))
    assert b"Z?rich" in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(b"Z?rich", "Zürich".encode("cp1252")))
    assert_exact(path, list(range(60)))
