import { type Context, type ItemResult, type MapOptions, type Step, StepError } from "@longhaul/agent";
import { z } from "zod";
import { checked, Fault, quote } from "../fault.ts";
import { Lifetime } from "../lifetime.ts";
import type { Replay } from "../replay.ts";
import { formerlySchema, namedStep, requireFunction } from "./step-methods.ts";

/** However many items there are. */
const MOST_REPORTS = 100;

const optionsSchema = z.object({
  concurrency: z.union([z.int().min(1), z.literal(Infinity)], "expected a whole number from 1").default(10),
  errors: z.enum(["throw", "collect"]).default("throw"),
  progress: z.boolean().default(true),
  formerly: formerlySchema,
});

/** `ctx.map`: a scope with one step for each item, named by the item's index. */
export function mapMethod(replay: Replay): Pick<Context, "map"> {
  function map<Item>(
    shortName: string,
    iterable: Iterable<Item>,
    code: (item: Item, step: Step & { index: number }) => unknown,
    options?: MapOptions,
  ): Promise<never[]>;
  function map<Item>(
    shortName: string,
    iterable: Iterable<Item>,
    code: (item: Item, step: Step & { index: number }) => unknown,
    options: MapOptions = {},
  ): Promise<unknown[]> {
    return replay.guard(async (parent) => {
      const name = replay.names.take(parent, "scope", shortName);
      const items = listOf(iterable, name);
      requireFunction(code, name);
      const {
        concurrency,
        errors,
        progress,
        formerly = [],
      } = checked(optionsSchema, options, `An option of the map ${quote(name)}`);
      const { concurrency: _concurrency, errors: _errors, progress: _progress, ...stepOptions } = options;
      for (const former of formerly) replay.names.take(parent, "scope", former);

      const frame = parent.child(name, new Lifetime(parent.lifetime));
      const total = items.length;
      const results = new Array<unknown>(total);
      const entries = items.entries();
      let done = 0;

      // By count and not by time, so that a replay makes the same reports and can skip them.
      function report(): void {
        if (!progress || (done % Math.ceil(total / MOST_REPORTS) !== 0 && done !== total)) return;
        replay.output.progress(frame, `${shortName}: ${done} of ${total}`, { done, total });
      }

      function runItem(item: Item, index: number): Promise<unknown> {
        const step = {
          shortName: String(index),
          code: (own: Step): unknown => code(item, Object.assign(own, { index })),
          options: stepOptions,
        };
        return replay.guard((current) =>
          namedStep(replay, current, step, (former) => parent.nameOf(`${former}/${index}`)),
        );
      }

      async function work(): Promise<void> {
        for (const [index, item] of entries) {
          const result = runItem(item, index);
          results[index] = await (errors === "collect" ? collect(result) : result);
          if (frame.lifetime.ended) return;
          done++;
          report();
        }
      }

      try {
        await Promise.all(Array.from({ length: Math.min(concurrency, total) }, () => frame.runEngine(work)));
      } catch (error) {
        frame.lifetime.end(`Another item of the map ${quote(name)} has failed.`);
        throw error;
      }
      frame.lifetime.detach();
      return results;
    });
  }

  return { map };
}

function collect(result: Promise<unknown>): Promise<ItemResult<unknown>> {
  return result.then(
    (value) => ({ ok: true, value }),
    (error: unknown) => (error instanceof StepError ? { ok: false, error } : Promise.reject(error)),
  );
}

function listOf<Item>(items: Iterable<Item>, name: string): Item[] {
  const given: unknown = items;
  if (typeof items === "object" && items !== null && Symbol.iterator in items) return [...items];
  const found = given instanceof Promise ? "a promise. Await it first" : given === null ? "null" : typeof given;
  throw new Fault(
    "agent_misuse",
    `The map ${quote(name)} needs an array of items as its second argument, and got ${found}.`,
  );
}
