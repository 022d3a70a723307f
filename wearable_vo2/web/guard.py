"""What every request passes first: where it comes from, whether it has the token, and how large it is."""

import re
import secrets
from collections.abc import Mapping
from urllib.parse import urlencode

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from wearable_vo2.report.html import LINKED_POLICY
from wearable_vo2.web.failures import turned_away
from wearable_vo2.web.forms import within_home
from wearable_vo2.web.limits import MAX_BODY_BYTES, size_in_words
from wearable_vo2.web.site import ASSETS_URL

_OWN_HOST = re.compile(r"(?:127\.0\.0\.1|localhost)(?::([0-9]{1,5}))?")
_HEADERS = {
    "Content-Security-Policy": f"{LINKED_POLICY}; frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # with none at all, browsers would send our own forms as `Origin: null`
    "X-Content-Type-Options": "nosniff",
}


class Access:
    """The secrets that let a request in. Each is compared in constant time."""

    def __init__(self, token: str | None = None) -> None:
        self.token = (token or "").strip() or secrets.token_urlsafe()
        # Browsers send a cookie to every port of a host, so it must not give away a token that outlives this start.
        self.cookie = secrets.token_urlsafe()
        self._ticket: str | None = None

    def link(self, address: str) -> str:
        return _link(address, self.token)

    def link_for_one_visit(self, address: str) -> str:
        """For starting a browser, whose command line every user of the computer can read."""
        self._ticket = secrets.token_urlsafe()
        return _link(address, self._ticket)

    def admits_link(self, offered: str) -> bool:
        if self._ticket and _is_same(offered, self._ticket):
            self._ticket = None
            return True
        return _is_same(offered, self.token)

    def admits(self, authorization: str, cookie: str) -> bool:
        scheme, _, offered = authorization.partition(" ")
        return (scheme.lower() == "bearer" and _is_same(offered.strip(), self.token)) or _is_same(cookie, self.cookie)


class Guard:
    def __init__(self, app: ASGIApp, access: Access, larger_bodies: Mapping[str, int]) -> None:
        """`larger_bodies` gives the limit in bytes for each path that takes files."""
        self._app = app
        self._access = access
        self._larger_bodies = larger_bodies

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        request, path = Request(scope), scope["path"]

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                caching = "private, no-cache" if path.startswith(f"{ASSETS_URL}/") else "no-store"
                MutableHeaders(scope=message).update(_HEADERS | {"Cache-Control": caching})
            await send(message)

        declared_bytes = int(request.headers.get("content-length", 0))
        limited = _limited(receive, declared_bytes, self._larger_bodies.get(within_home(path), MAX_BODY_BYTES))
        await (self._answer_at_the_door(request) or self._app)(scope, limited, send_with_headers)

    def _answer_at_the_door(self, request: Request) -> Response | None:
        """None for a request that may come in."""
        host = request.headers.get("host", "").lower()
        if not (own_host := _OWN_HOST.fullmatch(host)):
            return turned_away(request, 403, "this app answers only at 127.0.0.1 and localhost")
        if request.headers.get("origin") not in (None, f"http://{host}"):
            return turned_away(request, 403, "requests from other sites are refused")
        cookie_name = f"wearable_vo2_{own_host[1] or 80}"  # so that two apps do not overwrite each other's
        if request.scope["path"] == "/" and "token" in request.query_params:
            if self._access.admits_link(request.query_params["token"]):
                welcome = RedirectResponse("/", 303)
                welcome.set_cookie(cookie_name, self._access.cookie, httponly=True, samesite="strict")
                return welcome
        elif self._access.admits(request.headers.get("authorization", ""), request.cookies.get(cookie_name, "")):
            return None
        return turned_away(
            request,
            401,
            "the access token is missing or out of date. Open the link that `wearable-vo2 serve` printed, "
            "or send its token as `Authorization: Bearer TOKEN`",
        )


def _link(address: str, secret: str) -> str:
    return f"{address}/?{urlencode({'token': secret})}"


def _is_same(offered: str, secret: str) -> bool:
    return secrets.compare_digest(offered.encode(errors="replace"), secret.encode(errors="replace"))


def _limited(receive: Receive, declared_bytes: int, limit_bytes: int) -> Receive:
    """A body that declares too large a size is refused unread, and any other once it passes the limit."""
    received_bytes = 0

    async def receive_within_limit() -> Message:
        nonlocal received_bytes
        if declared_bytes <= limit_bytes:
            message = await receive()
            received_bytes += len(message.get("body", b""))
            if received_bytes <= limit_bytes:
                return message
        raise HTTPException(413, f"the request is larger than the limit of {size_in_words(limit_bytes)}")

    return receive_within_limit
