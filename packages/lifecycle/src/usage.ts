import type { Change } from "./change.ts";

/** Adds to the task's totals, such as its tokens. */
export function addUsage(change: Change, amounts: Record<string, number>): void {
  const totals = new Map(Object.entries(change.head.usage ?? {}));
  for (const [name, amount] of Object.entries(amounts)) totals.set(name, (totals.get(name) ?? 0) + amount);
  change.set({ usage: Object.fromEntries(totals) });
}
