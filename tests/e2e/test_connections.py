"""Where the server listens, and what its connections may cost it."""

import queue
import socket

import psutil
from support.programs import wait_until
from support.wire import Link, Status, refused


def test_no_match_or_connection_adds_a_thread(start_arena):
    arena = start_arena()
    server = psutil.Process(arena.process.pid)
    threads, files = server.num_threads(), server.num_fds()
    links = [Link(arena.address) for _ in range(100)]
    streams = [link.start().play(until=10) for link in links]
    assert server.num_threads() == threads
    assert server.num_fds() >= files + len(links)
    for link, stream in zip(links, streams, strict=True):
        assert stream.play().result.regret == 0
        link.channel.close()
    wait_until(lambda: server.num_fds() < files + 10)
    assert server.num_threads() == threads


def test_reflection_calls_are_limited_and_hold_up_no_match(start_arena):
    link = start_arena().link()
    reflect = link.channel.stream_stream(
        "/grpc.reflection.v1.ServerReflection/ServerReflectionInfo"
    )
    list_services, ends = b"\x3a\x00", queue.SimpleQueue()

    def ask_and_stay():
        yield list_services
        ends.get()

    calls = []
    try:
        for _ in range(8):
            calls.append(reflect(ask_and_stay(), timeout=60))
            assert b"arena.v1.ArenaService" in next(calls[-1])
        with refused(Status.RESOURCE_EXHAUSTED):
            next(reflect(iter([list_services]), timeout=60))
        assert link.finish().result.regret == 0
    finally:
        for _ in calls:
            ends.put(None)


def test_localhost_is_served_at_each_of_its_addresses(start_arena):
    arena = start_arena()
    arena.stop()
    arena.address = arena.http = "localhost:0"
    arena.start()
    ports = [address.rpartition(":")[2] for address in (arena.address, arena.http)]
    found = socket.getaddrinfo("localhost", None, flags=socket.AI_ADDRCONFIG)
    for host in {"127.0.0.1"} | {address[0] for *_, address in found}:
        arena.address, arena.http = (
            f"[{host}]:{p}" if ":" in host else f"{host}:{p}" for p in ports
        )
        assert arena.link().finish().result.regret == 0
        assert arena.entries("small")
