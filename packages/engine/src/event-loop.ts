// Ways to let other code run first. All runs share each wait, so they go through their passes side by side, and their
// commits share a script.

function shared(schedule: (callback: () => void) => void): () => Promise<void> {
  let pending: Promise<void> | undefined;
  return () => {
    pending ??= new Promise((resolve) =>
      schedule(() => {
        pending = undefined;
        resolve();
      }),
    );
    return pending;
  };
}

/** Resolves in the event loop's next turn, when no microtask or `process.nextTick` callback is left. */
export const nextTurn: () => Promise<void> = shared((callback) => setImmediate(callback));

/** Resolves in this turn, when no microtask is left. Call it from a microtask: elsewhere it resolves before them. */
export const microtasksDrained: () => Promise<void> = shared((callback) => process.nextTick(callback));
