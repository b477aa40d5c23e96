"""The API and the page as one application. Run as a module, it prints the OpenAPI document."""

import json
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exception_handlers import http_exception_handler
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from reknit.records.job import ReknitError, UsageError
from reknit.server import api
from reknit.server.guard import Guard
from reknit.server.schemas import Problem

PAGE = Path(__file__).with_name("page")
VIEWS = ("/", "/history", "/repairs/{_id}", "/docs")


def application(token: str) -> FastAPI:
    # FastAPI's own documentation pages load from the network, so the page has a view instead.
    app = FastAPI(
        title="Reknit",
        version=version("reknit"),
        openapi_url="/api/openapi.json",
        docs_url=None,
        redoc_url=None,
        telemetry={
            "auto_configure": False
        },  # the variable that turns it on is meant for the user's app
        generate_unique_id_function=lambda route: route.name,
        exception_handlers={ReknitError: _refused, RequestValidationError: _invalid, 404: _missing},
    )
    app.add_middleware(Guard, token=token)
    app.include_router(api.router)
    app.mount("/assets", StaticFiles(directory=PAGE / "assets", check_dir=False))
    for path in VIEWS:
        app.add_route(path, _page, include_in_schema=False)
    return app


def _page(request: Request, status: int = 200) -> HTMLResponse:
    html = (PAGE / "index.html").read_text("utf-8")
    return HTMLResponse(html.replace("STYLE_NONCE", request.scope["nonce"]), status)


async def _missing(request: Request, error: HTTPException) -> Response:
    if request.scope["path"].startswith(("/api", "/assets")):
        return await http_exception_handler(request, error)
    return _page(request, 404)


async def _refused(_: Request, error: ReknitError) -> JSONResponse:
    return _problem(str(error), 422 if isinstance(error, UsageError) else 409)


async def _invalid(_: Request, error: RequestValidationError) -> JSONResponse:
    """In one sentence, and without the input, which may be large or not even Unicode."""
    first = error.errors()[0]
    place = ".".join(map(str, first["loc"][1:] or first["loc"]))
    return _problem(f"{place}: {first['msg']}", 413 if first["type"].endswith("too_long") else 422)


def _problem(detail: str, status: int) -> JSONResponse:
    return JSONResponse(Problem(detail=detail).model_dump(), status)


if __name__ == "__main__":
    print(json.dumps(application("").openapi()))
