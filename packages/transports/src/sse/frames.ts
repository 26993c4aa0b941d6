import { type A2AError, jsonPieces } from "@longhaul/protocol";
import type { Context } from "hono";

export type StreamEvent = object & {
  /** A number becomes the id of the event's frame. */
  id?: unknown;
  /** Streams with the same `encode` encode an event only once if they all give the same object here. */
  shared?: object;
};

/** Events, and how one binding writes them. */
export interface EncodedStream<Event extends StreamEvent> {
  events: AsyncIterable<Event[]>;
  encode(event: Event): unknown;
  /** The JSON text around each event, which may differ from reader to reader. */
  envelope?: { start: string; end: string };
  encodeError(error: A2AError): unknown;
  /** See `errorFrame`. */
  plainErrors?: boolean;
  /** The last frame of a stream that ends with no error. */
  lastFrame?: string;
}

/** Sends streams as Server-Sent Events. The fanout makes one, and the gateway shares it. */
export interface EventStreamer {
  /** The response to return from the handler. From here on, errors go into the stream. */
  respond<Event extends StreamEvent>(c: Context, stream: EncodedStream<Event>): Response;
}

export const SSE_HEADERS = {
  "Content-Type": "text/event-stream",
  // `no-transform` and the nginx header keep proxies from compressing or buffering the stream.
  "Cache-Control": "no-cache, no-transform",
  "X-Accel-Buffering": "no",
};

const NO_ENVELOPE = { start: "", end: "" };

const sharedJson: WeakMap<object, { encode: unknown; json: string }> = new WeakMap();

function idLine({ id }: StreamEvent): string {
  return typeof id === "number" ? `id: ${id}\n` : "";
}

// `JSON.stringify` escapes line breaks, so a payload is always one `data:` line and cannot forge a frame.
export function eventFrame<Event extends StreamEvent>(stream: EncodedStream<Event>, event: Event): string {
  const { encode, envelope: { start, end } = NO_ENVELOPE } = stream;
  const known = event.shared && sharedJson.get(event.shared);
  const json = known?.encode === encode ? known.json : JSON.stringify(encode(event));
  if (event.shared && known?.encode !== encode) sharedJson.set(event.shared, { encode, json });
  return `${idLine(event)}data: ${start}${json}${end}\n\n`;
}

/** The same frame, for a large payload. */
export function* eventFramePieces<Event extends StreamEvent>(
  { encode, envelope: { start, end } = NO_ENVELOPE }: EncodedStream<Event>,
  event: Event,
): Generator<string, void> {
  yield `${idLine(event)}data: ${start}`;
  yield* jsonPieces(encode(event));
  yield `${end}\n\n`;
}

/**
 * It has no id, so the reader's cursor stays at the last event. A `plain` one has no event name either: the Python client
 * of 0.3 JSON-RPC reads an error's code only from such a frame, while REST clients know an error only by that name.
 */
export function errorFrame(payload: unknown, plain = false): string {
  return `${plain ? "" : "event: error\n"}data: ${JSON.stringify(payload)}\n\n`;
}
