import { useLayoutEffect, useRef } from "preact/hooks";
import uPlot from "uplot";

import { significant, whole } from "./format";
import type { Levels } from "./scale";
import type { Theme } from "./theme";

export interface Line {
  /** Any CSS colour, such as a variable. */
  colour: string;
  values: (number | null)[];
}

interface Props {
  label: string;
  rounds: number[];
  lines: Line[];
  /** Drawn dashed. */
  levels?: Levels;
  asPercent: boolean;
  theme: Theme;
  /** Gets the index of the point under the cursor. */
  onCursor: (point: number | null) => void;
}

/** A canvas knows no CSS variables, so an element has to work the colour out. */
function resolve(colour: string, element: HTMLElement): string {
  element.style.color = colour;
  return getComputedStyle(element).color;
}

function drawPlot(
  frame: HTMLElement,
  { rounds, lines, levels, asPercent, onCursor }: Props,
): uPlot {
  const flat = levels ? [levels.oracle, levels.random] : [];
  const muted = resolve("var(--muted)", frame);
  const axis: uPlot.Axis = {
    stroke: muted,
    font: `12px ${getComputedStyle(frame).fontFamily}`,
    grid: { stroke: resolve("var(--line)", frame), width: 1 },
    ticks: { show: false },
  };
  const points = { show: rounds.length === 1 };
  const options: uPlot.Options = {
    width: frame.clientWidth,
    height: frame.clientHeight,
    padding: [12, 24, 0, 0],
    legend: { show: false },
    cursor: { y: false },
    scales: { x: { time: false } },
    axes: [
      {
        ...axis,
        size: 32,
        space: 80,
        values: (_, ticks) => ticks.map((tick) => (Number.isInteger(tick) ? whole(tick) : "")),
      },
      {
        ...axis,
        size: 48,
        space: 44,
        values: (_, ticks) =>
          ticks.map((tick) => (asPercent ? `${significant(100 * tick)}%` : significant(tick))),
      },
    ],
    series: [
      {},
      ...lines.map(({ colour }) => ({ stroke: resolve(colour, frame), width: 1.75, points })),
      ...flat.map(() => ({ stroke: muted, dash: [4, 6], points })),
    ],
    hooks: { setCursor: [(plot) => onCursor(plot.cursor.idx ?? null)] },
  };
  const values = [...lines.map((line) => line.values), ...flat.map((y) => rounds.map(() => y))];
  return new uPlot(options, [rounds, ...values], frame);
}

const ARROW_STEPS: Record<string, number | undefined> = { ArrowLeft: -1, ArrowRight: 1 };
const STEPS_ACROSS = 50;

/** Lines over rounds. Dragging zooms, a double click zooms out, and arrow keys move the cursor. */
export function Chart(props: Props) {
  const frame = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>(null);

  // Before the paint, so that no key press or frame meets the old plot beside the new legend.
  useLayoutEffect(() => {
    const element = frame.current;
    if (!element) return;
    const drawn = (plot.current = drawPlot(element, props));
    const resizes = new ResizeObserver(() =>
      drawn.setSize({ width: element.clientWidth, height: element.clientHeight }),
    );
    resizes.observe(element);
    return () => {
      resizes.disconnect();
      drawn.destroy();
    };
  }, [props.lines, props.theme]);

  const moveCursor = (event: KeyboardEvent) => {
    const step = ARROW_STEPS[event.key];
    if (!step || !plot.current) return;
    event.preventDefault();
    const width = plot.current.over.clientWidth;
    const { left = -1 } = plot.current.cursor;
    const next = (left < 0 ? width : left) + (step * width) / STEPS_ACROSS;
    plot.current.setCursor({ left: Math.min(width, Math.max(0, next)), top: 0 });
  };

  return (
    <div
      class="chart"
      ref={frame}
      role="img"
      aria-label={props.label}
      tabIndex={0}
      onKeyDown={moveCursor}
    />
  );
}
