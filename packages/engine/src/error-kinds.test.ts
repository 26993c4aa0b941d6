import { once } from "node:events";
import { createServer } from "node:http";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import Anthropic from "@anthropic-ai/sdk";
import { FatalError } from "@longhaul/agent";
import { generateText } from "ai";
import OpenAI from "openai";
import { afterAll, describe, expect, test } from "vitest";
import { z } from "zod";
import { readError } from "./error-kinds.ts";

// Every error here is one that the library itself throws, when the server at the other end misbehaves as the path says.

const server = createServer((request, response) => {
  const [, behaviour] = request.url.split("/");
  if (behaviour === "reset") request.socket.destroy();
  else if (behaviour === "cut") response.writeHead(200).write("half", () => request.socket.destroy());
  else if (behaviour !== "silent") {
    const code = behaviour === "quota" ? "insufficient_quota" : null;
    response.writeHead(Number(behaviour) || 429, {
      "Content-Type": "application/json",
      ...(behaviour === "429" && { "Retry-After": "7" }),
    });
    response.end(JSON.stringify({ error: { message: "No.", type: "refused", code } }));
  }
});
await once(server.listen(0, "127.0.0.1"), "listening");
afterAll(() => {
  server.closeAllConnections();
  server.close();
});

const urlThat = (behaviour) => `http://127.0.0.1:${server.address().port}/${behaviour}`;
const messages = [{ role: "user", content: "Hi" }];
const thrownBy = async (call) =>
  readError(
    await call.then(
      () => expect.unreachable(),
      (error) => error,
    ),
  );

const CLIENTS = {
  fetch: async (url, timeout) => {
    const response = await fetch(url, { signal: AbortSignal.timeout(timeout) });
    if (!response.ok) throw response;
  },
  openai: (baseURL, timeout) =>
    new OpenAI({ baseURL, timeout, apiKey: "k", maxRetries: 0 }).chat.completions.create({ model: "m", messages }),
  anthropic: (baseURL, timeout) =>
    new Anthropic({ baseURL, timeout, apiKey: "k", maxRetries: 0 }).messages.create({
      model: "m",
      messages,
      max_tokens: 1,
    }),
  ai: (baseURL, timeout) =>
    generateText({ model: createOpenAICompatible({ name: "p", baseURL })("m"), messages, timeout, maxRetries: 0 }),
};

describe.each(Object.entries(CLIENTS))("%s", (_name, call) => {
  test.each([
    ["reset", "network"],
    ["400", "logic"],
    ["401", "logic"],
    ["404", "logic"],
    ["408", "timeout"],
    ["500", "other"],
    ["529", "other"],
  ])("reports a server's %s in a way that reads as %s", async (behaviour, kind) => {
    const { error } = await thrownBy(call(urlThat(behaviour), 30_000));
    expect(error).toMatchObject({ kind, status: Number(behaviour) || undefined });
  });

  test("reports a rate limit with its Retry-After", async () => {
    expect(await thrownBy(call(urlThat("429"), 30_000))).toMatchObject({
      error: { kind: "rate-limit" },
      retryAfterMs: 7000,
    });
  });

  test("reports its own timeout as one", async () => {
    expect((await thrownBy(call(urlThat("silent"), 50))).error.kind).toBe("timeout");
  });
});

test("a body that is cut off is a network error, though fetch throws a TypeError", async () => {
  expect((await thrownBy(fetch(urlThat("cut")).then((response) => response.text()))).error.kind).toBe("network");
});

test("a used-up quota is not retried, though it comes as a 429", async () => {
  expect((await thrownBy(CLIENTS.openai(urlThat("quota"), 30_000))).error.kind).toBe("logic");
});

test("an error is read through whatever wraps it, unless the wrapper is fatal", async () => {
  const cause = await CLIENTS.openai(urlThat("429"), 30_000).catch((error) => error);
  expect(readError(new Error("The model failed", { cause }))).toMatchObject({
    error: { kind: "rate-limit" },
    retryAfterMs: 7000,
  });
  expect(readError(new FatalError("Give up", { cause })).error).toMatchObject({ kind: "logic", code: "fatal_error" });
});

test("Retry-After may be a date", () => {
  const headers = { "retry-after": new Date(Date.now() + 3_600_000).toUTCString() };
  expect(readError({ status: 429, headers }).retryAfterMs).toBeGreaterThan(3_000_000);
});

test.each([
  ["failed validation", z.string().safeParse(1).error, "logic"],
  ["a bug", new TypeError("x is not a function"), "logic"],
  ["a plain error", new Error("Oh dear"), "other"],
  ["a string", "Oh dear", "other"],
  ["nothing", undefined, "other"],
  ["an object with no prototype", Object.create(null), "other"],
])("throwing %s is given the right kind", (_what, thrown, kind) => {
  expect(readError(thrown).error.kind).toBe(kind);
});
