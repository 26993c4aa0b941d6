/** Counts how many pieces of work are under way at once. */
export function meter() {
  const counts = {
    now: 0,
    peak: 0,
    total: 0,
    async during<Result>(work: () => Promise<Result>): Promise<Result> {
      counts.total++;
      counts.peak = Math.max(counts.peak, ++counts.now);
      try {
        return await work();
      } finally {
        counts.now--;
      }
    },
  };
  return counts;
}
