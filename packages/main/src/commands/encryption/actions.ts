import { type KeyUse, NO_KEY } from "@longhaul/store";
import { EXIT } from "../outcome.ts";
import { counted, printJson, printLines } from "../terminal.ts";
import { recordedCommand, withStore } from "../with-store.ts";

type Flags = Record<string, unknown>;

function print(flags: Flags, result: object, lines: string[]): void {
  if (flags.json) printJson(result);
  else printLines(lines);
}

function describe(use: KeyUse, noteOn: (keyId: string) => string = () => ""): string[] {
  return Object.entries(use).map(([keyId, count]) => {
    const payloads = counted(count, "payload");
    return keyId === NO_KEY ? `Not encrypted: ${payloads}` : `Key ${keyId}${noteOn(keyId)}: ${payloads}`;
  });
}

export async function status(flags: Flags): Promise<number> {
  const { keys, payloads } = await withStore(flags, async ({ codec, keyRecord, rotation }) => {
    const { ids } = codec.keyring;
    const unused = Object.fromEntries([NO_KEY, ...ids, ...keyRecord.usedAt.keys()].map((keyId) => [keyId, 0]));
    return { keys: ids, payloads: { ...unused, ...(await rotation.count()) } };
  });
  const noteOn = (keyId: string): string => (keyId === keys[0] ? " (first)" : keys.includes(keyId) ? "" : " (not set)");
  print(flags, { keys, payloads }, describe(payloads, noteOn));
  return EXIT.done;
}

export async function reencrypt(flags: Flags): Promise<number> {
  const result = await recordedCommand("encryption.reencrypt", flags, ({ rotation }) => rotation.reencrypt());
  const remaining = describe(result.remaining);
  print(flags, result, [
    `Payloads rewritten: ${result.rewritten}.`,
    ...result.retired.map((keyId) => `The key ${keyId} is retired. Only older backups and exports need it.`),
    ...(remaining.length > 0 ? ["These are left, because their key is not set or they are damaged:"] : []),
    ...remaining,
  ]);
  return remaining.length > 0 ? EXIT.failed : EXIT.done;
}

export async function forget(keyId: string, flags: Flags): Promise<number> {
  await recordedCommand("encryption.forget", flags, async ({ keyRecord }) => {
    // The argument is not quoted, since it may be a key that was given in place of its id.
    if (!(await keyRecord.giveUp(keyId)))
      throw new Error("No key has that id. `longhaul encryption status` lists them.");
  });
  print(flags, { forgotten: keyId }, [`Servers now start without the key ${keyId}.`]);
  return EXIT.done;
}
