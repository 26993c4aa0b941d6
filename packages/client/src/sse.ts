import { createParser, type EventSourceMessage } from "eventsource-parser";
import { AgentError } from "./errors.ts";

/** The whole frames of a stream of Server-Sent Events. One that the end of the stream cuts off is dropped. */
export async function* readFrames(
  chunks: AsyncIterable<Uint8Array>,
  maxLength: number,
  onHeartbeat?: () => void,
): AsyncGenerator<EventSourceMessage> {
  const frames: EventSourceMessage[] = [];
  const parser = createParser({
    maxBufferSize: maxLength,
    onEvent: (frame) => frames.push(frame),
    onComment: onHeartbeat,
    onError(error): void {
      if (error.type !== "max-buffer-size-exceeded") return;
      throw new AgentError("RESPONSE_TOO_LARGE", `An event has more than ${maxLength} characters.`);
    },
  });
  const decoder = new TextDecoder();
  let afterCr = false;
  for await (const chunk of chunks) {
    const text = decoder.decode(chunk, { stream: true });
    if (text === "") continue;
    // The parser holds a last CR back until it sees whether LF follows, and with it a frame that is complete.
    const rest: string = afterCr && text.startsWith("\n") ? text.slice(1) : text;
    afterCr = rest.endsWith("\r");
    parser.feed(afterCr ? `${rest}\n` : rest);
    yield* frames.splice(0).filter(({ data }) => data !== "");
  }
}
