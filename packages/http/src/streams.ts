import type { A2AError } from "@longhaul/protocol";
import type { Context } from "hono";

/** Events, and how one binding writes them. */
export interface EncodedStream<Event extends { id: number }> {
  events: AsyncIterable<Event[]>;
  encode(event: Event): unknown;
  encodeError(error: A2AError): unknown;
}

/** Sends streams as Server-Sent Events. The fanout implements it, and the gateway is given one. */
export interface EventStreamer {
  /** The response to return from the handler. From here on, errors go into the stream. */
  respond<Event extends { id: number }>(c: Context, stream: EncodedStream<Event>): Response;
}

export const SSE_HEADERS = {
  "Content-Type": "text/event-stream",
  // `no-transform` and the nginx header keep proxies from compressing or buffering the stream.
  "Cache-Control": "no-cache, no-transform",
  "X-Accel-Buffering": "no",
};

// `JSON.stringify` escapes line breaks, so a payload is always one `data:` line and cannot forge a frame.
export function eventFrame(id: number, payload: unknown): string {
  return `id: ${id}\ndata: ${JSON.stringify(payload)}\n\n`;
}

/** It has no id, so the reader's cursor stays at the last event. */
export function errorFrame(payload: unknown): string {
  return `event: error\ndata: ${JSON.stringify(payload)}\n\n`;
}
