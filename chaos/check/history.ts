import { type Frame, isTerminal } from "../clients/seen.ts";
import type { Case } from "./evidence.ts";

function* judgeSequence(reader: string, frames: Frame[], first: number): Iterable<string> {
  const gap = frames.findIndex(({ id }, index) => id !== first + index);
  if (gap !== -1) yield `The ${reader} got event ${frames[gap]?.id} where ${first + gap} was due.`;
  const end = frames.slice(0, -1).find(isTerminal);
  if (end) yield `The ${reader} got more after the terminal event ${end.id}.`;
}

/** A whole task has the latest status up to its number. */
function* judgeAgainstLog(reader: string, frames: Frame[], log: Frame[]): Iterable<string> {
  const differs = ({ id, digest, artifacts }: Frame): boolean =>
    id > log.length || digest !== (artifacts ? log.slice(0, id).findLast(({ state }) => state) : log[id - 1])?.digest;
  const other = frames.find(differs);
  if (other) yield `The ${reader} got an event ${other.id} that the log does not have: ${JSON.stringify(other)}.`;
}

export function* judgeHistory({ seen: { readings, deliveries, log = [], task } }: Case): Iterable<string> {
  // Webhooks come at least once, so only each event's first arrival is in order.
  const arrivals = deliveries?.filter(({ id }, index) => deliveries.findIndex((each) => each.id === id) === index);
  for (const { reader, frames } of readings) {
    yield* judgeSequence(reader, frames, frames[0]?.artifacts ? frames[0].id : 1);
  }
  yield* judgeSequence("last reader", log, 1);
  yield* judgeSequence("webhook", arrivals ?? [], 1);
  if (!task) return;

  if (task.id !== log.length) yield `The log ends at event ${log.length}, and the task at ${task.id}.`;
  if (arrivals && arrivals.length < log.length) yield `The webhook got ${arrivals.length} of ${log.length} events.`;
  for (const { reader, frames } of readings) yield* judgeAgainstLog(reader, frames, log);
  yield* judgeAgainstLog("webhook", deliveries ?? [], log);
  yield* judgeAgainstLog("last GetTask", [task], log);
}
