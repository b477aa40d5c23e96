"""The routes under /api."""

import os
from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Depends, Header, HTTPException, Path, Query, Request, Response
from fastapi.security import HTTPBearer
from fastapi.sse import EventSourceResponse

from reknit.journal import Entry, Journal
from reknit.records.repair import Verdict
from reknit.server import events, results
from reknit.server.health import Checks
from reknit.server.pool import Pool
from reknit.server.schemas import (
    MAX_PAGE,
    MAX_QUEUED,
    OPEN,
    Health,
    Job,
    NewJob,
    Offers,
    Page,
    Problem,
    Status,
    Summary,
)
from reknit.server.site import Site
from reknit.server.store import Store
from reknit.server.streams import Streams

MAX_ID = 2**53 - 1
Streamed: Any = events.schema()
PROBLEMS = {
    400: "The body cannot be read.",
    401: "No token, or a wrong one.",
    403: "Another host, origin or project.",
    404: "No such job, repair or file.",
    409: "Not possible as things stand; `detail` says why.",
    413: "Over a size limit.",
    422: "Not a valid request.",
    429: f"{MAX_QUEUED} jobs are queued already.",
}


@dataclass(frozen=True)
class Services:
    site: Site
    journal: Journal
    store: Store
    pool: Pool
    streams: Streams
    checks: Checks


def _problems(*codes: int) -> dict[int | str, dict[str, Any]]:
    # Given a model, FastAPI would say that the stream's errors are streams too.
    content = {"application/json": {"schema": Problem.model_json_schema()}}
    return {code: {"content": content, "description": PROBLEMS[code]} for code in codes}


def _bytes(kind: str) -> dict[int | str, dict[str, Any]]:
    return {200: {"content": {kind: {}}}, **_problems(404, 422)}


async def _services(request: Request) -> Services:
    services: Services = request.app.state.services
    return services


Uses = Annotated[Services, Depends(_services)]
Number = Annotated[int, Path(ge=1, le=MAX_ID, description="A job's number, or a repair's.")]


def _found(id: Number, services: Uses) -> Summary:
    if summary := services.store.summary(id):
        return summary
    raise HTTPException(404, f"there is no repair {id}")


Found = Annotated[Summary, Depends(_found)]


def _patched(id: Number, _job: Found, services: Uses) -> Entry:
    for entry in services.journal.run_of(id):
        if entry.id == id and entry.state != "none":
            return entry
    raise HTTPException(404, f"repair {id} has no patch")


Patched = Annotated[Entry, Depends(_patched)]
# The guard checks the token. It is named here for the OpenAPI document.
router = APIRouter(
    prefix="/api",
    dependencies=[Depends(HTTPBearer(auto_error=False))],
    responses=_problems(401, 403, 409),
)


@router.get("/health")
def health(services: Uses) -> Health:
    """The sandbox, the models and the limits. What is missing comes with its fix."""
    return services.checks.health(services.pool.size)


@router.get("/project")
def read_project(services: Uses) -> Offers:
    """The scripts and test commands in the project that the server was started in."""
    return services.site.offers()


@router.post("/jobs", status_code=202, responses=_problems(400, 413, 422, 429))
def create_job(request: NewJob, services: Uses) -> Job:
    """Queue a repair. Without a sandbox it is refused with 409."""
    if (sandbox := services.checks.sandbox()).problem:
        raise HTTPException(
            409, f"nothing runs without a sandbox: {sandbox.problem}; {sandbox.fix}"
        )
    if queued := services.pool.submit(request):
        # Not read back: each read may have to wait for a worker's write to the journal.
        return Job(**vars(queued), message="", repairs=[], is_writable=True)
    detail = f"{MAX_QUEUED} jobs are queued already; wait, or cancel some"
    raise HTTPException(429, detail, {"Retry-After": "10"})


@router.get("/jobs", responses=_problems(413, 422))
def list_jobs(
    services: Uses,
    q: Annotated[str, Query(max_length=200, description="Words that must all occur.")] = "",
    outcome: Annotated[Verdict | Status | None, Query(description="A verdict or status.")] = None,
    before: Annotated[int, Query(ge=1, le=MAX_ID, description="A page's `next`.")] = MAX_ID,
    limit: Annotated[int, Query(ge=1, le=MAX_PAGE)] = 50,
) -> Page:
    """The history, newest first, with the runs of the command line and the library."""
    return services.store.page(before, limit, q, outcome)


@router.get("/jobs/{id}", responses=_problems(404, 422))
def read_job(job: Found, services: Uses) -> Job:
    """A job with its verdict and its patches."""
    journal = services.journal
    entries = journal.run_of(job.id)
    message = services.store.last_message(job.id)
    if entries and job.status == "finished":
        message = message or entries[0].message
    repairs = [results.repair(entry, journal) for entry in entries if entry.state != "none"]
    if job.verdict == "suggested":
        repairs += map(results.unsaved, services.store.proposals(job.id)[len(repairs) :])
    return Job(
        **vars(job),
        message=message,
        repairs=repairs,
        is_writable=all(_is_writable(entry, services) for entry in entries),
    )


@router.get("/jobs/{id}/events", response_class=EventSourceResponse, responses=_problems(404, 422))
async def stream_job(
    job: Found,
    services: Uses,
    last_event_id: Annotated[int, Header(ge=0, le=MAX_ID, description="Resume after it.")] = 0,
) -> AsyncIterator[Streamed]:
    """The job's events, numbered from 1, until it ends."""
    stopping = services.pool.stopping
    async for event in services.streams.follow(services.store, job.id, last_event_id, stopping):
        yield event


@router.get("/jobs/{id}/request", responses=_problems(404, 422))
def read_request(job: Found, services: Uses) -> NewJob:
    """What the job was created with, to run it again."""
    if request := services.store.request(job.id):
        return NewJob.model_validate_json(request)
    raise HTTPException(404, f"the request for repair {job.id} is not on record")


@router.post("/jobs/{id}/cancel", responses=_problems(404, 422))
def cancel_job(job: Found, services: Uses) -> Job:
    """Stop a job. One that is running ends within a few seconds."""
    if not services.pool.cancel(job.id):
        why = "runs in another server" if job.status == "running" else "has ended already"
        raise HTTPException(409, f"job {job.id} {why}")
    return read_job(_found(job.id, services), services)


@router.post("/jobs/{id}/apply", responses=_problems(404, 422))
def apply_repair(entry: Patched, job: Found, services: Uses) -> Job:
    """Write a patch. For one of a job's further repairs, give that repair's own number."""
    _require_writable(entry, job, services)
    for other in services.journal.run_of(job.id):
        if job.verdict == "suggested" and other.state == "applied" and other.id != entry.id:
            raise HTTPException(409, f"its rival, repair {other.id}, is applied; undo that first")
    services.journal.apply(entry.id)
    return read_job(_found(job.id, services), services)


@router.post("/jobs/{id}/undo", responses=_problems(404, 422))
def undo_repair(entry: Patched, job: Found, services: Uses) -> Job:
    """Take a patch back. An edit that was made meanwhile is never overwritten."""
    _require_writable(entry, job, services)
    services.journal.undo(entry.id)
    return read_job(_found(job.id, services), services)


@router.get("/jobs/{id}/patch", response_class=Response, responses=_bytes("text/x-diff"))
def download_patch(entry: Patched, services: Uses) -> Response:
    """For `git apply` or `patch -p1`, at the top of the repository or beside submitted files."""
    content = results.patch(entry, services.journal)
    return _download(content, f"reknit-{entry.id}.patch", "text/x-diff")


@router.get("/jobs/{id}/file", response_class=Response, responses=_bytes("text/plain"))
def download_file(entry: Patched, path: str, services: Uses) -> Response:
    """One of the files that a patch changes, as it is with the patch."""
    if pair := results.contents(entry, services.journal).get(path):
        return _download(pair[1], os.path.basename(path), "text/plain")
    raise HTTPException(404, f"repair {entry.id} does not change that file")


def _download(content: bytes, name: str, kind: str) -> Response:
    disposition = f"attachment; filename*=UTF-8''{quote(name)}"
    return Response(content, headers={"Content-Disposition": disposition}, media_type=kind)


def _is_writable(entry: Entry, services: Services) -> bool:
    return all(map(services.site.may_write, services.journal.contents(entry.id)))


def _require_writable(entry: Entry, job: Summary, services: Services) -> None:
    if job.status in OPEN:
        raise HTTPException(409, f"job {job.id} has not ended")
    if not _is_writable(entry, services):
        raise HTTPException(403, f"repair {entry.id} is in another project; use the command line")
