import type { Entry } from "./api";

/** As many as there are colours that are easy to tell apart. */
export const MAX_COMPARED = 6;
const COMPARED_AT_FIRST = 3;

/** The entries in the chart. Each keeps its slot, and so its colour, while others come and go. */
export type Slots = (Entry | undefined)[];

/** From ids joined by dots. Until the visitor chooses, the leaders are shown. */
export function parseSlots(text: string | null, entries: Entry[]): Slots {
  const chosen =
    text?.split(".").map((id) => entries.find((entry) => String(entry.id) === id)) ??
    entries.slice(0, COMPARED_AT_FIRST);
  return Array.from({ length: MAX_COMPARED }, (_, slot) => chosen[slot]);
}

/** The text for `parseSlots` after taking an entry out, or putting it into the first free slot. */
export function toggleSlot(slots: Slots, entry: Entry): string {
  const [from, to] = slots.includes(entry) ? [entry, undefined] : [undefined, entry];
  const ids = slots.with(slots.indexOf(from), to).map((chosen) => chosen?.id);
  return ids.join(".").replace(/\.+$/, "");
}

export const slotColour = (slot: number): string => `var(--series-${slot})`;
