"""A TCP proxy on loopback that breaks connections in the middle of their traffic."""

import random
import selectors
import socket
import threading


class Proxy:
    """Forwards to `target`, "127.0.0.1:PORT", on one thread.

    Attributes:
        chunks: How many reads it has forwarded.
        cuts: How many connections it has cut.
        cuts_wanted: Raise it, and the next connection to carry data is cut.
        cut_at: Set it to some bytes, and the next connection to carry them loses them and is cut.
        silent: Set it, and all bytes are dropped without either end being told.
    """

    def __init__(self, target, seed=0):
        host, port = target.split(":")
        self._target = (host, int(port))
        self._random = random.Random(seed)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"127.0.0.1:{self._listener.getsockname()[1]}"
        self.chunks = self.cuts = self.cuts_wanted = 0
        self.cut_at = None
        self.silent = self._closing = False
        self._selector = selectors.DefaultSelector()
        self._selector.register(self._listener, selectors.EVENT_READ)
        self._half_open = []
        self._thread = threading.Thread(target=self._run)
        self._thread.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._closing = True
        self._thread.join()
        for end in [*self._half_open, *(key.fileobj for key in self._selector.get_map().values())]:
            end.close()
        self._selector.close()

    def _run(self):
        while not self._closing:
            for key, _ in self._selector.select(timeout=0.05):
                if key.fileobj is self._listener:
                    self._accept()
                elif self._selector.get_map().get(key.fd) is key:
                    self._forward(key.fileobj, *key.data)

    def _accept(self):
        client, _ = self._listener.accept()
        try:
            server = socket.create_connection(self._target)
        except OSError:
            client.close()
            return
        for end in client, server:
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self._selector.register(end, selectors.EVENT_READ, (client, server))

    def _forward(self, source, client, server):
        sink = server if source is client else client
        try:
            data = source.recv(1 << 16)
            if not data:
                self._drop(client, server)
            elif self.cut_at and self.cut_at in data:
                self.cut_at = None
                self._drop(client, server)
            elif self.cuts < self.cuts_wanted:
                sink.sendall(data[: self._random.choice([0, len(data) // 2, len(data)])])
                # Half the time the server is not told, as when a laptop changes networks.
                self._drop(client, server, tell_server=self._random.random() < 0.5)
                self.cuts += 1
            elif not self.silent:
                sink.sendall(data)
                self.chunks += 1
        except OSError:
            self._drop(client, server)

    def _drop(self, client, server, tell_server=True):
        self._selector.unregister(client)
        self._selector.unregister(server)
        client.close()
        if tell_server:
            server.close()
        else:
            self._half_open.append(server)
