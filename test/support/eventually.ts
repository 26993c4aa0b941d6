import { setTimeout as delay } from "node:timers/promises";

/**
 * Calls `check` until it neither throws nor returns `false`, and gives its result. On timeout, throws its last error.
 * Unlike `vi.waitFor`, it works outside the test runner too.
 *
 * @example await eventually(async () => expect(await stateOf(id)).toBe("TASK_STATE_COMPLETED"));
 */
export function eventually<T>(check: () => T | Promise<T>, { timeout = 20_000, interval = 25 } = {}): Promise<T> {
  let lastError: unknown = new Error(`Not true within ${timeout} ms: ${check}`);
  let isOver = false;
  return new Promise<T>((resolve, reject) => {
    const timer = setTimeout(() => {
      isOver = true;
      reject(lastError);
    }, timeout);
    async function poll() {
      for (; !isOver; await delay(interval)) {
        try {
          const result = await check();
          if (result !== false) return resolve(result);
        } catch (error) {
          lastError = error;
        }
      }
    }
    poll().then(() => clearTimeout(timer));
  });
}
