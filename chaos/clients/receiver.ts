import { text } from "node:stream/consumers";
import { serve } from "../../test/support/serve.ts";
import type { Random } from "../random.ts";
import { type Frame, fromEvent } from "./seen.ts";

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
