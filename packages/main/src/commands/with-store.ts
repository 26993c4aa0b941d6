// For the commands that work on Redis directly. Import it late, so that help answers without loading the store.
import { hostname, userInfo } from "node:os";
import { createLogger, readSettings, type Settings } from "@longhaul/infra";
import { Recorder, type Who } from "@longhaul/operations";
import type { Store } from "@longhaul/store";
import { openStorage } from "../storage.ts";

type Flags = Record<string, unknown>;

const silent = createLogger({ level: "silent" });

export async function withStore<Result>(
  flags: Flags,
  work: (store: Store, settings: Settings) => Promise<Result>,
): Promise<Result> {
  const settings = readSettings({ flags });
  const { store, close } = await openStorage(settings, silent, { patient: false });
  try {
    return await work(store, settings);
  } finally {
    await close();
  }
}

/** Like `withStore`, and writes an audit record. A command cannot tell whether the servers keep one, so it assumes so. */
export function recordedCommand<Result>(
  operation: string,
  flags: Flags,
  work: (store: Store) => Promise<Result>,
): Promise<Result> {
  return withStore(flags, async (store, { audit }) => {
    const recorder = new Recorder(store, silent, audit === false ? "nobody" : "everyone");
    try {
      return await recorder.watch({ operation, caller: currentUser() }, () => work(store));
    } finally {
      if (!(await recorder.close())) process.stderr.write("Redis did not take the audit record of this command.\n");
    }
  });
}

/** The operating system's user, for the audit trail. Whoever can reach Redis can claim any name. */
export function currentUser(): Who {
  return { method: "cli", subject: `cli:${userName()}@${hostname()}` };
}

function userName(): string {
  try {
    return userInfo().username;
  } catch {
    // In a container, the user often has a number and no name.
    return String(process.getuid?.());
  }
}
