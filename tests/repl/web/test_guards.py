"""A wrong, foreign, oversized or too frequent request is refused clearly, and changes nothing."""

import socket
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from rulebones.repl.web import connections, guards, routes

from .clients import PATIENCE, Client, next_parts


@pytest.fixture
def table(serve):
    served = serve("tic_tac_toe")
    before = served.save.read_bytes()
    yield served
    assert served.save.read_bytes() == before


def plain_socket(client):
    url = urlsplit(client.url)
    return socket.create_connection((url.hostname, url.port), PATIENCE)


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://other.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_another_site_cannot_act_even_with_the_link(table, headers):
    me = table.seats[0]
    assert me.request("choose", me.form(choice=0), headers).status == 403
    assert me.request("", None, headers).status == 403
    with pytest.raises(InvalidStatus, match="403"):
        me.follow(additional_headers=headers)


def test_another_site_may_link_to_the_table_but_not_frame_it(table):
    reply = table.seats[0].request("", None, {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate"})
    assert reply.status == 200
    assert "frame-ancestors 'none'" in reply.headers["content-security-policy"]
    assert (reply.headers["referrer-policy"], reply.headers["cache-control"]) == ("same-origin", "no-store")


def test_a_name_that_was_pointed_at_this_computer_is_refused(table):
    me = table.seats[0]
    for host in "other.example", "[", "":
        reply = me.request("choose", me.form(choice=0), {"Host": host, "Origin": f"http://{host}"})
        assert (reply.status, "--public-url" in reply.text) == (400, True)
    assert me.request("", None, {"Host": "localhost:9"}).status == 200


def test_a_public_address_is_printed_and_let_in(serve):
    table = serve("tic_tac_toe", public_url="https://Table.example/games/")
    assert table.seats[0].url.startswith("https://table.example/games/t/")
    port = table.host.table.session.preferences.table["port"]
    me = Client(table.seats[0].url.replace("https://table.example/games", f"http://127.0.0.1:{port}"))
    assert me.request("", None, {"Host": "table.example"}).status == 200
    assert me.request("choose", me.form(choice=0), {"Origin": "https://table.example"}).status == 204


@pytest.mark.parametrize(
    ("fields", "status", "words"),
    [
        ({"choice": 9}, 409, "no such choice"),
        ({"choice": -1}, 400, "whole number"),
        ({"choice": "9" * 50}, 400, "whole number"),
        ({"choice": "²"}, 400, "whole number"),
        ({}, 400, "'choice'"),
        ({"choice": 0, "seat": "first"}, 400, "'seat'"),
        ({"choice": 0, "ticket": "é"}, 409, "moved on"),
        ({"choice": 0, "padding": "x" * 3000}, 413, "2,048 bytes"),
    ],
)
def test_a_wrong_form_is_refused(table, fields, status, words):
    reply = table.seats[0].send("choose", **fields)
    assert (reply.status, words in reply.text) == (status, True)


def test_other_wrong_requests_are_refused(table):
    me = table.seats[0]
    assert me.request("choose", b"\xff\x00{]").status == 400
    assert me.request("choose", iter([b"x" * 1000] * 3)).status == 413  # it states no length
    assert me.request("choose").status == 405
    assert me.send("cheat").status == 404
    assert me.request("about?word=" + "x" * 3000).status == 414
    for path in "/", "/save", "scripts/..%2Ftable.py", "pictures/..%2F..%2Fx":
        assert me.request(path).status == 404
    assert "Open the link that the host gave you" in me.request("/", None, {"Accept": "text/html"}).text


def test_a_socket_takes_no_commands(table):
    for message in "choice=0", "x" * 100_000:
        with table.seats[0].follow() as live, pytest.raises(ConnectionClosed):
            next_parts(live)
            live.send(message)
            next_parts(live)


def test_the_rate_is_limited_for_each_link(serve, monkeypatch):
    now = 0.0
    monkeypatch.setattr(guards, "monotonic", lambda: now)
    first, second = serve("tic_tac_toe").seats
    form, stranger = first.form(choice=0), Client(first.url[:-2] + "/")
    assert {first.request("about").status for _ in range(guards.BURST - 1)} == {200}
    refused = first.request("choose", form)
    assert (refused.status, refused.headers["retry-after"]) == (429, "1")
    assert [stranger.request().status for _ in range(guards.BURST + 1)][-2:] == [404, 429]
    assert not second.log
    now += 1
    assert first.request("choose", form).status == 204


def test_a_link_opens_only_so_many_pages(table):
    with ExitStack() as pages:
        for _ in range(routes.MOST_PAGES_FOR_A_SEAT):
            next_parts(pages.enter_context(table.seats[0].follow()))
        with table.seats[0].follow() as surplus, pytest.raises(ConnectionClosed, match="already open in 16 pages"):
            next_parts(surplus)
        assert next_parts(pages.enter_context(table.seats[1].follow()))


def test_silent_connections_give_way_to_a_player(table, monkeypatch):
    monkeypatch.setattr(connections, "MOST_CONNECTIONS", 5)
    with ExitStack() as stack:
        silent = [stack.enter_context(plain_socket(table.spectator)) for _ in range(8)]
        assert len(table.seats[0].choices) == 9
        assert silent[0].recv(1000).startswith(b"HTTP/1.1 503")


def test_a_request_that_never_ends_is_dropped_but_a_live_page_is_not(serve, monkeypatch):
    me = serve("tic_tac_toe").seats[0]
    form = me.form(choice=0)
    monkeypatch.setattr(connections, "IDLE_SECONDS", 1)
    with me.follow() as live, plain_socket(me) as slow:
        next_parts(live)
        slow.sendall(b"GET / HTTP/1.1\r\nHost: ")
        assert slow.recv(1000) == b""
        me.request("choose", form)
        assert "log" in next_parts(live)
