"""The server's CPU time for a run, beside the agent's: how many agent cores a server core feeds."""

from support.programs import ARENA, run

from bench.harness import Row, fresh_server, measure

SWEEPS = [
    ("mnist-switch", "EG", 64),
    ("mnist-switch", "EG --param batch=1 --param steps=1", 16),
    ("mnist-switch", "Adaptive", 8),
    ("testbed", "UCB", 10_000),
]


def rows():
    for task, algorithm, runs in SWEEPS:
        options = f"--task {task} --algorithm {algorithm} --runs {runs} --seed 1 --jobs 2"
        with fresh_server() as server, measure(server) as both, measure() as agent:
            run(ARENA, "run", "--server", server.address, *options.split())
        server_ms, agent_ms = (1000 * cpu / runs for cpu in (both.cpu - agent.cpu, agent.cpu))
        yield Row(f"server, a run of {task}", server_ms, algorithm, agent_ms, unit="ms")
