"""The journal's tables, and the steps that bring each earlier format up to date."""

import json
import os
import sqlite3

STEPS = (
    """
    CREATE TABLE repairs (
        id INTEGER PRIMARY KEY AUTOINCREMENT, created REAL NOT NULL, project BLOB NOT NULL,
        verdict TEXT NOT NULL, state TEXT NOT NULL, changed REAL, details TEXT NOT NULL);
    CREATE INDEX repairs_by_project ON repairs (project, id);
    CREATE TABLE files (
        repair INTEGER NOT NULL, path BLOB NOT NULL, before BLOB NOT NULL, after BLOB NOT NULL,
        PRIMARY KEY (repair, path));
    CREATE TABLE writing (path BLOB PRIMARY KEY, old BLOB NOT NULL, new BLOB NOT NULL);
    CREATE TABLE recordings (
        repair INTEGER PRIMARY KEY, created REAL NOT NULL, size INTEGER NOT NULL,
        message TEXT NOT NULL, description TEXT NOT NULL, input BLOB NOT NULL);
    CREATE TABLE answers (question TEXT PRIMARY KEY, answer INTEGER NOT NULL);
    """,
    """
    ALTER TABLE repairs ADD COLUMN beside INTEGER;
    CREATE INDEX repairs_beside ON repairs (beside) WHERE beside IS NOT NULL;
    CREATE INDEX recordings_by_age ON recordings (created, size);
    CREATE TABLE history (id INTEGER PRIMARY KEY, outcome TEXT NOT NULL, words TEXT NOT NULL);
    INSERT INTO history SELECT id, verdict, words(project, details) FROM repairs;
    CREATE TABLE jobs (
        id INTEGER PRIMARY KEY, created REAL NOT NULL, project BLOB NOT NULL, status TEXT NOT NULL,
        server INTEGER NOT NULL, details TEXT NOT NULL, request TEXT NOT NULL);
    CREATE INDEX jobs_by_status ON jobs (status, server);
    CREATE INDEX requests_by_age ON jobs (created) WHERE request != '';
    CREATE TABLE events (
        job INTEGER NOT NULL, number INTEGER NOT NULL, created REAL NOT NULL, event TEXT NOT NULL,
        PRIMARY KEY (job, number));
    CREATE INDEX events_by_age ON events (created);
    """,
)
FORMAT = len(STEPS)
SEARCHED = 500  # characters of a repair: a search reads those of all


def upgrade(database: sqlite3.Connection, version: int) -> None:
    """All the steps or none, so that a kill halfway leaves the earlier format."""
    if version < FORMAT:
        database.create_function("words", 2, words)
        steps = "".join(STEPS[version:])
        database.executescript(f"BEGIN; {steps} PRAGMA user_version = {FORMAT}; COMMIT;")


def words(project: bytes, details: str) -> str:
    """What a search of the history finds a repair by."""
    fields = json.loads(details)
    parts = [fields["command"], fields["failure"], os.path.basename(os.fsdecode(project))]
    parts += [f"{change['proposer']} {change['reason']}" for change in fields["changes"]]
    edited = [line for line in fields["diff"].split("\n") if line.startswith(("+", "-"))]
    return folded(" ".join([*parts, *(line.lstrip("+- ") for line in edited)]))[:SEARCHED]


def folded(text: str) -> str:
    return text.casefold().encode(errors="replace").decode()
