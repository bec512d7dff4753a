import { useMemo, useState } from "preact/hooks";

import type { Measure, TaskSpec } from "./api";
import { Chart, type Line } from "./chart";
import { slotColour, type Slots } from "./comparison";
import { Choice, Player, Settings } from "./controls";
import { trailingMeans, useCurves } from "./curves";
import { count, fixed, percent, whole } from "./format";
import type { Levels } from "./scale";
import type { Theme } from "./theme";

const MEASURES: Record<Measure, string> = {
  expected: "Expected",
  observed: "Observed",
  optimal: "Optimal",
};
const DESCRIPTIONS: Record<Measure, string> = {
  expected: "Noise-free reward per round",
  observed: "Reward that the agent saw",
  optimal: "Share of best actions",
};
/** Widths of the moving mean, as shares of all rounds. */
const SMOOTHING = [0, 0.005, 0.01, 0.02, 0.05, 0.1];

interface Props {
  task: TaskSpec;
  slots: Slots;
  distinct: Map<number, string[]>;
  levels: Levels;
  theme: Theme;
}

export function CurvesCard({ task, slots, distinct, levels, theme }: Props) {
  const [measure, setMeasure] = useState<Measure>("expected");
  const [smoothing, setSmoothing] = useState(3);
  const [cursor, setCursor] = useState<number | null>(null);

  const entries = slots.filter((entry) => entry !== undefined).sort((a, b) => a.rank - b.rank);
  const loaded = useCurves(entries);
  // All entries of a task have the same bins.
  const binRounds = [...loaded.values()][0]?.curves?.bin_rounds ?? 1;
  const points = Math.ceil(task.num_rounds / binRounds);
  const width = Math.max(1, Math.round(points * (SMOOTHING[smoothing] ?? 0)));
  const widthText = count(Math.min(width * binRounds, task.num_rounds), "round");

  const { rounds, lines } = useMemo(() => {
    const rounds = Array.from({ length: points }, (_, i) =>
      Math.min((i + 1) * binRounds, task.num_rounds),
    );
    const lines = slots.flatMap((entry, slot): Line[] => {
      const curves = entry && loaded.get(entry.id)?.curves;
      return curves
        ? [{ colour: slotColour(slot), values: trailingMeans(curves[measure], width) }]
        : [];
    });
    return { rounds, lines };
  }, [loaded, measure, width, slots.map((entry) => entry?.id).join()]);

  // With several phases the levels move, at rounds that may be secret.
  const steady = measure !== "optimal" && entries[0]?.result.phase_regrets.length === 1;
  const format = measure === "optimal" ? percent : fixed;
  const point = cursor ?? points - 1;

  return (
    <section class="card" aria-labelledby="curves">
      <header>
        <h2 id="curves">Learning curves</h2>
        <p>
          {DESCRIPTIONS[measure]}
          {steady && "; oracle and random are dashed"}
        </p>
        <label class="smoothing">
          <span>Mean of {widthText}</span>
          <input
            type="range"
            aria-label="Smoothing"
            aria-valuetext={widthText}
            max={SMOOTHING.length - 1}
            value={smoothing}
            onInput={(event) => setSmoothing(event.currentTarget.valueAsNumber)}
          />
        </label>
        <Choice label="Measure" options={MEASURES} value={measure} onChange={setMeasure} />
      </header>
      {entries.length === 0 ? (
        <p class="note">Tick “Plot” beside an entry to see its curve here.</p>
      ) : (
        <div class="curves">
          <Chart
            label={`${DESCRIPTIONS[measure]}, by round`}
            rounds={rounds}
            lines={lines}
            levels={steady ? levels : undefined}
            asPercent={measure === "optimal"}
            theme={theme}
            onCursor={setCursor}
          />
          <div class="legend">
            <h3>At round {whole(rounds[point] ?? 0)}</h3>
            <ul>
              {entries.map((entry) => {
                const colour = slotColour(slots.indexOf(entry));
                const value = lines.find((line) => line.colour === colour)?.values[point];
                return (
                  <li key={entry.id} style={{ "--series": colour }}>
                    <span>
                      <Player agent={entry.result.agent} owner={entry.owner} />
                      <Settings settings={distinct.get(entry.id) ?? []} />
                    </span>
                    <b>{typeof value === "number" ? format(value) : "–"}</b>
                  </li>
                );
              })}
            </ul>
          </div>
        </div>
      )}
    </section>
  );
}
