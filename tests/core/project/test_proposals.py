import pytest

from endolab.core import proposal_stretches as stretches
from endolab.core.labels import Piece
from endolab.core.proposals import LEFT, Place, Proposal

GUESS, DRAWN = ((Piece(((0, 0), (side, 0), (0, side))),) for side in (10, 20))


@pytest.fixture
def study(project):
    [recording] = project.recordings.all()
    instrument = project.contours.add_instrument(recording.id).id
    project.contours.add(instrument, 3, DRAWN)

    def propose(pieces=GUESS):
        project.proposals.add(Proposal(instrument, frame, pieces, "followed", "", 9) for frame in range(1, 6))

    propose()
    return project, instrument, propose, lambda: project.proposals.places(recording.id)


def test_proposals_are_not_labels_until_accepted_in_one_step(study):
    project, instrument, _, places = study
    assert ([one.frame for one in places()], project.contours.of_instrument(instrument)) == ([1, 2, 4, 5], {3: DRAWN})
    project.proposals.accept([Place(instrument, frame, 9, False) for frame in range(5)])
    assert project.contours.of_instrument(instrument) == {1: GUESS, 2: GUESS, 3: DRAWN, 4: GUESS}
    recording = project.recordings.all()[0].id
    assert [project.contours.at(recording, frame)[0].origin for frame in (2, 3)] == ["followed", "person"]
    project.store.undo()
    assert (len(places()), project.contours.count()) == (4, 1)


def test_a_job_neither_joins_the_history_nor_breaks_it(study):
    project, instrument, propose, places = study
    project.proposals.dismiss(places()[:2])
    project.proposals.accept(places())
    project.store.undo()
    propose(DRAWN)
    assert project.store.undo_description() == "Dismiss 2 proposals"
    project.store.redo()
    assert project.contours.of_instrument(instrument)[5] == GUESS
    for _ in range(4):
        project.store.undo()
    propose()
    assert (places(), project.contours.count()) == ([], 0)


def test_an_accepted_proposal_does_not_return_when_its_contour_is_deleted(study):
    project, instrument, _, places = study
    project.proposals.accept(places())
    project.contours.change(instrument, 2, "Delete", lambda _: ())
    assert places() == []
    project.recordings.remove(project.recordings.all()[0])
    project.store.undo()
    assert (places(), project.contours.count()) == ([], 4)


def test_another_rater_is_not_offered_them(study):
    project, *_, places = study
    project.set_rater("CD")
    assert places() == []


def test_a_stretch_ends_at_a_gap_and_keeps_to_one_direction():
    back, on = (
        [Place("a", frame, until, False) for frame in frames]
        for frames, until in (((7, 8, 9), -1), ((11, 12, 14, 15, 20), 99))
    )
    for choose, frame, expected in (
        (stretches.up_to, 14, [11, 12, 14]),
        (stretches.up_to, 16, [11, 12, 14, 15]),
        (stretches.onward, 12, [12, 14, 15]),
        (stretches.up_to, 8, [8, 9]),
        (stretches.onward, 8, [7, 8]),
        (stretches.up_to, 50, []),
    ):
        assert [one.frame for one in choose(back + on, {10, 13}, frame)] == expected


@pytest.mark.parametrize(
    ("pieces", "pending", "stop", "outlined", "expected"),
    [
        (GUESS, (6, 7), None, {5}, [5, 6, 7]),
        (GUESS, (6, 7), 7, {5}, [5, 6, 7, 8, 9]),
        ((), (), None, {5}, [5, 6, 7, 8, 9]),
        ((), (), None, {5, 8}, [5, 6, 7]),
        (GUESS, (), None, {5}, [5]),
    ],
)
def test_a_correction_redoes_what_came_from_it(pieces, pending, stop, outlined, expected):
    corrected = Proposal("a", 5, pieces, "followed", "" if pieces else LEFT, 10)
    places = [Place("a", frame, 10, frame == stop) for frame in pending] + [Place("b", 8, 10, True)]
    assert list(stretches.after_correction(corrected, places, outlined)) == expected
