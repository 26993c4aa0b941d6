import type { OutsideEventList } from "@longhaul/operations";
import type { EventReceipt } from "@longhaul/protocol";
import { EXIT } from "../outcome.ts";
import { counted, oneLine, printJson, printLines, printNote, styled } from "../terminal.ts";
import { readData } from "./content.ts";
import { type GatewayFlags, openGateway } from "./gateway.ts";
import { type ListFlags, readRows } from "./pages.ts";

type Filter = { type?: string; key?: string };
type ListedEvent = OutsideEventList["events"][number];

const TASKS_SHOWN = 3;

export async function sendEvent(
  type: string,
  flags: GatewayFlags & { key?: string; id?: string; data?: string },
): Promise<number> {
  const event = { type, key: flags.key, id: flags.id, data: await readData(flags.data) };
  const receipt = await openGateway(flags).post<EventReceipt>("/events", "repeated", event);
  if (flags.json) printJson(receipt);
  else printLines([oneLine(receipt.id)]);
  if (receipt.repeated) printNote("An event with this id was sent before, so this one changed nothing.");
  return EXIT.done;
}

export async function listEvents(flags: ListFlags & Filter & { mismatched?: boolean }): Promise<number> {
  const filter = { type: flags.type, key: flags.key, only: flags.mismatched ? "mismatched" : undefined };
  const events = await readRows("/admin/events", flags, filter, (page: OutsideEventList) => page.events);
  if (flags.json) printJson(events);
  else if (events.length === 0) printNote("No event that is still kept matches.");
  else printLines(events.flatMap(describe));
  return EXIT.done;
}

function describe({ time, type, key = "", state, woke, started, mismatches }: ListedEvent): string[] {
  const tasks = (verb: string, { count, taskIds }: ListedEvent["woke"]): string[] => {
    const more = count > TASKS_SHOWN ? ` and ${count - TASKS_SHOWN} more` : "";
    return count > 0 ? [`${verb} ${taskIds.slice(0, TASKS_SHOWN).join(", ")}${more}`] : [];
  };
  const lines = [
    ...(state === "pending" ? ["waits for a worker"] : []),
    ...(state === "held" ? ["held for a debounce or a batch"] : []),
    ...tasks("woke", woke),
    ...tasks("started", started),
    ...mismatches.map(
      ({ agent = "a listener", skill, taskId, problem }) =>
        `not used by ${taskId ?? (skill ? `${agent}/${skill}` : agent)}: ${problem}`,
    ),
  ];
  const heading = styled("bold", [time, type, key].map(oneLine).join("  ").trimEnd());
  return [heading, ...(lines.length > 0 ? lines : ["read by no task so far"]).map((line) => `  ${oneLine(line)}`)];
}

/** A blank value is sent as it is, so that the gateway refuses it and does not delete more than was meant. */
export async function deleteEvents(flags: GatewayFlags & Filter & { tenant?: string; yes?: boolean }): Promise<number> {
  if (!flags.yes)
    throw new Error("This cannot be undone. See the events with `longhaul events list`, and then add --yes.");
  const query = new URLSearchParams();
  for (const name of ["type", "key", "tenant"] as const) if (flags[name] !== undefined) query.set(name, flags[name]);
  const answer = await openGateway(flags).delete<{ deleted: number }>(`/admin/events?${query}`, "deleted");
  if (flags.json) printJson(answer);
  else printLines([`Deleted ${counted(answer.deleted, "event")}.`]);
  return EXIT.done;
}
