"""How `arena` reaches a server, and stays with it."""

import signal
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import grpc
import psutil
import pytest
from bandit_arena import proto
from support.programs import ARENA, arena_json, run, wait_until
from support.tasks import small_task

PLAY = ("run", "--algorithm", "ActionValue", "--task", "small", "--runs", 3)
ROUNDS = 12


@pytest.fixture
def small_server(start_server, tmp_path):
    return start_server("--task", small_task(tmp_path, rounds=ROUNDS))


@pytest.fixture
def closed_port():
    """An address that is ours, but at which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{held.getsockname()[1]}"


@contextmanager
def relay(server, faults):
    """Forwards calls to the server. `faults` maps a round, or "report", to a function that is run
    once that request's reply has come; the reply is then lost, and the stream broken."""

    def channel():
        options = [("grpc.enable_http_proxy", 0), ("grpc.use_local_subchannel_pool", 1)]
        return grpc.insecure_channel(server.address, options)

    def list_tasks(request, _):
        with channel() as upstream:
            return upstream.unary_unary("/arena.v1.ArenaService/ListTasks")(request)

    def play(requests, context):
        sent = []

        def note(request):
            sent.append(proto.PlayRequest.FromString(request))
            return request

        with channel() as upstream:
            try:
                call = upstream.stream_stream("/arena.v1.ArenaService/Play")
                for reply in call(map(note, requests)):
                    key = sent[-1].act.first_round or sent[-1].WhichOneof("request")
                    if fault := faults.pop(key, None):
                        fault()
                        context.abort(grpc.StatusCode.UNAVAILABLE, "cut")
                    yield reply
            except grpc.RpcError as error:
                context.abort(error.code(), error.details())

    methods = {
        "ListTasks": grpc.unary_unary_rpc_method_handler(list_tasks),
        "Play": grpc.stream_stream_rpc_method_handler(play),
    }
    handler = grpc.method_handlers_generic_handler("arena.v1.ArenaService", methods)
    front = grpc.server(ThreadPoolExecutor(4), [handler])
    port = front.add_insecure_port("127.0.0.1:0")
    front.start()
    try:
        yield f"127.0.0.1:{port}"
    finally:
        front.stop(None).wait()
    assert not faults


def faults_at_every_stage(server):
    def crash():
        server.stop(signal.SIGKILL)
        server.start()

    def cut():
        pass

    return {"start": cut, "resume": cut, 1: crash, 4: cut, 7: crash, ROUNDS: crash, "report": cut}


def test_lost_replies_and_crashes_change_no_seeded_result(small_server):
    [calm] = arena_json(*PLAY, "--seed", 1, "--curves", "--server", small_server.address)
    with relay(small_server, faults_at_every_stage(small_server)) as address:
        [stormy] = arena_json(*PLAY, "--seed", 1, "--curves", "--server", address)
    assert stormy | {"match_ids": []} == calm | {"match_ids": []}


def test_lost_replies_and_crashes_count_a_ranked_match_once(small_server):
    with relay(small_server, faults_at_every_stage(small_server)) as address:
        [result] = arena_json(*PLAY, "--server", address)
    [entry] = small_server.entries("small")
    assert (entry["result"]["runs"], entry["result"]["regret"]) == (3, result["regret"])
    assert "cpu_seconds" in entry["metrics"]


def test_a_server_that_is_still_starting_is_waited_for(server):
    server.stop()
    command = [ARENA, "tasks", "--server", server.address, "--wait", "60"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as arena:
        # gRPC's threads appear when it first tries to connect.
        wait_until(lambda: psutil.Process(arena.pid).num_threads() > 3)
        server.start()
        assert "mnist-switch" in arena.stdout.read()


def test_a_server_that_never_comes_is_named(closed_port):
    done = run(ARENA, "leaderboard", "--server", closed_port, "--wait", 0, check=False)
    assert done.returncode == 1
    assert f"cannot reach the server at {closed_port}" in done.stderr


def test_proxy_variables_do_not_capture_loopback(server, closed_port):
    proxies = dict.fromkeys(("http_proxy", "https_proxy", "grpc_proxy"), f"http://{closed_port}")
    env = proxies | {"no_proxy": "", "no_grpc_proxy": ""}
    assert arena_json("leaderboard", "--server", server.address, env=env)["entries"] == []


def test_tls_needs_the_ca_and_play_needs_a_token(start_server, certificate, tmp_path):
    cert, key = certificate
    server = start_server(
        "--task", small_task(tmp_path), "--access", "token", "--tls-cert", cert, "--tls-key", key
    )
    token = server.admin("token", "add", "ada").stdout.strip()
    play = (*PLAY, "--server", server.address)

    untrusted = run(ARENA, *play, "--tls", "--wait", 0, env={"ARENA_TOKEN": token}, check=False)
    assert untrusted.stderr.startswith("arena: cannot reach the server")
    assert "certificate verify failed" in untrusted.stderr
    assert "token" in run(ARENA, *play, "--ca", cert, check=False).stderr

    env = {"ARENA_TOKEN": token, "ARENA_CA": str(cert)}
    run(ARENA, *play, env=env)
    board = run(ARENA, "leaderboard", "--task", "small", "--server", server.address, env=env)
    assert "1  ada    ActionValue" in board.stdout
