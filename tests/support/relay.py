"""A gRPC relay on loopback that loses chosen replies. `Proxy` cuts at any byte instead."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import grpc
from bandit_arena import proto

SERVICE = "arena.v1.ArenaService"


@contextmanager
def relay(server, lost, on_loss=lambda request: None):
    """Forwards calls to the server, and gives its own address.

    Each item of `lost` names a request: an `Act` by its first round, and any other by its kind,
    such as "resume". Once that request's reply has come, `on_loss` is called with the item, and the
    stream breaks in place of the reply. Every item must come to pass.
    """
    pending = list(lost)

    def channel():
        options = [("grpc.enable_http_proxy", 0), ("grpc.use_local_subchannel_pool", 1)]
        return grpc.insecure_channel(server.address, options)

    def list_tasks(request, _):
        with channel() as upstream:
            return upstream.unary_unary(f"/{SERVICE}/ListTasks")(request)

    def play(requests, context):
        sent = []

        def note(request):
            sent.append(proto.PlayRequest.FromString(request))
            return request

        with channel() as upstream:
            try:
                for reply in upstream.stream_stream(f"/{SERVICE}/Play")(map(note, requests)):
                    name = sent[-1].act.first_round or sent[-1].WhichOneof("request")
                    if name in pending:
                        pending.remove(name)
                        on_loss(name)
                        context.abort(grpc.StatusCode.UNAVAILABLE, "cut")
                    yield reply
            except grpc.RpcError as error:
                context.abort(error.code(), error.details())

    methods = {
        "ListTasks": grpc.unary_unary_rpc_method_handler(list_tasks),
        "Play": grpc.stream_stream_rpc_method_handler(play),
    }
    handler = grpc.method_handlers_generic_handler(SERVICE, methods)
    front = grpc.server(ThreadPoolExecutor(4), [handler])
    port = front.add_insecure_port("127.0.0.1:0")
    front.start()
    try:
        yield f"127.0.0.1:{port}"
    finally:
        front.stop(None).wait()
    assert not pending
