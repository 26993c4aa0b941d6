import type { StepError } from "./errors.ts";
import type { Step, StepOptions } from "./step.ts";

/** The step options apply to each item, except that `formerly` lists the former names of the map. */
export interface MapOptions extends StepOptions {
  /** How many of this map's items may be under way at once. Default 10. `Infinity` leaves it to the `limit`. */
  concurrency?: number;
  /** With `throw`, the default, the first item to fail for good stops the others. With `collect`, all are tried. */
  errors?: "throw" | "collect";
  /** Whether to show the caller how many items are done. Default true. A map reports at most 100 times. */
  progress?: boolean;
}

/** What became of one item of a map that collects errors. */
export type ItemResult<Value> = { ok: true; value: Value } | { ok: false; error: StepError };

type ItemCode<Item, Result> = (item: Item, step: Step & { index: number }) => Result;

export interface MapMethod {
  <Item, Result>(
    name: string,
    items: Iterable<Item>,
    fn: ItemCode<Item, Result>,
    options: MapOptions & { errors: "collect" },
  ): Promise<ItemResult<Awaited<Result>>[]>;
  <Item, Result>(
    name: string,
    items: Iterable<Item>,
    fn: ItemCode<Item, Result>,
    options?: MapOptions & { errors?: "throw" },
  ): Promise<Awaited<Result>[]>;
}
