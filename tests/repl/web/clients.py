"""Plays at a table over HTTP and WebSockets, as a browser does, and keeps all that it is sent."""

import html
import json
import re
import time
from http.client import HTTPConnection
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

from websockets.sync.client import connect

PATIENCE = 120


class Reply(NamedTuple):
    status: int
    text: str
    headers: dict


def until(condition):
    """Waits for the condition, and gives its value."""
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.03)
    return found


def text_of(markup):
    return " ".join(html.unescape(re.sub(r"(?s)<style.*?</style>|<[^>]*>", "", markup)).split())


def field(markup, name):
    return re.search(f'name="{name}" value="([^"]*)"', markup)[1]


def choices_in(markup):
    """Each choice's index, by its label."""
    found = re.findall(r'name="choice" value="(\d+)"[^>]*><span class="label">([^<]*)', markup)
    return {html.unescape(label): int(index) for index, label in found}


class Client:
    def __init__(self, url):
        self.url, self.received = url, []

    def request(self, path="", body=None, headers=()):
        url = urlsplit(self.url)
        connection = HTTPConnection(url.netloc, timeout=PATIENCE)
        try:
            target = path if path.startswith("/") else url.path + path
            connection.request("GET" if body is None else "POST", target, body, dict(headers))
            response = connection.getresponse()
            reply = Reply(response.status, response.read().decode(errors="replace"), dict(response.getheaders()))
        finally:
            connection.close()
        self.received.append(reply.text)
        return reply

    def page(self, query=""):
        reply = self.request(query)
        assert reply.status == 200, reply.text
        return reply.text

    @property
    def text(self):
        return text_of(self.page())

    @property
    def choices(self):
        return choices_in(self.page())

    @property
    def log(self):
        return [text_of(line) for line in re.findall(r'(?s)<li class="told-.*?</li>', self.page("log"))]

    def form(self, page=None, **fields):
        page = page or self.page()
        return urlencode({"seat": field(page, "seat"), "ticket": field(page, "ticket")} | fields)

    def send(self, command, page=None, **fields):
        """Presses a button on this page, which by default is a fresh one."""
        page = page or self.page()
        if 'name="request"' in page:
            fields["request"] = field(page, "request")
        return self.request(command, self.form(page, **fields))

    def choose(self, *labels):
        for label in labels:
            page = until(lambda: choices_in(found := self.page()) and found)
            reply = self.send("choose", page, choice=choices_in(page)[label])
            assert reply.status == 204, reply.text

    def follow(self, **options):
        return connect(self.url.replace("http", "ws", 1) + "live", proxy=None, max_size=None, **options)


def next_parts(socket):
    """The HTML of the next update that has any, by the name of each part."""
    while not (parts := json.loads(socket.recv(PATIENCE))["parts"]):
        pass
    return {name: markup for _, name, markup in parts}
