import { PlaceHolder, type PlaceLimit, type RateLimit } from "@longhaul/store";
import type { Replay } from "../replay.ts";

const RENEW_EVERY_MS = 1000;

/** Lets one attempt start. Call it when that attempt has ended. */
export type Permit = () => void;

export interface Grant {
  permits: Permit[];
  /** When to ask again. Undefined if the source will say so. */
  waitMs?: number;
  /** The wait is likely to be long. */
  farBack?: boolean;
}

/** Where a run gets its permits under one limit. */
export interface Source {
  /** Whether an attempt of this run will bring a permit back. */
  isHolding(): boolean;
  take(most: number): Promise<Grant>;
  /** The run wants no more for now. `inLine` says that it was still waiting for some. */
  rest(inLine: boolean): void;
  close(): void;
}

export function bucketSource({ store, head }: Replay, limit: RateLimit): Source {
  const nothing = (): void => {};
  return {
    isHolding: () => false,
    async take(most: number): Promise<Grant> {
      const { taken, waitMs } = await store.limits.takeTokens(limit, most, head.id);
      return { permits: Array.from({ length: taken }, () => nothing), waitMs };
    },
    rest: nothing,
    close: nothing,
  };
}

export function placeSource({ store, head, agent }: Replay, limit: PlaceLimit, onTurn: () => void): Source {
  const lease = { leaseMs: agent.leaseMs, renewEveryMs: RENEW_EVERY_MS, task: head };
  const holder = new PlaceHolder(store.limits, limit, lease);
  let stopWatching: (() => void) | undefined;
  let served = false;
  return {
    isHolding: () => holder.size > 0,
    async take(most: number): Promise<Grant> {
      const { places, ahead } = await holder.take(most);
      served ||= places.length > 0;
      if (places.length < most) stopWatching ??= store.limits.watchTurn(limit, head.id, onTurn);
      // A run that is being served stays, since it would pay for a replay at each turn.
      const farBack = !served && ahead >= 2 * limit.capacity;
      return { permits: places.map((place) => () => holder.free(place)), farBack };
    },
    rest: (inLine) => (inLine ? holder.leaveLine() : holder.flush()),
    close(): void {
      stopWatching?.();
      // A take that is still in flight must not start to watch.
      stopWatching = () => {};
      holder.close();
    },
  };
}
