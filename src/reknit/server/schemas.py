"""What the API takes and gives. The page's types are generated from these."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from reknit.journal import State
from reknit.records.repair import Verdict

MAX_BODY = 2 << 20
MAX_FILES = 100
MAX_QUEUED = 256
MAX_ATTEMPTS = 20
MAX_PAGE = 200

Status = Literal["queued", "running", "finished", "cancelled", "interrupted", "failed"]
OPEN: tuple[Status, ...] = ("queued", "running")

# A file's name need not be Unicode, and JSON must be.
Shown = Annotated[str, AfterValidator(lambda text: text.encode(errors="replace").decode())]
Word = Annotated[str, Field(max_length=4000, pattern=r"^[^\x00]*$")]


class File(BaseModel):
    """A submitted file."""

    model_config = ConfigDict(extra="forbid")

    path: Word = Field(min_length=1, description="Relative, with no part that starts with a dot.")
    text: str = Field(max_length=MAX_BODY)
    encoding: Literal["latin-1"] | None = Field(
        None, description="For any bytes, one a character. Else UTF-8, or Python's coding line."
    )


class NewJob(BaseModel):
    """Submitted `files` and `tests`, or else a `script` or `test` command in the project."""

    model_config = ConfigDict(extra="forbid")

    files: list[File] = Field([], max_length=MAX_FILES, description="The source to repair.")
    tests: list[File] = Field([], max_length=MAX_FILES, description="These are never changed.")
    script: Word | None = Field(None, description="With no tests, the first file by default.")
    args: list[Word] = Field([], max_length=100, description="The script's arguments.")
    stdin: str = Field("", max_length=MAX_BODY, description="The script's input.")
    test: Word | None = Field(None, description="A command; by default one that runs `tests`.")
    bug: str = Field("", max_length=4000, description="What is wrong, in your words.")
    models: list[Word] | None = Field(
        None, max_length=8, description="Cheapest first. Empty for none; null for the server's."
    )
    attempts: int = Field(3, ge=1, le=MAX_ATTEMPTS, strict=True, description="Model rounds.")
    timeout: float | None = Field(
        None, gt=0, le=3600, strict=True, description="Seconds after which a run has failed."
    )
    dry_run: bool = Field(False, strict=True, description="Prove a repair, but write nothing.")
    rerun: bool = Field(False, strict=True, description="Rerun even if that repeats an effect.")


class Summary(BaseModel):
    """A job, or a run of the command line or the library."""

    id: int
    created: float = Field(description="In seconds since 1970.")
    status: Status
    verdict: Verdict | None = Field(description="Once it has finished.")
    state: State = Field(description="Of its first patch.")
    origin: Literal["submitted", "project", "elsewhere"]
    project: Shown
    command: Shown
    bug: Shown
    failure: Shown = Field(description="The place and type of the error.")


class Page(BaseModel):
    """Part of the history, newest first."""

    jobs: list[Summary]
    next: int | None = Field(description="The `before` that gives the next page.")


class Reason(BaseModel):
    reason: Shown
    proposer: Shown


class ChangedFile(BaseModel):
    """With secrets masked."""

    path: Shown
    before: str
    after: str


class Repair(BaseModel):
    """A saved patch. `reknit apply` and `reknit undo` know it by the same number."""

    id: int
    state: State = Field(description="`none` if it could not be saved: then it has only its diff.")
    failure: Shown
    changes: list[Reason]
    proof: Shown
    diff: Shown
    files: list[ChangedFile]


class Job(Summary):
    """A job with its result."""

    message: Shown
    repairs: list[Repair] = Field(description="The best, then its rivals or further suggestions.")
    is_writable: bool = Field(description="Whether this server may apply and undo them.")


class Check(BaseModel):
    name: Shown = Field(description="Empty if there is none.")
    problem: Shown | None = Field(description="Null if it works.")
    fix: Shown | None


class Limits(BaseModel):
    request_bytes: int = MAX_BODY
    files: int = MAX_FILES
    queued: int = MAX_QUEUED
    attempts: int = MAX_ATTEMPTS
    workers: int


class Health(BaseModel):
    version: str
    sandbox: Check
    models: list[Check] = Field(description="Those that a job asks, unless it names others.")
    available: list[Shown] = Field(description="Models that are known to be at hand.")
    limits: Limits


class Offers(BaseModel):
    """What can be run in the project that the server was started in."""

    folder: Shown
    scripts: list[Shown]
    tests: list[Shown] = Field(description="Any other command runs only in the sandbox.")


class Problem(BaseModel):
    detail: Shown
