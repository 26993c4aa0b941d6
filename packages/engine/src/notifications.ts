import { FatalError, type Step, StepError, textOf, type WaitNotification } from "@longhaul/agent";
import { idSchema } from "@longhaul/protocol";
import { linkId, linkToken, notificationNames, recordFailedNotification, recordNotification } from "@longhaul/task";
import { z } from "zod";
import type { Frame } from "./frame.ts";
import { Lifetime } from "./lifetime.ts";
import type { Replay } from "./replay.ts";
import type { WaitRequest } from "./waits.ts";

const MAX_REMINDERS = 1000;
const MAX_LINKS = 100;
const ATTEMPT_TIMEOUT_MS = 60_000;

const linkSchema = z.strictObject({ as: z.string().trim().pipe(idSchema), signIn: z.boolean().default(false) });

export interface Notifier {
  notify(notification: WaitNotification): unknown;
  remindEveryMs?: number;
}

/** Sends a wait's notification and its reminders, beside the executor. Call the result once the wait has closed. */
export function startNotifying(replay: Replay, parent: Frame, wait: WaitRequest, notifier: Notifier): () => void {
  const lifetime = new Lifetime(parent.lifetime);
  // The result is in the journal before the executor has it, and from then on nothing may start.
  lifetime.loseIf(() => replay.journal.find(wait.name) !== undefined);
  if (!lifetime.isLost) keepNotifying(replay, parent.child(parent.path, lifetime), wait, notifier).catch(replay.fail);
  return () => lifetime.end("The wait has closed.");
}

async function keepNotifying(replay: Replay, frame: Frame, wait: WaitRequest, notifier: Notifier): Promise<void> {
  const { journal, outbox, waits, steps, agent } = replay;
  const { lifetime } = frame;
  const { remindEveryMs } = notifier;
  // A link must work when it arrives, so the wait is stored first.
  if (!replay.head.waits.some(({ name }) => name === wait.name)) await outbox.committed();

  for (let reminder = 0; reminder <= (remindEveryMs ? MAX_REMINDERS : 0); reminder++) {
    const { step: name, sleep } = notificationNames(wait.name, reminder);
    if (journal.find(name)) continue;
    if (reminder > 0) await waits.wait(lifetime, { name: sleep, kind: "sleep", timeoutMs: remindEveryMs });
    if (lifetime.ended) return;
    await steps
      .step(frame, {
        name,
        // A rerun has new links, so its message must not count as a repeat.
        firstName: `${replay.head.id} ${name}`,
        retry: agent.manifest.retry,
        timeoutMs: ATTEMPT_TIMEOUT_MS,
        code: (step) => notifyOnce(replay, wait, notifier, step, reminder),
      })
      .catch((error: unknown) => {
        if (!(error instanceof StepError)) throw error;
        outbox.push((change) => recordFailedNotification(change, wait.name, error.message));
      });
  }
}

/** It gives no result, so neither a link nor what a mail client returns is stored. */
async function notifyOnce(
  replay: Replay,
  wait: WaitRequest,
  { notify }: Notifier,
  { attempt, idempotencyKey, signal }: Step,
  reminder: number,
): Promise<void> {
  const { head, host, top } = replay;
  const { edits = [] } = top.current.attempt ?? {};
  // A decision is about the prompt that the wait was opened with, whatever the code gives now.
  const open = head.waits.find(({ name }) => name === wait.name);
  const { prompt = [], role } = open ?? wait;
  const expiresAt = open ? open.expiresAt : wait.timeoutMs === undefined ? undefined : host.now() + wait.timeoutMs;
  // Only a notification that has a link needs the gateway's address.
  const [gateway] = await Promise.allSettled([host.gatewayUrl("A link", signal)]);
  const people = new Map<string, string>();

  function link(options: { as: string; signIn?: boolean }): string {
    if (gateway.status === "rejected") throw gateway.reason;
    const asked = linkSchema.safeParse(options).data;
    if (!asked) throw new FatalError('link() needs the person that it is for, as in link({ as: "ann@example.com" }).');
    const token = linkToken(head, wait.name, asked.as, asked.signIn);
    people.set(linkId(token), asked.as);
    if (people.size > MAX_LINKS) throw new FatalError(`A notification can have at most ${MAX_LINKS} links.`);
    return `${gateway.value}/decide/${head.id}/${token}`;
  }

  await notify({
    attempt,
    idempotencyKey,
    signal,
    taskId: head.id,
    name: wait.name,
    prompt: textOf({ parts: prompt }),
    role,
    expiresAt: expiresAt === undefined ? undefined : new Date(expiresAt),
    reminder,
    link,
  });
  const links = [...people].map(([id, person]) => ({ id, person }));
  edits.push((change) => recordNotification(change, wait.name, reminder, links));
}
