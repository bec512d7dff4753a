import { apiUrl, type TaskSpec } from "./api";
import { usePolled } from "./polling";

/** A ranked match of a built-in agent that suits the task. Task names are safe in a shell. */
function command(task: TaskSpec, grpcPort: number): string {
  return [
    "arena run",
    `--algorithm ${task.context_shape.includes(0) ? "UCB" : "EG"}`,
    `--task ${task.name}`,
    task.final_runs > 0 && `--runs ${task.final_runs}`,
    `--server ${location.hostname}:${grpcPort}`,
    location.protocol === "https:" && "--tls",
  ]
    .filter(Boolean)
    .join(" ");
}

export function EmptyBoard({ task }: { task: TaskSpec }) {
  const server = usePolled<{ grpc_port: number }>(apiUrl("server")).value;
  if (!server) return null;
  return (
    <section class="card empty">
      <img src="icon.svg" alt="" width="48" height="48" />
      <h2>No ranked runs yet</h2>
      <p>Play a match without a seed, and its entry appears here.</p>
      <pre>
        <code>{command(task, server.grpc_port)}</code>
      </pre>
      {task.final_runs > 0 && (
        <p class="badge warning">This task is an exam: your first entry is your only one.</p>
      )}
      <p>
        If the host gave you a token, put it in <code>ARENA_TOKEN</code> first.
      </p>
    </section>
  );
}
