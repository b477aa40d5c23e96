"""Who may ask: only this machine's own page or client, with the token."""

import re
import secrets

from fastapi import HTTPException
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from reknit.server.schemas import MAX_BODY

# Any port, since a tunnel may have its own. Another name would be some site's, rebound to here.
HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?")
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'nonce-{nonce}'; img-src 'self';"
    " font-src 'self'; connect-src 'self';"
    " base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}
TOO_LARGE = f"the request is over the limit of {MAX_BODY >> 20} MB"


class Guard:
    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app, self._token = app, token.encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        nonce = scope["nonce"] = secrets.token_urlsafe(16)  # for the editor's style sheets
        is_api, size = scope["path"].startswith("/api"), 0

        async def counted() -> Message:
            nonlocal size
            message = await receive()
            size += len(message.get("body", b""))
            if size > MAX_BODY:
                raise HTTPException(413, TOO_LARGE)
            return message

        async def stamped(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(HEADERS | {"Content-Security-Policy": POLICY.format(nonce=nonce)})
                headers["Cache-Control"] = "no-store" if is_api else "no-cache"
            await send(message)

        await (self._refusal(Headers(scope=scope), is_api) or self._app)(scope, counted, stamped)

    def _refusal(self, headers: Headers, is_api: bool) -> JSONResponse | None:
        host = headers.get("host", "").lower()
        if not HOST.fullmatch(host):
            return JSONResponse({"detail": "the host must be 127.0.0.1 or localhost"}, 403)
        if headers.get("origin", f"http://{host}") != f"http://{host}":
            return JSONResponse({"detail": "requests from other sites are refused"}, 403)
        scheme, _, token = headers.get("authorization", "").partition(" ")
        is_known = scheme.lower() == "bearer" and secrets.compare_digest(
            token.encode(), self._token
        )
        if is_api and not is_known:
            detail = "send the token that `reknit serve` printed, as `Authorization: Bearer TOKEN`"
            return JSONResponse({"detail": detail}, 401, {"WWW-Authenticate": "Bearer"})
        if int(headers.get("content-length", 0)) > MAX_BODY:
            return JSONResponse({"detail": TOO_LARGE}, 413)
        return None
