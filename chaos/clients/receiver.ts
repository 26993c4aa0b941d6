import { text } from "node:stream/consumers";
import { serve } from "../../test/support/serve.ts";
import type { Random } from "../random.ts";
import { within } from "../time.ts";
import { type Frame, fromEvent, isTerminal, type Seen } from "./seen.ts";

const PATIENCE_MS = 60_000;

export interface Receiver {
  /** The URL of a webhook whose deliveries go into `frames`. */
  urlFor(label: string, frames: Frame[]): string;
  forget(label: string): void;
}

/** Takes webhooks, and fails a few so that they are sent again. */
export async function startReceiver(random: Random): Promise<Receiver> {
  const inboxes = new Map<string, Frame[]>();
  const { url } = await serve(async (request, response) => {
    const body = await text(request).catch(() => undefined);
    if (body === undefined || random.chance(0.01)) return void response.writeHead(503).end();
    const frame = fromEvent(Number(request.headers["longhaul-event-id"]), JSON.parse(body));
    inboxes.get(request.url ?? "")?.push(frame);
    response.writeHead(204).end();
  });
  return {
    urlFor(label, frames): string {
      inboxes.set(`/${label}`, frames);
      return `${url}/${label}`;
    },
    forget: (label) => void inboxes.delete(`/${label}`),
  };
}

/** Waits until these tasks' webhooks have been told of the end. The checker finds those that never were. */
export async function whenDelivered(tasks: Seen[]): Promise<void> {
  await within(PATIENCE_MS, () => tasks.every(({ deliveries }) => deliveries?.some(isTerminal) ?? true));
}
