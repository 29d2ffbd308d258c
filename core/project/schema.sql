-- Every id is a UUID, so that two copies of a project can be merged.
-- References are checked at commit, so that undo can restore rows in any order.

CREATE TABLE recordings (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    frames INTEGER NOT NULL,
    width INTEGER NOT NULL,
    height INTEGER NOT NULL,
    duration REAL NOT NULL,
    region TEXT NOT NULL, -- JSON: left, top, width, height
    damage TEXT NOT NULL
);

-- A recording's frames come from its sources, one after another.
CREATE TABLE sources (
    id TEXT PRIMARY KEY,
    recording TEXT NOT NULL REFERENCES recordings DEFERRABLE INITIALLY DEFERRED,
    position INTEGER NOT NULL,
    kind TEXT NOT NULL, -- 'video' or 'pictures'
    path TEXT NOT NULL, -- relative to the project
    absolute_path TEXT NOT NULL, -- for a project that was moved without its videos
    fingerprint TEXT NOT NULL,
    durations TEXT NOT NULL, -- of each frame in microseconds, packed
    frame_numbers TEXT, -- the steps between the source's own, packed, where it has any
    rate REAL NOT NULL -- how many of those make a second
);
CREATE INDEX sources_of_recording ON sources (recording);

CREATE TABLE classes (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    colour TEXT NOT NULL,
    key TEXT NOT NULL,
    description TEXT NOT NULL,
    position INTEGER NOT NULL,
    merged_into TEXT REFERENCES classes DEFERRABLE INITIALLY DEFERRED -- kept, since older models still name it
);
CREATE UNIQUE INDEX class_names ON classes (name) WHERE merged_into IS NULL;

CREATE TABLE lanes (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    position INTEGER NOT NULL
);

CREATE TABLE segments (
    id TEXT PRIMARY KEY,
    recording TEXT NOT NULL REFERENCES recordings DEFERRABLE INITIALLY DEFERRED,
    lane TEXT NOT NULL REFERENCES lanes DEFERRABLE INITIALLY DEFERRED,
    rater TEXT NOT NULL,
    label TEXT NOT NULL REFERENCES classes DEFERRABLE INITIALLY DEFERRED,
    start INTEGER NOT NULL,
    stop INTEGER NOT NULL,
    open_from INTEGER,
    note TEXT NOT NULL,
    origin TEXT NOT NULL,
    CHECK (0 <= start AND start < stop)
);
CREATE INDEX segments_of_track ON segments (recording, lane, rater, start);

-- How far an open segment has been watched. It stands apart because watching is not undone.
CREATE TABLE watched (
    id TEXT PRIMARY KEY, -- the segment's
    recording TEXT NOT NULL,
    until INTEGER NOT NULL
);

CREATE VIEW labelled AS
SELECT segments.*, iif(open_from IS NULL, stop, min(stop, max(open_from, ifnull(until, 0)))) AS confirmed_stop
FROM segments LEFT JOIN watched USING (id);

-- Frames that a person has decided on in review.
CREATE TABLE reviewed (
    id TEXT PRIMARY KEY,
    recording TEXT NOT NULL REFERENCES recordings DEFERRABLE INITIALLY DEFERRED,
    lane TEXT NOT NULL REFERENCES lanes DEFERRABLE INITIALLY DEFERRED,
    rater TEXT NOT NULL,
    start INTEGER NOT NULL,
    stop INTEGER NOT NULL,
    predicted TEXT NOT NULL -- the likeliest class's name; a model that says otherwise there is news
);
CREATE INDEX reviewed_of_recording ON reviewed (recording, lane);

CREATE TABLE instruments (
    id TEXT PRIMARY KEY,
    recording TEXT NOT NULL REFERENCES recordings DEFERRABLE INITIALLY DEFERRED,
    name TEXT NOT NULL,
    colour TEXT NOT NULL,
    position INTEGER NOT NULL
);
CREATE INDEX instruments_of_recording ON instruments (recording);

CREATE TABLE contours (
    id TEXT PRIMARY KEY,
    recording TEXT NOT NULL REFERENCES recordings DEFERRABLE INITIALLY DEFERRED,
    instrument TEXT NOT NULL REFERENCES instruments DEFERRABLE INITIALLY DEFERRED,
    frame INTEGER NOT NULL,
    rater TEXT NOT NULL,
    origin TEXT NOT NULL,
    as_imported INTEGER NOT NULL, -- nobody has worked on it, so a later import may replace it
    pieces TEXT NOT NULL -- JSON: for each piece its outline and then its holes, as lists of [x, y]
);
CREATE INDEX contours_of_frame ON contours (recording, frame, instrument, rater);
CREATE UNIQUE INDEX contours_of_instrument ON contours (instrument, frame, rater);

-- Somebody who works blind sees only their own.
CREATE VIEW seen_contours AS
SELECT * FROM contours
WHERE NOT EXISTS (SELECT 1 FROM state WHERE name = 'blind' AND value = 'true')
    OR rater = (SELECT json_extract(value, '$') FROM state WHERE name = 'rater');

-- Outlines that a model suggests. They stand apart because jobs write them, and that is not undone.
CREATE TABLE proposals (
    id TEXT PRIMARY KEY,
    recording TEXT NOT NULL,
    instrument TEXT NOT NULL,
    frame INTEGER NOT NULL,
    rater TEXT NOT NULL,
    origin TEXT NOT NULL,
    doubt TEXT NOT NULL,
    until INTEGER, -- the first frame beyond the range that was being followed
    pieces TEXT NOT NULL -- none where the instrument was lost
);
CREATE INDEX proposals_of_frame ON proposals (recording, frame);
CREATE UNIQUE INDEX proposals_of_instrument ON proposals (instrument, frame, rater);

-- Proposals that a person has accepted or dismissed.
CREATE TABLE settled (
    id TEXT PRIMARY KEY, -- the proposal's
    recording TEXT NOT NULL REFERENCES recordings DEFERRABLE INITIALLY DEFERRED,
    frame INTEGER NOT NULL
);

CREATE VIEW pending AS
SELECT *, pieces = '[]' AS is_stop FROM proposals
WHERE instrument IN (SELECT id FROM instruments)
    AND id NOT IN (SELECT id FROM settled)
    AND NOT EXISTS (SELECT 1 FROM seen_contours WHERE instrument = proposals.instrument AND frame = proposals.frame);

CREATE TABLE calibrations (
    id TEXT PRIMARY KEY,
    setup TEXT NOT NULL, -- JSON, with the keys of calibration.toml
    result TEXT, -- the name of a file among the runs
    job TEXT -- the fingerprint of the job file that it came from
);

-- The edits that have been merged in from copies of the project, each under its own id.
CREATE TABLE merged (
    id TEXT PRIMARY KEY,
    time TEXT NOT NULL,
    rater TEXT NOT NULL,
    description TEXT NOT NULL,
    video TEXT
);

-- Things that a copy made under a name that this project has too.
CREATE TABLE aliases (
    id TEXT PRIMARY KEY, -- in the copy
    own TEXT NOT NULL
);

-- The log is only ever appended to. An undo is an edit too.
CREATE TABLE edits (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    time TEXT NOT NULL,
    rater TEXT NOT NULL,
    description TEXT NOT NULL,
    kind TEXT NOT NULL, -- 'do', 'undo', 'redo', or 'fixed' for what cannot be undone
    next_undo INTEGER, -- the edits that this rater's Undo and Redo would revert, after this one
    next_redo INTEGER
);
CREATE INDEX edits_of_rater ON edits (rater, number);

CREATE TABLE changes (
    edit INTEGER NOT NULL REFERENCES edits,
    position INTEGER NOT NULL,
    table_name TEXT NOT NULL,
    row_id TEXT NOT NULL,
    before TEXT, -- the whole row as JSON, or NULL where there was or is none
    after TEXT,
    PRIMARY KEY (edit, position)
);

-- Who is working and where they left off. Not labels, so not logged.
CREATE TABLE state (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
);
