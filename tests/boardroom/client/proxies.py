"""A reverse proxy in front of a real server, which a test can make misbehave."""

import asyncio
import gzip
import itertools
import json
import time
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import parse_qs, urlsplit

from websockets.frames import Frame, Opcode
from websockets.utils import apply_mask

ERROR_PAGE = b"<html><h1>Bad Gateway</h1>\x1b[2J<p>page-from-the-proxy</p></html>"


class Cut(Exception):
    """Raised by a hook, to drop the connection instead of passing something on."""


def cut(*_):
    raise Cut


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: dict
    body: bytes
    at: float = field(default_factory=time.monotonic)


def page(status, body=ERROR_PAGE, **headers):
    fields = {"content_length": len(body), "connection": "close", **headers}
    lines = "".join(f"{name.replace('_', '-')}: {value}\r\n" for name, value in fields.items())
    return f"HTTP/1.1 {status} Proxy\r\n{lines}\r\n".encode() + body


class Proxy:
    """A test sets the hooks:

    - `intercept(request)` may give a `page` to answer with, which the server never hears of.
    - `edit_answer(request, json)` gives the body to send for the server's answer.
    - `edit_message(json)` lists the messages to send for one of the server's.
    - `admit(json)` sees a client's message first, and may give a message to answer it with.
    """

    def __init__(self, server, prefix=""):
        self.server, self.prefix = server, prefix
        self.requests, self.sent, self.received = [], [], []
        self.intercept = self.admit = lambda _: None
        self.edit_answer = lambda _, body: body
        self.edit_message = lambda message: [message]
        self._connections, self._sockets, self._pong = set(), set(), asyncio.Event()
        self._muted = set()

    async def start(self, tls=None):
        self._listener = await asyncio.start_server(self._accept, "127.0.0.1", 0, ssl=tls)
        self.port = self._listener.sockets[0].getsockname()[1]
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.port}{self.prefix}"
        return self

    async def stop(self):
        self._listener.close()
        self.cut()
        await asyncio.gather(*self._connections, return_exceptions=True)

    def cut(self):
        """Drop every connection, with no closing handshake."""
        for task in self._connections:
            task.cancel()

    def mute(self):
        """Leave the open sockets open, and pass nothing more along them."""
        self._muted |= self._sockets

    async def ping(self):
        """Return once the client has answered a ping of the protocol's."""
        self._pong.clear()
        for writer in self._sockets:
            writer.write(Frame(Opcode.PING, b"proxy").serialize(mask=False))
        await self._pong.wait()

    def asked(self, path):
        return [request for request in self.requests if request.path.endswith(path)]

    @property
    def moves(self):
        return [message for message in self.sent if message["type"] == "move"]

    def _accept(self, reader, writer):
        task = asyncio.create_task(self._serve(reader, writer))
        self._connections.add(task)
        task.add_done_callback(self._connections.discard)
        task.add_done_callback(lambda _: writer.transport.abort())

    async def _serve(self, reader, writer):
        with suppress(Cut, OSError, asyncio.IncompleteReadError):
            head = await reader.readuntil(b"\r\n\r\n")
            request = await _request(head, reader)
            self.requests.append(request)
            if not request.path.startswith(f"{self.prefix}/"):
                writer.write(page(404))
            elif answer := self.intercept(request):
                writer.write(answer)
            else:
                head = head.replace(f" {self.prefix}/".encode(), b" /", 1)
                await self._forward(head, request, reader, writer)
            await reader.read()

    async def _forward(self, head, request, reader, writer):
        answers, upstream = await asyncio.open_connection("127.0.0.1", self.server.port)
        try:
            upstream.write(head + request.body)
            head = await answers.readuntil(b"\r\n\r\n")
            status, headers = int(head.split()[1]), _headers(head)
            if status == 101:
                writer.write(head)
                await self._relay(reader, writer, answers, upstream)
            body = await _body(answers, headers)
            if headers.get("content-encoding") == "gzip":
                body = gzip.decompress(body)
            if headers.get("content-type", "").endswith("json"):
                body = json.dumps(self.edit_answer(request, json.loads(body))).encode()
            kept = {name: headers[name] for name in {"content-type", "retry-after"} & {*headers}}
            writer.write(page(status, body, **kept))
        finally:
            upstream.transport.abort()

    async def _relay(self, reader, writer, answers, upstream):
        async def up():
            while True:
                frame = await _frame(reader)
                if frame.data == b"proxy":
                    self._pong.set()
                if frame.opcode is Opcode.TEXT:
                    self.sent.append(message := json.loads(frame.data))
                    if answer := self.admit(message):
                        writer.write(_text(answer))
                        continue
                if writer not in self._muted:
                    upstream.write(frame.serialize(mask=True))

        async def down():
            while True:
                frame = await _frame(answers)
                if writer in self._muted:
                    continue
                if frame.opcode is Opcode.TEXT:
                    self.received.append(message := json.loads(frame.data))
                    writer.writelines(map(_text, self.edit_message(message)))
                else:
                    writer.write(frame.serialize(mask=False))

        self._sockets.add(writer)
        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(up())
                tasks.create_task(down())
        except* (Cut, OSError, asyncio.IncompleteReadError):
            self._sockets.discard(writer)
        raise Cut


def _headers(head):
    fields = (line.partition(":") for line in head.decode().split("\r\n")[1:] if line)
    return {name.lower(): value.strip() for name, _, value in fields}


async def _body(reader, headers):
    if headers.get("transfer-encoding") != "chunked":
        return await reader.readexactly(int(headers.get("content-length", 0)))
    body = b""
    while size := int(await reader.readline(), 16):
        body += (await reader.readexactly(size + 2))[:-2]
    return body


async def _request(head, reader):
    method, target = head.decode().split()[:2]
    url, headers = urlsplit(target), _headers(head)
    body = await _body(reader, headers)
    return Request(method, url.path, parse_qs(url.query), headers, body)


async def _frame(reader):
    first, second = await reader.readexactly(2)
    if (size := second & 0x7F) >= 126:
        size = int.from_bytes(await reader.readexactly(2 if size == 126 else 8))
    mask = await reader.readexactly(4) if second & 0x80 else bytes(4)
    return Frame(Opcode(first & 0x0F), apply_mask(await reader.readexactly(size), mask))


def _text(message):
    return Frame(Opcode.TEXT, json.dumps(message).encode()).serialize(mask=False)


def first(times, hook, then=lambda _: None):
    """A hook for the first so many calls, and another for the rest."""
    calls = itertools.count()
    return lambda *seen: (hook if next(calls) < times else then)(*seen)
