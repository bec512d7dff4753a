"""The raw messages and stub of proto/arena/v1/arena.proto."""

from bandit_arena.proto.arena_pb2 import *  # noqa: F403
from bandit_arena.proto.arena_pb2_grpc import ArenaServiceStub as ArenaServiceStub
