"""The addresses of a table. Each lies under a secret link, and each passes the gate first."""

from collections.abc import Mapping
from functools import cache
from http import HTTPStatus
from importlib.resources import files

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route, WebSocketRoute
from starlette.websockets import WebSocket

from ...interpreter import RuleError
from ...interpreter.session import ONLOOKER, Refused
from .drawing import POLICY, Pages
from .feed import Feed
from .guards import Gate, read_form
from .links import Visitor
from .table import Table

MOST_PAGES_FOR_A_SEAT, MOST_SPECTATORS = 16, 200
_LONGEST_QUERY = 2048
_FILE, _WHOLE_LOG = 0.1, 20
"""What these requests cost, where an ordinary one costs 1."""
_HEADERS = {
    "Content-Security-Policy": f"{POLICY}; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "X-Robots-Tag": "noindex",
}
# An SVG file can hold scripts, which would run if it were opened by itself.
_PICTURE_HEADERS = _HEADERS | {
    "Content-Security-Policy": "sandbox; default-src 'none'; img-src data:; style-src 'unsafe-inline'",
    "Cache-Control": "private, max-age=86400",
}


class Routes:
    def __init__(self, table: Table, pages: Pages, feed: Feed, gate: Gate) -> None:
        self._table, self._pages, self._feed, self._gate = table, pages, feed, gate

    def application(self) -> Starlette:
        routes = [
            Route("/t/{key}", self._add_slash),
            Route("/t/{key}/", self._page),
            Route("/t/{key}/about", self._about),
            Route("/t/{key}/log", self._log),
            Route("/t/{key}/rules", self._rules),
            Route("/t/{key}/pictures/{name}", self._picture),
            Route("/t/{key}/scripts/{name}", self._script),
            Route("/t/{key}/{command}", self._command, methods=["POST"]),
            WebSocketRoute("/t/{key}/live", self._live),
        ]
        application = Starlette(
            routes=routes, exception_handlers={HTTPException: self._refusal, RuleError: self._fault}
        )
        application.router.redirect_slashes = False
        return application

    async def _refusal(self, request: Request, error: Exception) -> Response:
        assert isinstance(error, HTTPException)
        status, headers = error.status_code, _HEADERS | dict(error.headers or {})
        is_bare = error.detail == HTTPStatus(status).phrase
        message = "There is nothing here. Open the link that the host gave you." if is_bare else error.detail
        if _wants_a_page(request):
            return HTMLResponse(self._pages.refusal(message, can_return=request.method == "POST"), status, headers)
        return PlainTextResponse(message, status, headers)

    async def _fault(self, request: Request, error: Exception) -> Response:
        return await self._refusal(request, HTTPException(HTTPStatus.CONFLICT, self._table.failure(str(error))))

    def _reader(self, request: Request, cost: float = 1) -> tuple[Visitor, int]:
        """The visitor, and whose view it asks for. By default that is a seat of its own that has something to do."""
        visitor, query = self._gate.admit(request, cost), request.query_params
        if len(request.scope["query_string"]) > _LONGEST_QUERY:
            raise HTTPException(414, f"An address may have at most {_LONGEST_QUERY:,} bytes after its question mark.")
        if "seat" in query:
            return visitor, _own_seat(visitor, query)
        waiting = (seat for seat in visitor.seats if seat in self._table.session.waiting)
        return visitor, next(waiting, visitor.readers[0])

    # Looking

    async def _add_slash(self, request: Request) -> Response:
        self._gate.admit(request)
        return RedirectResponse(f"{request.path_params['key']}/", headers=_HEADERS)

    async def _page(self, request: Request) -> Response:
        return HTMLResponse(self._pages.table(*self._reader(request)), headers=_HEADERS)

    async def _log(self, request: Request) -> Response:
        _, reader = self._reader(request, _WHOLE_LOG)
        return HTMLResponse(self._pages.whole_log(reader), headers=_HEADERS)

    async def _rules(self, request: Request) -> Response:
        _, reader = self._reader(request)
        return HTMLResponse(self._pages.rules(reader), headers=_HEADERS)

    async def _about(self, request: Request) -> Response:
        (_, reader), query = self._reader(request), request.query_params
        if "word" in query:
            return HTMLResponse(self._pages.about_word(reader, query["word"]), headers=_HEADERS)
        html = self._pages.about_item(reader, query.getlist("id"), query.getlist("after"), why_not="why" in query)
        return HTMLResponse(html, headers=_HEADERS)

    async def _picture(self, request: Request) -> Response:
        self._gate.admit(request, _FILE)
        if (picture := self._pages.gallery.picture(request.path_params["name"])) is None:
            raise HTTPException(HTTPStatus.NOT_FOUND, "There is no such picture.")
        return Response(picture.data, media_type=picture.media_type, headers=_PICTURE_HEADERS)

    async def _script(self, request: Request) -> Response:
        self._gate.admit(request, _FILE)
        if (script := _scripts().get(request.path_params["name"])) is None:
            raise HTTPException(HTTPStatus.NOT_FOUND, "There is no such script.")
        return Response(script, media_type="text/javascript", headers=_HEADERS)

    async def _live(self, socket: WebSocket) -> None:
        try:
            visitor = self._gate.admit(socket)
        except HTTPException:
            await socket.close()  # before it is accepted, this answers 403
            return
        most = MOST_PAGES_FOR_A_SEAT if visitor.seats else MOST_SPECTATORS
        if any(self._feed.connections[reader] >= most for reader in visitor.readers):
            await socket.accept()  # a page cannot read the reason for a refused handshake
            await socket.close(1013, f"This link is already open in {most} pages.")
            return
        await self._feed.serve(socket, visitor)

    # Playing

    async def _command(self, request: Request) -> Response:
        visitor, table = self._gate.admit(request), self._table
        form = await read_form(request)
        seat, ticket = _own_seat(visitor, form), form.get("ticket", "")
        try:
            match request.path_params["command"]:
                case "choose":
                    table.choose(seat, ticket, _number(form, "choice"))
                case "enter":
                    table.enter(
                        seat, ticket, _number(form, "choice") if "choice" in form else None, form.get("text", "")
                    )
                case "hint":
                    table.ask_for_hint(seat, ticket)
                case "undo":
                    table.ask_to_undo(seat, ticket, visitor.seats)
                case "agree" | "decline" as answer:
                    table.answer_undo(form.get("request", ""), visitor.seats, agreed=answer == "agree")
                case "go-on":
                    table.go_on()
                case _:
                    raise HTTPException(HTTPStatus.NOT_FOUND, "There is no such command.")
        except Refused as refusal:
            raise HTTPException(HTTPStatus.CONFLICT, str(refusal)) from None
        if _wants_a_page(request):  # a form that was sent without JavaScript
            return RedirectResponse("./", HTTPStatus.SEE_OTHER, _HEADERS)
        return Response(status_code=HTTPStatus.NO_CONTENT, headers=_HEADERS)


def _wants_a_page(request: HTTPConnection) -> bool:
    return "text/html" in request.headers.get("accept", "")


def _own_seat(visitor: Visitor, fields: Mapping[str, str]) -> int:
    if visitor.readers == (ONLOOKER,):
        raise HTTPException(HTTPStatus.FORBIDDEN, "A spectator's link has no seat.")
    if (seat := _number(fields, "seat")) not in visitor.seats:
        raise HTTPException(HTTPStatus.FORBIDDEN, "This link is not for that seat.")
    return seat


def _number(fields: Mapping[str, str], name: str) -> int:
    text = fields.get(name, "")
    if not (text.isdecimal() and len(text) < 10):
        raise HTTPException(HTTPStatus.BAD_REQUEST, f"The request needs a whole number as its '{name}'.")
    return int(text)


@cache
def _scripts() -> dict[str, bytes]:
    return {script.name: script.read_bytes() for script in (files(__package__) / "scripts").iterdir()}
