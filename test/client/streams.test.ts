import { createClient } from "longhaul/client";
import { describe, expect, test } from "vitest";
import { eventually } from "../support/index.ts";
import {
  answer,
  cardOf,
  chunk,
  collect,
  deltas,
  envelope,
  frame,
  QUICK,
  scriptedAgent,
  sse,
  status,
  task,
} from "./support.ts";

const longhaul = { longhaul: true };
const opening = frame({ task: task("WORKING") }, 1) + frame(chunk("a"), 2);

describe("a stream that closes cleanly before its task ends", () => {
  test("resumes from the cursor on Longhaul, and drops what comes twice or out of turn", async () => {
    const tails = [
      frame(chunk("a"), 2) + frame(chunk("b"), 3) + frame(chunk("d"), 5),
      frame(chunk("c"), 4) + frame(chunk("d"), 5) + frame(status("COMPLETED"), 6),
    ];
    const { url, calls } = await scriptedAgent(
      (response, { method, nth }) => sse(response).end(method === "SubscribeToTask" ? tails[nth - 1] : opening),
      longhaul,
    );
    expect(deltas(await collect(createClient(url, QUICK).stream("go")))).toBe("abcd");
    expect(calls.map(({ headers }) => headers["last-event-id"])).toEqual([undefined, "2", "3"]);
  });

  test("goes on by snapshot elsewhere, even if the store lags and the subscription repeats itself", async () => {
    const stored = [task("WORKING", ""), task("WORKING", "ab"), task("COMPLETED", "abc")];
    const { url, calls } = await scriptedAgent((response, { method, nth }) => {
      if (method === "GetTask") return answer(response, stored[nth - 1]);
      if (method === "SendStreamingMessage") return sse(response).end(opening);
      return sse(response).write(frame({ task: task("WORKING", "ab") }) + frame(chunk("b")));
    });
    const updates = await collect(createClient(url, QUICK).stream("go"));
    expect(updates.map(({ text }) => text)).toEqual(["", "a", "a", "ab", "abc"]);
    expect(deltas(updates)).toBe("abc");
    expect(calls.filter(({ method }) => method === "SendStreamingMessage")).toHaveLength(1);
  });

  test.each([true, false])("throws if it cannot resume (Longhaul: %s)", async (isLonghaul) => {
    const { url } = await scriptedAgent(
      (response, { method }) => {
        if (method === "GetTask") return response.writeHead(502).end();
        return sse(response).end(method === "SubscribeToTask" ? "" : opening);
      },
      { longhaul: isLonghaul },
    );
    const stream = createClient(url, { ...QUICK, reconnectForMs: 100 }).stream("go");
    await expect(collect(stream)).rejects.toMatchObject({ code: "STREAM_LOST", taskId: "t" });
    await expect(stream.result()).rejects.toMatchObject({ code: "STREAM_LOST" });
  });

  test("throws if the agent has forgotten the task, or never sends an event", async () => {
    const forgetful = await scriptedAgent((response, { method }) =>
      method === "GetTask" ? response.end('{"error":{"code":-32001,"message":"?"}}') : sse(response).end(opening),
    );
    await expect(createClient(forgetful.url).send("go")).rejects.toMatchObject({ code: "TASK_NOT_FOUND", taskId: "t" });
    const mute = await scriptedAgent((response) => sse(response).end());
    await expect(createClient(mute.url, QUICK).send("go")).rejects.toMatchObject({ code: "NETWORK" });
  });
});

describe.each([
  ["LF", "\n"],
  ["CRLF", "\r\n"],
  ["CR", "\r"],
])("frames that end their lines with %s, a byte at a time", (_, newline) => {
  const spread = (event: unknown, id: number) =>
    `: note\nid: ${id}\n${JSON.stringify(envelope(event), null, 1).replace(/^/gm, "data: ")}\n\n`;

  /** A socket would join the bytes again, so these come from a `fetch` of the test's own. */
  function bytewise(bodies: string[], { close = true } = {}) {
    const cursors: (string | null)[] = [];
    const agent = createClient(cardOf("http://127.0.0.1", longhaul), {
      ...QUICK,
      async fetch(_url, init) {
        const bytes = Buffer.from(bodies[cursors.length].replaceAll("\n", newline));
        cursors.push(new Headers(init.headers).get("Last-Event-ID"));
        const body = new ReadableStream({
          start(controller) {
            for (const byte of bytes) controller.enqueue(Uint8Array.of(byte));
            if (close) controller.close();
          },
        });
        return new Response(body, { headers: { "Content-Type": "text/event-stream; charset=utf-8" } });
      },
    });
    return { agent, cursors };
  }

  const events = [{ task: task("WORKING") }, chunk("👩‍👩‍👧 你好\r\n"), chunk("🎉"), status("COMPLETED")];
  const frames = events.map((event, index) => spread(event, index + 1));

  test("give the same events, each as soon as it is whole", async () => {
    const { agent } = bytewise([`\uFEFF${frames.join("")}`], { close: false });
    expect((await collect(agent.stream("go"))).map(({ event }) => event)).toEqual(events);
  });

  test.each([1, 40, frames[2].length - 14])(
    "do not move the cursor when the last %i characters are cut",
    async (cut) => {
      const { agent, cursors } = bytewise([frames.slice(0, 3).join("").slice(0, -cut), frames.slice(2).join("")]);
      expect((await collect(agent.stream("go"))).map(({ event }) => event)).toEqual(events);
      expect(cursors).toEqual([null, "2"]);
    },
  );
});

test("text that an agent takes back is reported as withdrawn", async () => {
  const events = [chunk("one "), chunk("AB"), chunk("one ", "a", false), chunk("XYZ"), chunk("new", "a", false)];
  const { url } = await scriptedAgent((response) =>
    sse(response).end([...events, status("COMPLETED")].map((event) => frame(event)).join("")),
  );
  let shown = "";
  const updates = await collect(createClient(url).stream("go"), ({ delta, withdrawn, text }) => {
    shown = shown.slice(0, shown.length - withdrawn.length) + delta;
    expect(shown).toBe(text);
  });
  expect(updates.map(({ withdrawn }) => withdrawn)).toEqual(["", "", "AB", "", "one XYZ", ""]);
});

test("a Longhaul stream that goes silent, drains or outlives its token is resumed", async () => {
  const refusal = (reason: string) =>
    `event: error\ndata: {"error":{"message":"x","data":[{"reason":"${reason}"}]}}\n\n`;
  const tails = [refusal("UNAVAILABLE"), refusal("UNAUTHENTICATED"), frame(status("COMPLETED"), 3)];
  const { url } = await scriptedAgent(
    (response, { method, nth }) =>
      sse(response).write(method === "SubscribeToTask" ? tails[Math.min(nth, 3) - 1] : opening),
    longhaul,
  );
  expect(
    (
      await createClient(url, { ...QUICK, timeoutMs: 1000 })
        .stream("go")
        .result()
    ).text,
  ).toBe("a");
});

test.each(["break", "abort"])("to %s closes the connection", async (how) => {
  let closed = false;
  const { url } = await scriptedAgent((response) => {
    response.on("close", () => {
      closed = true;
    });
    sse(response).write(opening);
  });
  const controller = new AbortController();
  const reason = new Error("enough");
  async function read() {
    for await (const { text } of createClient(url).stream("go", { signal: controller.signal })) {
      if (text && how === "break") throw reason;
      if (text) controller.abort(reason);
    }
  }
  await expect(read()).rejects.toBe(reason);
  await eventually(() => closed);
});

test("an answer or an event past the size limit is refused", async () => {
  const { url } = await scriptedAgent((response, { method }) =>
    method === "GetTask"
      ? answer(response, task("WORKING", "x".repeat(2000)))
      : sse(response).write("data: ".padEnd(2000)),
  );
  const agent = createClient(url, { maxResponseBytes: 1000 });
  await expect(agent.getTask("t")).rejects.toThrow("more than 1000 bytes");
  await expect(agent.send("go")).rejects.toThrow("more than 1000 characters");
});

test("an answer whose stream breaks is not met with the same question again", async () => {
  const asking = {
    ...task("WORKING", "a"),
    status: { state: "TASK_STATE_INPUT_REQUIRED", timestamp: "2026-01-01T00:00:00Z" },
  };
  const { url, calls } = await scriptedAgent((response, { method, nth }) => {
    if (method === "GetTask") return answer(response, nth <= 2 ? asking : task("COMPLETED", "ab"));
    return sse(response).write(frame({ task: asking }), () => response.socket?.end());
  });
  const updates = await collect(createClient(url, QUICK).stream("yes", { taskId: "t" }));
  expect(updates).toMatchObject([{ state: "TASK_STATE_COMPLETED", delta: "ab" }]);
  expect(calls.filter(({ method }) => method === "SendStreamingMessage")).toHaveLength(1);
});
