import { counted, type EncodedStream, type EventStreamer, errorFrame, eventFrame, toA2AError } from "@longhaul/http";
import type { Logger } from "@longhaul/platform";
import type { Context } from "hono";
import { Heartbeats } from "./heartbeats.ts";
import { openResponse } from "./open-response.ts";
import { Reader } from "./reader.ts";

interface StreamerOptions {
  log: Logger;
  heartbeatMs: number;
  stallMs: number;
}

export function createStreamer({ log, heartbeatMs, stallMs }: StreamerOptions): EventStreamer {
  const heartbeats = new Heartbeats(heartbeatMs);

  /** Pulls a batch only when the last one has gone out, so a reader holds one batch of memory however slow it is. */
  async function pump<Event extends { id: number }>(
    c: Context,
    reader: Reader,
    { events, encode, encodeError }: EncodedStream<Event>,
  ): Promise<void> {
    const report = c.get("longhaulReport");
    report?.opensStream();
    try {
      for await (const batch of events) {
        await reader.send(counted(c, batch.map((event) => eventFrame(event.id, encode(event))).join("")));
        if (reader.gone) break;
      }
      reader.end();
    } catch (thrown) {
      const error = toA2AError(thrown, log);
      report?.failed(error.reason);
      // Stock clients take a clean close for success, so a stream that ends early says why.
      reader.end(counted(c, errorFrame(encodeError(error))));
    }
    report?.end();
  }

  return {
    respond(c, stream): Response {
      const { response, output } = openResponse(c);
      void pump(c, new Reader(output, heartbeats, stallMs), stream);
      return response;
    },
  };
}
