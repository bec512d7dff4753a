import type { Entry } from "./api";
import { fixed } from "./format";

/** The expected reward per round of perfect play and of uniformly random play. */
export interface Levels {
  oracle: number;
  random: number;
}

/** Means over all runs: a secret change time or drawn rewards make the levels differ by run. */
export function levelsOf(entries: Entry[]): Levels {
  let runs = 0;
  let oracle = 0;
  let random = 0;
  for (const { result } of entries) {
    runs += result.runs;
    oracle += result.runs * result.oracle_reward;
    random += result.runs * result.random_reward;
  }
  return { oracle: oracle / runs, random: random / runs };
}

/** The stretch of regret that the interval bars span. */
export interface Scale {
  low: number;
  high: number;
  /** Of the two ends. */
  labels: string[];
}

const ZOOMED_ENTRIES = 5;

/** From the oracle to random play. Whatever is worse than that sits at the edge. */
export function fullScale({ oracle, random }: Levels): Scale {
  const high = oracle - random;
  return { low: 0, high, labels: ["Oracle 0", `Random ${fixed(high)}`] };
}

/** Just the first entries' intervals, where small gaps decide. */
export function zoomedScale(entries: Entry[]): Scale {
  const results = entries.slice(0, ZOOMED_ENTRIES).map((entry) => entry.result);
  const low = Math.max(0, Math.min(...results.map(({ regret, ci95 }) => regret - ci95)));
  const high = Math.max(low, ...results.map(({ regret, ci95 }) => regret + ci95));
  return { low, high, labels: [fixed(low), fixed(high)] };
}

/** By enough to see: random play itself lands a hair past the end half of the time. */
export function isBeyond({ low, high }: Scale, regret: number): boolean {
  return regret > high + 0.01 * (high - low);
}

/** As a CSS percentage, kept within the scale. */
export function position({ low, high }: Scale, regret: number): string {
  const share = high > low ? (regret - low) / (high - low) : 0;
  return `${100 * Math.min(1, Math.max(0, share))}%`;
}
