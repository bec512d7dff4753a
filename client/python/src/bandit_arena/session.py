"""One match's requests and replies, carried across lost connections and server restarts."""

import weakref
from array import array
from collections.abc import Mapping
from itertools import repeat
from queue import SimpleQueue

import grpc

from bandit_arena import proto
from bandit_arena.connection import Connection
from bandit_arena.errors import AbandonedError, ArenaError


def _act(first_round: int, actions: list[int], probabilities: list[float]) -> proto.PlayRequest:
    # Filling the request in place takes a third of the time of nested constructors.
    request = proto.PlayRequest()
    act = request.act
    act.first_round = first_round
    act.actions.extend(actions)
    if probabilities:
        act.probabilities.extend(probabilities)
    return request


class _Stream:
    """One Play call, as an exchange of requests for replies."""

    def __init__(self, connection: Connection) -> None:
        self._requests: SimpleQueue[proto.PlayRequest | None] = SimpleQueue()
        self._replies = connection.stub.Play(
            iter(self._requests.get, None), metadata=connection.metadata
        )
        # Half-closes the call, which also ends the thread in which grpcio reads the queue.
        self.close = weakref.finalize(self, self._requests.put, None)

    def exchange(self, request: proto.PlayRequest) -> proto.PlayResponse:
        self._requests.put(request)
        reply = next(self._replies, None)
        if reply is None:
            raise ArenaError("the server ended the stream without a reply")
        return reply


class Session:
    """Starts a match, and keeps what it must send again after a resume. Not thread-safe."""

    def __init__(self, connection: Connection, start: proto.Start) -> None:
        self._connection = connection
        self.start = start
        self._runs = start.runs
        # All answered Acts, end to end: 2 bytes a round, and 8 more with probabilities.
        self._actions = array("H")
        self._probabilities = array("d")
        self._metrics: dict[str, float] = {}
        self._stream: _Stream | None = None
        self._closed = False
        self.result: proto.Result | None = None
        self.started = connection.retry(self._begin, connection.connect_timeout)

    @property
    def rounds_played(self) -> int:
        return len(self._actions) // self._runs

    def act(self, actions: list[int], probabilities: list[float]) -> proto.Step:
        step = self._exchange(_act(self.rounds_played + 1, actions, probabilities)).step
        if probabilities:
            # Zeros stand for earlier Acts that had none.
            self._probabilities.extend(repeat(0, len(self._actions) - len(self._probabilities)))
            self._probabilities.fromlist(probabilities)
        self._actions.fromlist(actions)
        if step.HasField("result"):
            self.result = step.result
        return step

    def report(self, metrics: Mapping[str, float]) -> None:
        self._exchange(proto.PlayRequest(report=proto.Report(metrics=metrics)))
        self._metrics.update(metrics)

    def close(self) -> None:
        self._closed = True
        if self._stream:
            self._stream.close()

    def _begin(self) -> proto.Started:
        self._stream = _Stream(self._connection)
        return self._stream.exchange(proto.PlayRequest(start=self.start)).started

    def _exchange(self, request: proto.PlayRequest) -> proto.PlayResponse:
        if self._closed:
            raise RuntimeError("the match is closed")

        def attempt() -> proto.PlayResponse:
            # A stream is kept only if its reply arrives. After any exception, Ctrl-C included, the
            # next request resumes on a new one, and so cannot be handed a stale reply.
            stream, self._stream = self._stream, None
            stream = stream or self._resume()
            reply = stream.exchange(request)
            self._stream = stream
            return reply

        return self._connection.retry(attempt, self._connection.reconnect_timeout)

    def _resume(self) -> _Stream:
        """Opens a stream on which the server has seen everything that it has answered before.

        The server may also be one Act ahead, if its reply was lost; repeating that Act is safe.
        """
        stream = _Stream(self._connection)
        resume = proto.Resume(match_id=self.started.match_id, resume_key=self.started.resume_key)
        started = stream.exchange(proto.PlayRequest(resume=resume)).started
        if started.result.abandoned:
            self.result = started.result
            raise AbandonedError(
                f"match {resume.match_id} was not resumed within the grace period, so its "
                "remaining rounds were scored as random play",
                grpc.StatusCode.FAILED_PRECONDITION,
            )
        contexts = started.contexts
        while contexts.count and contexts.first_round <= self.rounds_played:
            begin = (contexts.first_round - 1) * self._runs
            batch = slice(begin, begin + contexts.count * self._runs)
            probabilities = list(filter(None, self._probabilities[batch]))
            request = _act(contexts.first_round, self._actions[batch].tolist(), probabilities)
            contexts = stream.exchange(request).step.contexts
        if self._metrics:
            stream.exchange(proto.PlayRequest(report=proto.Report(metrics=self._metrics)))
        return stream
