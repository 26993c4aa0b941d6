import { afterAll, beforeEach } from "vitest";

type Cleanup = () => unknown;

const fileCleanups: Cleanup[] = [];
let testCleanups: Cleanup[] | undefined;

/**
 * Runs `cleanup` when the current test ends or, if called from `beforeAll` or the top of a file, when the file ends.
 * Tests that run concurrently share the file's list, since there is no telling which of them called.
 */
export function defer(cleanup: Cleanup): void {
  (testCleanups ?? fileCleanups).push(cleanup);
}

async function runNewestFirst(cleanups: Cleanup[]): Promise<void> {
  const errors: unknown[] = [];
  for (const cleanup of cleanups.splice(0).reverse()) {
    try {
      await cleanup();
    } catch (error) {
      errors.push(error);
    }
  }
  if (errors.length > 0) throw new AggregateError(errors, "Cleaning up failed");
}

let cleaning: Promise<void> | undefined;

/** For a program that uses these helpers outside the test runner. A second call waits for the first. */
export function runDeferred(): Promise<void> {
  async function untilNoneIsLeft() {
    while (fileCleanups.length > 0) await runNewestFirst(fileCleanups);
  }
  cleaning ??= untilNoneIsLeft().finally(() => {
    cleaning = undefined;
  });
  return cleaning;
}

/** Called by the set-up file, once for each test file. */
export function installCleanup(): void {
  beforeEach(({ task, onTestFinished }) => {
    if (task.concurrent) return;
    const cleanups: Cleanup[] = [];
    testCleanups = cleanups;
    onTestFinished(() => {
      testCleanups = undefined;
      return runNewestFirst(cleanups);
    });
  });
  afterAll(runDeferred);
}
