"""An HTTP proxy for a store on loopback, which can delay, refuse, cut off or stall a request.

Bodies go from socket to socket inside the kernel, so that it takes little from a benchmark.
"""

import contextlib
import fcntl
import os
import socket
import ssl
import struct
import subprocess
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import Self
from urllib.parse import parse_qs, unquote

from .minio import HOST

PIPE_BYTES = 1 << 20
END_OF_HEAD = b"\r\n\r\n"


class Fault(Enum):
    RESET = auto()
    STALL = auto()
    RESET_MID_BODY = auto()
    STALL_MID_BODY = auto()


@dataclass(frozen=True)
class Reply:
    """Sent in place of the store's."""

    status: int
    body: bytes = b""
    headers: str = ""


def refusal(status: int, code: str) -> Reply:
    return Reply(status, f"<Error><Code>{code}</Code><Message>Refused.</Message></Error>".encode())


@dataclass
class Request:
    method: str
    target: str
    # Their names are in lower case.
    headers: dict[str, str]
    client_port: int
    reply_bytes: int = 0

    @property
    def key(self) -> str:
        return unquote(self.target.partition("?")[0]).removeprefix("/").partition("/")[2]

    @property
    def query(self) -> dict[str, str]:
        return {name: each[0] for name, each in parse_qs(self.target.partition("?")[2]).items()}

    @property
    def is_listing(self) -> bool:
        return "list-type" in self.query

    @property
    def is_download(self) -> bool:
        return self.method == "GET" and bool(self.key)


def _read_head(source: socket.socket) -> tuple[bytes, dict[str, str], bytes]:
    """The head as it came, its headers, and what came with it of the body."""
    data = b""
    while END_OF_HEAD not in data:
        data += _receive(source)
    head, _, rest = data.partition(END_OF_HEAD)
    fields = (line.partition(":") for line in head.decode("latin-1").split("\r\n")[1:])
    return head + END_OF_HEAD, {name.lower(): value.strip() for name, _, value in fields}, rest


def _receive(source: socket.socket) -> bytes:
    if data := source.recv(16384):
        return data
    raise ConnectionError


def _forward(size: int, store: socket.socket, client: socket.socket, pipe: tuple[int, int]) -> None:
    while size > 0:
        in_pipe = os.splice(store.fileno(), pipe[1], size)
        if in_pipe == 0:
            raise ConnectionError
        size -= in_pipe
        if isinstance(client, ssl.SSLSocket):
            client.sendall(os.read(pipe[0], in_pipe))
            continue
        while in_pipe:
            in_pipe -= os.splice(pipe[0], client.fileno(), in_pipe)


def self_signed(folder: Path, name: str) -> ssl.SSLContext:
    """A server's side of TLS, with a new certificate in NAME.pem."""
    subprocess.run(
        f"openssl req -x509 -newkey rsa:2048 -nodes -keyout {name}.key -out {name}.pem "
        f"-subj /CN={name} -addext subjectAltName=IP:{HOST}".split(),
        cwd=folder,
        check=True,
        capture_output=True,
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(folder / f"{name}.pem", folder / f"{name}.key")
    return context


class Proxy:
    def __init__(
        self, store_port: int, delay_seconds: float = 0, tls: ssl.SSLContext | None = None
    ) -> None:
        self.delay_seconds = delay_seconds
        # Called before each request is passed on, from many threads.
        self.intercept: Callable[[Request], Fault | Reply | None] = lambda _: None
        self.requests: list[Request] = []
        self._tls = tls
        self._store_port = store_port
        self._listener = socket.create_server((HOST, 0), backlog=1024)
        self.port: int = self._listener.getsockname()[1]

    def __enter__(self) -> Self:
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    @property
    def downloads(self) -> list[Request]:
        return [request for request in self.requests if request.is_download]

    def _accept(self) -> None:
        with contextlib.suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                threading.Thread(target=self._serve, args=[client], daemon=True).start()

    def _serve(self, client: socket.socket) -> None:
        if self._tls:
            client = self._tls.wrap_socket(client, server_side=True, do_handshake_on_connect=False)
        pipe = os.pipe()
        with contextlib.suppress(PermissionError):
            fcntl.fcntl(pipe[1], fcntl.F_SETPIPE_SZ, PIPE_BYTES)
        with (
            contextlib.suppress(OSError),
            client,
            socket.create_connection((HOST, self._store_port)) as store,
        ):
            for each in (client, store):
                each.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while (fault := self._relay(client, store, pipe)) is None:
                pass
            if fault in (Fault.STALL, Fault.STALL_MID_BODY):
                client.recv(1)
            client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        for descriptor in pipe:
            os.close(descriptor)

    def _relay(
        self, client: socket.socket, store: socket.socket, pipe: tuple[int, int]
    ) -> Fault | None:
        """One request and its reply. Returns the fault that ends the connection, if any."""
        head, headers, body = _read_head(client)
        while len(body) < int(headers.get("content-length", 0)):
            body += _receive(client)
        method, target, _ = head.decode("latin-1").split(" ", 2)
        request = Request(method, target, headers, client.getpeername()[1])
        self.requests.append(request)
        time.sleep(self.delay_seconds)
        fault = self.intercept(request)
        if isinstance(fault, Reply):
            status = f"HTTP/1.1 {fault.status} -\r\nContent-Length: {len(fault.body)}\r\n"
            content = b"" if method == "HEAD" else fault.body
            client.sendall(f"{status}{fault.headers}\r\n".encode() + content)
            return None
        if fault in (Fault.RESET, Fault.STALL):
            return fault

        store.sendall(head + body)
        head, headers, body = _read_head(store)
        if method != "HEAD" and "transfer-encoding" in headers:
            while not body.endswith(b"0\r\n\r\n"):
                body += _receive(store)
        size = len(body) if method == "HEAD" else int(headers.get("content-length", len(body)))
        request.reply_bytes = size = size // 2 if fault else size
        client.sendall(head + body[:size])
        _forward(size - len(body), store, client, pipe)
        return fault
