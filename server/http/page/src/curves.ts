import { useEffect, useState } from "preact/hooks";

import { apiUrl, type Curves, type Entry } from "./api";
import { get } from "./polling";

const RETRY_MS = 5000;

/** Changes whenever the entry gains or loses runs. */
const version = ({ id, result }: Entry): string => `${id} ${result.runs} ${result.regret}`;

type Loaded = Map<number, { version: string; curves?: Curves }>;

/** The entries' curves by id. They are large, so each is fetched only when its entry changes. */
export function useCurves(entries: Entry[]): Loaded {
  const [loaded, setLoaded] = useState<Loaded>(new Map());
  const [failures, setFailures] = useState(0);

  useEffect(() => {
    let wanted = true;
    const load = async (entry: Entry) => {
      const known = loaded.get(entry.id);
      if (known?.version === version(entry)) return [entry.id, known] as const;
      const response = await get(apiUrl("entry", { id: String(entry.id) }));
      const { curves } = ((await response.json()) as { entry: Entry }).entry.result;
      return [entry.id, { version: version(entry), curves }] as const;
    };
    Promise.all(entries.map(load)).then(
      (pairs) => {
        if (wanted) setLoaded(new Map(pairs));
      },
      () => setTimeout(() => setFailures(failures + 1), RETRY_MS),
    );
    return () => {
      wanted = false;
    };
  }, [entries.map(version).join(), failures]);

  return loaded;
}

/**
 * The mean of the last `width` points, so that a change never shows before it happens. The first
 * few would be means of almost nothing, and are left out.
 */
export function trailingMeans(points: number[], width: number): (number | null)[] {
  let sum = 0;
  return points.map((point, index) => {
    sum += point - (points[index - width] ?? 0);
    return index + 1 < width / 4 ? null : sum / Math.min(index + 1, width);
  });
}
