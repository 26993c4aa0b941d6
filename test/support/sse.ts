import { EventSourceParserStream } from "eventsource-parser/stream";

export interface SseOptions {
  /** Hears heartbeats. */
  onComment?: (comment: string) => void;
}

/** Yields a response's events as they arrive, with their data parsed as JSON. Leaving the loop closes the stream. */
export async function* sseEvents(response: Response, options: SseOptions = {}) {
  if (!response.body || !response.headers.get("content-type")?.startsWith("text/event-stream")) {
    throw new Error(`Expected an event stream, but got ${response.status}: ${await response.text()}`);
  }
  const events = response.body.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream(options));
  for await (const { id, event, data } of events) yield { id, event, data: JSON.parse(data) };
}

/** All of a response's events, once its stream has ended. */
export async function readSse(response: Response, options?: SseOptions) {
  const events = [];
  for await (const event of sseEvents(response, options)) events.push(event);
  return events;
}
