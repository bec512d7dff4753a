import { apiUrl, type OpenMatch, type OpenMatches, type TaskSpec } from "./api";
import { Player } from "./controls";
import { count, settings, whole } from "./format";
import { usePolled } from "./polling";

const MAX_SHOWN = 12;

function MatchProgress({ match }: { match: OpenMatch }) {
  const params = settings(match.params).join(" ");
  return (
    <li class={match.connected ? undefined : "waiting"}>
      <div title={params}>
        <Player agent={match.agent} owner={match.owner} /> <bdi class="params">{params}</bdi>
      </div>
      <progress
        aria-label={`Rounds played by ${match.agent}`}
        max={match.num_rounds}
        value={match.rounds_played}
      />
      <small>
        {whole(match.rounds_played)} of {count(match.num_rounds, "round")},{" "}
        {count(match.runs, "run")}
        {!match.connected && ", waiting to resume"}
      </small>
    </li>
  );
}

export function MatchesCard({ task }: { task: TaskSpec }) {
  const open = usePolled<OpenMatches>(apiUrl("matches", { task: task.name })).value;
  if (!open) return null;
  return (
    <section class="card" aria-labelledby="matches">
      <header>
        <h2 id="matches">In progress</h2>
        <p>
          {open.total === 0
            ? "No ranked match is being played"
            : count(open.total, "ranked match", "ranked matches")}
          {open.total > MAX_SHOWN && `, the oldest ${MAX_SHOWN} shown`}
        </p>
      </header>
      {open.total > 0 && (
        <ul class="matches">
          {open.matches.slice(0, MAX_SHOWN).map((match) => (
            <MatchProgress match={match} />
          ))}
        </ul>
      )}
    </section>
  );
}
