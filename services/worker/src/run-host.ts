import { type Agent, FatalError } from "@longhaul/agent";
import type { RunHost, StoredFile } from "@longhaul/engine";
import type { Logger } from "@longhaul/infra";
import type { Calls } from "@longhaul/operations";
import type { Task } from "@longhaul/protocol";
import {
  type FoundFile,
  isGone,
  isOutage,
  Links,
  MissingFileError,
  newTaskIds,
  outlastOutage,
  readReference,
  SHARING_ADVICE,
  type Store,
  type TaskRecord,
  toReference,
  Writer,
  withOwnCopies,
} from "@longhaul/store";
import { type AgentVersion, type Head, isVisibleTo, type TaskVersion } from "@longhaul/task";
import semver from "semver";
import { openStepLimit } from "./step-limits.ts";

export interface RunHostOptions {
  store: Store;
  calls: Calls;
  agent: Agent;
  head: Head;
  log: Logger;
  /** Absent for a replay that runs no step. */
  workerId?: string;
  /** That of the claim, so that Redis notices if a failover has undone it. */
  writer?: Writer;
  /** The task as it was read for a claim that is not stored yet. It saves a second read. */
  record?: TaskRecord;
  /** Called after each commit, with the head that it left. */
  onCommit?: (head: Head) => void;
}

/** Gives one run of the engine what it needs of the store and of other agents. */
export function createRunHost({
  store,
  calls,
  agent,
  head,
  log,
  workerId,
  writer = new Writer(),
  record: knownRecord,
  onCommit,
}: RunHostOptions): RunHost {
  const { tasks, files, conversations } = store;

  /** An executor gets a `raw` part as it was sent. No other run would find a missing file either. */
  const forExecutor = <Result>(read: () => Promise<Result>, signal: AbortSignal): Promise<Result> =>
    outlastOutage(async () => store.codec.restoreBytes(head.id, await read()), signal).catch((error) => {
      throw error instanceof MissingFileError ? new FatalError(error.message, { code: "file_missing" }) : error;
    });

  async function readOwn(ids: string[]): Promise<Task[]> {
    const records = await Promise.all(ids.map((id) => tasks.get(id)));
    const own = records.flatMap((record) => (record && isVisibleTo(record.head, head.owner) ? record : []));
    return (await tasks.snapshots(own)).map((task) => withOwnCopies(task.id, task));
  }

  const toStoredFile = (file: FoundFile): StoredFile => ({
    url: toReference(file),
    size: file.size,
    read: (start, end) => files.read(file, start, end),
    link: (gatewayUrl, label, expiresAt) => files.links.make(gatewayUrl, { ...file, ...label }, expiresAt),
    discard: () => void files.discard(file).catch(() => {}),
  });

  return {
    now: () => store.clock.now(),

    load: (signal) =>
      forExecutor(async () => {
        const record = knownRecord ?? (await tasks.get(head.id, "run"));
        if (!record) return undefined;
        const { message, ...lists } = await tasks.pastOf(record);
        return message && { version: record, message, ...lists };
      }, signal),

    refresh: (from, signal) =>
      forExecutor(async () => {
        const record = await tasks.get(head.id);
        if (!record) return undefined;
        const [journal, events] = await Promise.all([
          tasks.journal(head.id, from.journal, record.journalLength),
          tasks.storedEvents(head.id, from.log, record.lastEventId),
        ]);
        return { version: record, journal, log: events };
      }, signal),

    async commit(change, revision, signal): Promise<TaskVersion | undefined> {
      const result = await tasks.commit(change, revision, { writer, persistUntil: signal });
      if (result.outcome !== "applied") return undefined;
      onCommit?.(change.head);
      return result.version;
    },

    updateLater(known, cause, decide): void {
      tasks.update(known, cause, decide).catch((error: unknown) => {
        if (isOutage(error) || isGone(error)) return;
        log.error({ err: error, taskId: head.id }, "updating a task after its run failed");
      });
    },

    isUpgraded: () => store.tiers.mayMove,
    newestVersion(): AgentVersion | undefined {
      const newest = store.registry.lastSeen(head.agent);
      const skill = newest?.skills.find(({ id }) => id === head.skill);
      if (!newest || !skill) return undefined;
      const { version, inbox } = newest;
      return { version, major: semver.major(version), cleansUpAfter: skill.cleansUpAfter, hasInbox: inbox === true };
    },
    readTasks: (ids, signal) => outlastOutage(() => readOwn(ids), signal),
    readTurns: (limit, signal) =>
      outlastOutage(async () => readOwn(await conversations.turnsBefore(head, limit)), signal),
    readJournal: (taskId, signal) => outlastOutage(() => tasks.journal(taskId), signal),
    hasActiveTurn: (side, signal) => outlastOutage(() => conversations.hasActiveTurn(head, side), signal),
    readValue: (key, signal) => outlastOutage(() => conversations.value(head, key), signal),

    // Never the address that a request came to: a caller could name its own host, and be sent the URL.
    async gatewayUrl(purpose, signal): Promise<string> {
      const address = await outlastOutage(() => store.registry.address(), signal);
      if (address) return address;
      throw new FatalError(`${purpose} needs to know where the gateway is. Set LONGHAUL_PUBLIC_URL for the gateway.`, {
        code: "no_public_url",
      });
    },

    async openFile({ url = "", filename }, signal): Promise<StoredFile> {
      const name = filename === undefined ? "The file" : `The file ${JSON.stringify(filename)}`;
      // A link is still one where it came inside text. It leads no further than a reference: to the owner's files.
      const file = readReference(url) ?? Links.read(url);
      if (!file) {
        const problem = `${name} is not one that Longhaul stores. Upload it to /files, and send the link that you get.`;
        throw new FatalError(problem, { code: "file_not_stored" });
      }
      const found = await outlastOutage(() => files.locate(head, file), signal);
      if (found) return toStoredFile(found);
      const problem = `${name} is not in this worker's file store, or went with an earlier task. ${SHARING_ADVICE}`;
      throw new FatalError(problem, { code: "file_missing" });
    },

    writeFile: (chunks, signal) => files.write(head.id, chunks, signal).then(toStoredFile),

    openLimit: (name, limit, onTurn) =>
      openStepLimit(
        store.limits,
        { of: "steps", agent: head.agent, name, ...limit },
        { head, agent, workerId, onTurn },
      ),

    route: async (target, contextId, signal) => ({
      route: await calls.route(target, signal),
      ids: newTaskIds(head.owner, contextId),
    }),
    async emit({ data = null, ...event }, signal): Promise<void> {
      const { tenant, subject: sender } = head.owner;
      const stored = { ...event, data, tenant, sender, emittedBy: head.id, depth: (head.depth ?? 0) + 1 };
      await outlastOutage(() => store.outsideEvents.add(stored), signal);
    },
    send: (sending) => calls.send(sending),
    async fetch(url, init): Promise<Response> {
      const { body, status, headers } = await calls.fetch(url, init);
      return new Response(body, { status, headers: [...headers] });
    },
    async endedTask(signal): ReturnType<RunHost["endedTask"]> {
      const { cleanupOf } = head;
      const ended = cleanupOf && (await outlastOutage(() => tasks.get(cleanupOf.taskId), signal));
      return ended && { head: ended.head, host: createRunHost({ store, calls, agent, head: ended.head, log }) };
    },
  };
}
