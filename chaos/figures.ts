/** The least value that this share of the values does not exceed. NaN if there are none. */
export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] ?? Number.NaN;
}

export function spread(milliseconds: number[]): string {
  const [median, p99, most] = [0.5, 0.99, 1].map((share) => percentile(milliseconds, share).toFixed(0));
  return `median ${median} ms, p99 ${p99} ms, most ${most} ms, of ${milliseconds.length}`;
}

export function groupBy<Item>(items: Iterable<Item>, keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** As in `3 completed, 1 canceled`. */
export function tally(names: string[]): string {
  const groups = [...groupBy(names, String)].sort(([, a], [, b]) => b.length - a.length);
  return groups.map(([name, { length }]) => `${length} ${name}`).join(", ") || "none";
}
