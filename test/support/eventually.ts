import { vi } from "vitest";

/**
 * Calls `check` until it neither throws nor returns `false`, and gives its result. On timeout, throws its last error.
 *
 * @example await eventually(async () => expect(await stateOf(id)).toBe("TASK_STATE_COMPLETED"));
 */
export function eventually<T>(check: () => T | Promise<T>, { timeout = 20_000, interval = 25 } = {}): Promise<T> {
  return vi.waitFor(
    async () => {
      const result = await check();
      if (result === false) throw new Error(`Still false after ${timeout} ms: ${check}`);
      return result;
    },
    { timeout, interval },
  );
}
