import pytest
from sample_rods import outline_both, overlap, truths

from endolab.core.labels import Piece
from endolab.core.proposals import LEFT, Proposal
from endolab.core.raster import pieces_of

SQUARE = (Piece(((20, 20), (100, 20), (100, 100), (20, 100))),)


def frames_of(user):
    return sorted(user.window.outlines.annotated), sorted(user.window.outlines.places)


def test_following_a_marked_range_then_correcting_and_accepting(start, sam, rods):
    recording, light, dark = outline_both(rods, 0)
    user = start(rods.folder)
    project, following = user.session.project, user.window.tools.following
    user.press("I")
    user.go_to(3)
    user.press("O", "Shift+L")
    user.wait_for(lambda: not following.is_busy, 200)
    assert frames_of(user) == ([0], [1, 2, 3])
    before = {one.instrument: one for one in project.proposals.at(recording.id, 3)}

    user.go_to(2)
    user.press("Shift+E", "}", "}", "}", "}")
    user.on_picture((0, 285), (60, 245))
    assert frames_of(user) == ([0, 2], [1, 2, 3])
    user.wait_for(lambda: not following.is_busy, 100)
    after = {one.instrument: one for one in project.proposals.at(recording.id, 3)}
    assert (after[light] != before[light], after[dark] == before[dark]) == (True, True)

    user.press("Ctrl+Shift+Y")
    assert frames_of(user) == ([0, 1, 2], [3])
    assert overlap(project.contours.of_instrument(dark)[2], 2, 1) > 0.8
    user.press("Ctrl+Z")
    assert frames_of(user) == ([0, 2], [1, 2, 3])


@pytest.fixture
def proposed(user):
    instrument = user.session.project.contours.add_instrument(user.session.video.id).id
    user.window.outlines.propose(
        [Proposal(instrument, frame, SQUARE, "followed", "", 9) for frame in range(4)]
        + [Proposal(instrument, 4, (), "followed", LEFT, 9)]
    )
    return user


def test_proposals_are_settled_by_key_and_a_stop_can_be_found(proposed):
    user = proposed
    user.press("Shift+Y", "Shift+T")
    user.settle()
    assert (user.player.frame, frames_of(user)) == (4, ([0], [1, 2, 3, 4]))
    user.go_to(2)
    user.press("Ctrl+Shift+N")
    assert frames_of(user) == ([0], [1])
    user.go_to(1)
    user.on_picture((60, 60))
    user.press("Return")
    assert (frames_of(user), user.labels) == (([0, 1], []), [])


def test_a_proposal_looks_different_and_drawing_afresh_replaces_it(proposed):
    user = proposed
    dashed = user.window.canvas.grab().toImage()
    user.press("Shift+Y")
    middle = user.window.canvas.view.map(60, 60)
    assert dashed.pixel(*map(int, middle)) != user.window.canvas.grab().toImage().pixel(*map(int, middle))
    user.press("Ctrl+Z", "P")
    for point in ((30, 30), (90, 30), (60, 90)):
        user.on_picture(point)
    user.press("Return", "Shift+K")
    [contour] = user.window.outlines.contours
    assert ([len(piece.outline) for piece in contour.pieces], contour.origin) == ([3], "person")


def test_undoing_a_correction_takes_back_what_was_followed_from_it(start, sam, rods):
    recording, light, _ = outline_both(rods, 0)
    rods.proposals.add(Proposal(light, frame, pieces_of(truths(frame)[0]), "followed", "", 4) for frame in (1, 2, 3))
    user = start(rods.folder)
    following, outlines = user.window.tools.following, user.window.outlines
    user.go_to(1)
    outlines.edit("Mistake", 1, lambda _: pieces_of(truths(1)[1]), outlines.contours[0])
    for which in (1, 0):
        user.wait_for(lambda: not following.is_busy, 200)
        [last] = rods.proposals.at(recording.id, 3)
        assert overlap(last.pieces, 3, which) > 0.8
        user.press(*["Ctrl+Z"] * which)
