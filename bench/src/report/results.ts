import { percentile } from "../load/loops.ts";
import type { Figures } from "../works/work.ts";

/** Every run of one work, by the name of the system. */
export interface Result {
  id: string;
  title: string;
  runs: Record<string, Figures[]>;
}

export interface Summary {
  system: string;
  figure: string;
  median: number;
  least: number;
  most: number;
}

/** For each system, its figures in their order. */
export function summarise({ runs }: Result): Summary[][] {
  return Object.entries(runs).map(([system, all]) =>
    Object.keys(all[0] ?? {}).map((figure) => {
      const values = all.map((figures) => Number(figures[figure]));
      return { system, figure, median: percentile(values, 0.5), least: Math.min(...values), most: Math.max(...values) };
    }),
  );
}

export function rounded(value: number): string {
  return value.toLocaleString("en", { maximumSignificantDigits: 3 });
}
