import type { Context } from "./context.ts";

/** A step that has ended. */
export interface EndedStep {
  /** Without the scope's own name. */
  name: string;
  /** Gives its result. Absent if it failed. */
  read?: () => unknown;
}

/**
 * For Longhaul's own adapters, where a framework resumes from a checkpoint and does not replay. Each member is about
 * the scope that was current when the hooks were taken.
 */
export interface AdapterHooks {
  /** Aborts when the scope is no longer wanted: the run is over, or a race is lost. */
  signal: AbortSignal;
  /** The scope's steps that have ended, oldest first. They count as reached. */
  endedSteps(): EndedStep[];
  /** Resolves when a step could start: not while the task is paused or handed over. */
  whenStartable(): Promise<void>;
  /** Keeps the run from suspending, as a running step does, until the function that it returns is called. */
  stayAwake(): () => void;
}

const providers: WeakMap<Context, () => AdapterHooks> = new WeakMap();

export function provideAdapterHooks(ctx: Context, provider: () => AdapterHooks): Context {
  providers.set(ctx, provider);
  return ctx;
}

export function adapterHooks(ctx: Context): AdapterHooks {
  const provider = providers.get(ctx);
  if (!provider) throw new TypeError("Pass the `ctx` that the skill's `run` was given, and not a copy of it.");
  return provider();
}
