import { filterErrors, type Logger, type Settings, stopOnSignal } from "@longhaul/platform";
import type { Longhaul } from "../longhaul.ts";

/** Opens Longhaul and starts services on it. They run until a signal; if one fails to start, all is closed again. */
export async function runUntilSignal(
  settings: Settings,
  log: Logger,
  start: (longhaul: Longhaul) => Promise<unknown>,
): Promise<void> {
  let longhaul: Longhaul | undefined;
  stopOnSignal(async () => longhaul?.close(), log);
  // By default Node would exit, and one executor's stray promise would interrupt every task on the worker.
  process.on("unhandledRejection", (error) =>
    filterErrors(log, settings).error({ thrown: error }, "A promise was rejected, and nothing awaited it"),
  );
  // Imported late, so that help and a wrong setting answer without loading the services.
  const { openLonghaul } = await import("../longhaul.ts");
  longhaul = await openLonghaul(settings, log);
  try {
    await start(longhaul);
  } catch (error) {
    await longhaul.close();
    throw error;
  }
}
