import type { Span } from "./spans.ts";

/** A shorter stretch is never folded. */
const LEAST_FOLDED_MS = 5000;
/** The folds together are this wide, beside all the rest. */
const FOLDS_SHARE = 0.4;
/** With more spans than this a step has no width to gain. */
const MOST_SPANS = 1000;

type Stretch = Pick<Span, "kind" | "start" | "end">;

/** Places the times of a task on a line from 0 to 100. */
export interface Scale {
  from: number;
  to: number;
  place(time: number): number;
  timeAt(place: number): number;
  /** Long stretches with no step. They are drawn short, or a wait of days would leave its steps no room. */
  folds: { start: number; end: number }[];
}

export function scaleOf(spans: Stretch[], from: number, until: number): Scale {
  const to = Math.max(until, from + 1);
  const stretches = spans.length > MOST_SPANS ? [] : stretchesOf(spans, from, to);
  const length = (some: Scale["folds"]): number => some.reduce((sum, { start, end }) => sum + end - start, 0);
  const busy = length(stretches.filter(({ isBusy }) => isBusy));
  const folds = stretches.filter(
    ({ start, end, isBusy }) => busy > 0 && !isBusy && end - start > Math.max(LEAST_FOLDED_MS, busy),
  );
  const foldWidth = ((to - from - length(folds)) * FOLDS_SHARE) / folds.length;

  const times = [from];
  const widths = [0];
  const extend = (time: number, width = time - (times.at(-1) ?? from)): void => {
    times.push(time);
    widths.push((widths.at(-1) ?? 0) + width);
  };
  for (const { start, end } of folds) {
    extend(start);
    extend(end, Math.min(foldWidth, end - start));
  }
  extend(to);
  const places = widths.map((width) => (100 * width) / (widths.at(-1) ?? 1));
  return {
    from,
    to,
    folds,
    place: (time) => interpolate(times, places, time),
    timeAt: (place) => interpolate(places, times, place),
  };
}

/** The task's time, cut wherever a span starts or ends. */
function stretchesOf(spans: Stretch[], from: number, to: number): { start: number; end: number; isBusy: boolean }[] {
  const inside = spans.flatMap(({ start, end = to }) => [start, end]).filter((time) => time > from && time < to);
  const cuts = [...new Set([...inside, to])].sort((a, b) => a - b);
  const steps = spans.filter(({ kind }) => kind === "step");
  return cuts.map((end, index) => {
    const start = cuts[index - 1] ?? from;
    return { start, end, isBusy: steps.some((step) => step.start <= start && (step.end ?? to) >= end) };
  });
}

/** Both lists ascend. A value outside the first gives the nearer end of the second. */
function interpolate(inputs: number[], outputs: number[], value: number): number {
  const next = inputs.findIndex((input) => input > value);
  if (next <= 0) return outputs.at(next) ?? 0;
  const [low = 0, high = 0] = inputs.slice(next - 1, next + 1);
  const [first = 0, last = 0] = outputs.slice(next - 1, next + 1);
  return first + ((last - first) * (value - low)) / (high - low);
}
