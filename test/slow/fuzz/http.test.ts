// All of a request but an A2A body, written to the socket as it is, since `fetch` would mend or refuse much of it.
import { connect } from "node:net";
import { text as readText } from "node:stream/consumers";
import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { labAgent, startEverything } from "../../protocol/server.ts";
import { rpc, sendText, userMessage } from "../../support/index.ts";
import { choice, damage, damaged, fuzz, mistyped, nearly, pick, typos } from "./damage.ts";

const CONTENT = "0123456789abcdefghij";

let server;
let taskId;
let link;

beforeAll(async () => {
  server = await startEverything([labAgent("lab")], {
    trustedProxies: "127.0.0.1,10.0.0.0/8",
    insecureNoAuth: true,
    pushAllow: "127.0.0.1",
  });
  for (const text of ["ask", "ask", "hello", "chunks 5"]) {
    taskId = (await sendText(`${server.url}/a2a`, text, { contextId: text === "ask" ? undefined : "talk" })).id;
  }
  const { url } = await (await fetch(`${server.url}/files?filename=a.txt`, { method: "POST", body: CONTENT })).json();
  link = url.slice(server.url.length);
});

/** In HTTP/1.0, so that the answer has no chunks and ends with the connection. No answer may be a server's error. */
async function ask(line: string, headers = {}, body = "", { url } = server) {
  const { port, host } = new URL(url);
  const fields = Object.entries({ Host: host, "Content-Length": Buffer.byteLength(body), ...headers });
  const head = [`${line} HTTP/1.0`, ...fields.map(([name, value]) => `${name}: ${value}`)];
  const socket = connect(Number(port), "127.0.0.1");
  socket.write(`${head.map((text) => text.replace(/[\r\n]/g, " ")).join("\r\n")}\r\n\r\n${body}`);
  const answer = await readText(socket);
  const [, status, answerHead, answerBody] = /^HTTP\/1\.1 (\d+)(.*?)\r\n\r\n(.*)$/s.exec(answer);
  expect(Number(status), answer).toBeLessThan(500);
  // JSON-RPC and streams report one with the status 200.
  expect(answerBody).not.toContain('"reason":"INTERNAL"');
  return { status: Number(status), head: answerHead, body: answerBody };
}

test("a cursor gives exactly the events after it, or is refused", async () => {
  const subscribe = async (cursor) => {
    const { status, body } = await ask(`GET /a2a/tasks/${taskId}:subscribe`, { "Last-Event-ID": cursor });
    return { status, ids: [...body.matchAll(/^id: (\d+)$/gm)].map(([, id]) => Number(id)) };
  };
  const all = (await subscribe("0")).ids;
  await fuzz(nearly("0", "2", String(all.length)), 200, [200, 204, 400], async (cursor) => {
    const { status, ids } = await subscribe(cursor);
    if (status < 400) expect(ids).toEqual(all.slice(Number(cursor)));
    return status;
  });
});

test("a page token gives a page or is refused, whichever list it came from", async () => {
  const lists = ["/a2a/tasks?", "/admin/tasks?", "/admin/tasks?q=talk&", "/admin/inbox?"];
  const firstPages = await Promise.all(lists.map((list) => ask(`GET ${list}pageSize=1`)));
  const positions = firstPages.map(({ body }) => JSON.parse(Buffer.from(JSON.parse(body).nextPageToken, "base64url")));
  // These two would need a receiver to have a second page.
  lists.push("/admin/webhooks/failed?", `/a2a/tasks/${taskId}/pushNotificationConfigs?`);
  positions.push({ at: 1, taskId, key: "hook" }, { id: "hook" });

  const encode = (text = "") => Buffer.from(text).toString("base64url");
  const spoil = fc.oneof(
    damage.map((changes) => (position) => encode(JSON.stringify(damaged(position, changes.slice(0, 1))))),
    typos.map((changes) => (position) => encode(mistyped(JSON.stringify(position), changes))),
    typos.map((changes) => (position) => mistyped(encode(JSON.stringify(position)), changes)),
  );
  await fuzz(fc.tuple(choice, fc.constantFrom(0, 0, 0, 1, 2), spoil), 400, [200, 400], async ([at, shift, tokenOf]) => {
    const query = new URLSearchParams({ pageToken: tokenOf(pick(positions, at + shift)) });
    const { status, body } = await ask(`GET ${pick(lists, at)}${query}`);
    if (status !== 200) expect(body).toContain("pageToken is not valid");
    return status;
  });
});

test("a range gives the bytes that the answer names, the whole file, or 416", () =>
  fuzz(
    nearly("bytes=2-5", "bytes=-3", "bytes=19-", "bytes=20-", "bytes=0-1,2-3,9-"),
    300,
    [200, 206, 416],
    async (range) => {
      const { status, head, body } = await ask(`GET ${link}`, { Range: range });
      if (status === 200) expect(body).toBe(CONTENT);
      if (status !== 206) return status;
      const [start, last] = /^content-range: bytes (\d+)-(\d+)\/20$/im.exec(head).slice(1).map(Number);
      expect([body, body.length]).toEqual([CONTENT.slice(start, last + 1), last + 1 - start]);
      return status;
    },
  ));

test("with authentication, a changed link gives the file only while all that was signed stands", async () => {
  const guarded = await startEverything([labAgent("lab")], {
    prefix: "guarded",
    authenticate: (request) => (request.headers.has("X-User") ? { subject: "ada" } : undefined),
  });
  const upload = await ask(
    "POST /files?filename=a.txt",
    { "X-User": "ada", "Content-Type": "text/plain" },
    CONTENT,
    guarded,
  );
  const signed = new URL(JSON.parse(upload.body).url);
  const meaning = ({ searchParams: query }) => [
    ...["name", "type", "signature"].map((name) => query.get(name)),
    Number(query.get("expires")),
  ];
  await fuzz(nearly(signed.href.slice(signed.origin.length + 1)), 300, [200, 401, 403], async (path) => {
    const { status, body } = await ask(`GET /${path}`, {}, "", guarded);
    if (body === CONTENT) expect(meaning(new URL(`${signed.origin}/${path}`))).toEqual(meaning(signed));
    return status;
  });
});

test("a changed link in a message is stored, or refused", () =>
  fuzz(nearly(server.url + link), 100, ["TASK_STATE_COMPLETED"], (url) => {
    const message = userMessage("", { parts: [{ url }, { data: { url } }] });
    return rpc(`${server.url}/a2a`, "SendMessage", { message }).then(
      ({ task }) => task.status.state,
      ({ code }) => expect(code).toBe(-32602),
    );
  }));

test("a file of any name and type can be uploaded and downloaded, or is refused", () =>
  fuzz(
    fc.tuple(nearly("résumé (1).pdf", "报告.txt"), nearly("text/plain; charset=utf-8")),
    150,
    [201, 400],
    async ([filename, type]) => {
      const { status, body } = await ask(
        `POST /files?${new URLSearchParams({ filename })}`,
        { "Content-Type": type },
        CONTENT,
      );
      if (status === 201) expect(await (await fetch(JSON.parse(body).url)).text()).toBe(CONTENT);
      return status;
    },
  ));

test("whatever a proxy forwards, a card's URLs have a plain origin and the agent's own path", () => {
  const forwarded = fc.record(
    {
      Host: nearly("localhost:4000", "[::1]:4000"),
      Forwarded: nearly('for="[fd00::1]:80";proto=https'),
      "X-Forwarded-For": nearly("192.0.2.7, 10.0.0.1", "[fd00::1]:443,::ffff:10.0.0.1", "fe80::1%eth0"),
      "X-Forwarded-Proto": nearly("https", "https, http"),
      "X-Forwarded-Host": nearly("gateway.internal:8443", "[fd00::1], gateway.internal"),
    },
    { requiredKeys: [] },
  );
  return fuzz(forwarded, 400, [200, 400, 403], async (headers) => {
    const { status, body } = await ask("GET /agents/lab/.well-known/agent-card.json", {
      ...headers,
      "A2A-Version": "1.0",
    });
    if (status !== 200) return status;
    const { url } = JSON.parse(body).supportedInterfaces[0];
    expect(url).toBe(`${new URL(url).origin}/agents/lab`);
    return status;
  });
});

test("a request with one header mistyped is served or refused", () => {
  const valid = {
    "Content-Type": 'application/json; charset="utf-8"',
    "Content-Encoding": "identity",
    "A2A-Version": "1.0.2",
    "A2A-Extensions": "https://a.example/v1, https://b.example/v1",
    Accept: "application/json, text/event-stream;q=0.5",
    Authorization: "Bearer a.b.c",
    "Idempotency-Key": "key-1",
    Origin: server.url,
    Prefer: 'respond-async, wait="1.5"; a',
    traceparent: `00-${"a".repeat(32)}-${"b".repeat(16)}-01`,
    tracestate: "a=b,c=d",
  };
  const body = JSON.stringify({ message: userMessage("hello") });
  return fuzz(
    fc.tuple(fc.constantFrom(...Object.keys(valid)), typos),
    400,
    [200, 400, 403, 415],
    async ([name, changes]) => {
      const headers = { ...valid, [name]: mistyped(valid[name], changes) };
      return (await ask("POST /a2a/message:send", headers, body)).status;
    },
  );
});

test("a mistyped path, query or operator's request is served or refused", async () => {
  const id = taskId;
  const [task, note] = [`/admin/tasks/${id}`, { note: "why" }];
  const requests = [
    ["GET", "/admin/tasks?state=paused,failed&agent=lab&since=2026-01-01&until=2030-01-01T00:00:00%2B01:00&pageSize=5"],
    ["GET", "/admin/tasks?subject=ada&tenant=default&since=1969-01-01"],
    ["GET", `/admin/tasks?q=${id}`],
    ["GET", "/admin/inbox?for=caller&tenant=default"],
    ["GET", "/admin/overview?period=1h&agent=lab"],
    ["GET", "/admin/webhooks/failed?tenant=default&pageSize=5"],
    ["GET", task],
    ["GET", `${task}/stream`],
    ["POST", `${task}/pause`, note],
    ["POST", `${task}/resume`, { ...note, approved: true, data: { a: [1] }, waitId: "wait" }],
    ["POST", `${task}/cancel`, note],
    ["POST", `${task}/rerun`, note],
    ["POST", `${task}/webhooks/resend`, { ...note, configId: "hook" }],
    ["DELETE", "/admin/tasks/00000000-0000-7000-8000-000000000000"],
    ["DELETE", "/admin/callers?subject=ada&tenant=acme"],
    ["POST", `/callbacks/${id}/token`, { a: 1 }],
    [
      "POST",
      "/admin/schedules",
      { cron: "0 2 29 2 *", timeZone: "Europe/Berlin", missed: { upTo: 2 }, labels: { a: 1 } },
    ],
    ["GET", "/admin/schedules?subject=ada&pageSize=5"],
    ["PATCH", "/admin/agents/outsider", { weight: 1 }],
    ["GET", "/agents?skill=main&tag=a"],
    ["GET", "/agents/lab/.well-known/agent-card.json?A2A-Version=1.0"],
    ["GET", `/agents/lab/v1/tasks/${id}?historyLength=1`],
    ["GET", `${link.split("?")[0]}?name=a.txt&type=text/plain`],
    ["GET", "/admin/tasks?label=order:A%207&version=1.0.0&code=step_failed&error=busy&id=0123abcd"],
    ["GET", `${task}/steps?pageSize=2&maxResultBytes=100&name=load`],
    ["GET", `${task}/timeline?pageSize=2`],
    ["GET", "/admin/usage?by=label.order&since=2026-01-01"],
    ["GET", "/admin/events?type=paid&key=A7&only=mismatched"],
    ["GET", "/chat/lab/talk"],
    ["GET", `/decide/${id}/e30.0a`],
    ["GET", "/console/assets/icon.svg"],
  ];
  await fuzz(
    fc.tuple(choice, typos, damage, fc.boolean()),
    800,
    [200, 400, 404],
    async ([at, slips, changes, inBody]) => {
      const [method, path, body] = pick(requests, at);
      const [target, json] = body && inBody ? [path, damaged(body, changes)] : [mistyped(path, slips), body];
      return (await ask(`${method} ${target}`, { "Content-Type": "application/json" }, JSON.stringify(json))).status;
    },
  );
});

const file = { url: "data:text/plain;base64,aGk=", mediaType: "text/plain", filename: "a.txt" };
const rpcOf = (method, params) => ({ jsonrpc: "2.0", id: 1, method, params });

test.for([
  [
    "/chat/lab",
    {
      id: "chat",
      trigger: "submit-message",
      messages: [
        {
          id: "1",
          role: "user",
          parts: [
            { type: "text", text: "hello" },
            { type: "file", ...file },
          ],
        },
      ],
    },
  ],
  [
    "/ag-ui/lab",
    {
      threadId: "thread",
      runId: "1",
      state: {},
      tools: [],
      context: [],
      forwardedProps: { skill: "main" },
      messages: [{ id: "1", role: "user", content: [{ type: "text", text: "hello" }] }],
    },
  ],
  ["/mcp/lab", rpcOf("tools/call", { name: "main", arguments: { text: "hello" }, _meta: { progressToken: 1 } })],
  ["/events", { type: "order.paid", key: "A7", id: "pay-1", data: { amount: [120] } }],
  ["/admin/tokens", { subject: "ada", agents: ["lab"], contextId: "talk", ttl: "15m", scopes: ["a"] }],
])("a damaged request to %s is served or refused", ([path, valid]) => {
  const headers = { "Content-Type": "application/json", Accept: "application/json, text/event-stream" };
  return fuzz(damage, 150, ["served", "refused"], async (changes) => {
    const { status } = await ask(`POST ${path}`, headers, JSON.stringify(damaged(valid, changes.slice(0, 1))));
    return status < 400 ? "served" : "refused";
  });
});

test("a damaged registration is accepted or refused", () => {
  const valid = {
    name: "outsider",
    weight: 1,
    credentials: { token: "secret", headers: { "X-Team": "secret" } },
    timeoutMs: 60_000,
    breaker: { failures: 1, halfOpenAfterMs: 1 },
  };
  return fuzz(damage, 150, [200, 400], async (changes) => {
    // The URL is never damaged, since the gateway goes there.
    const body = JSON.stringify({ ...damaged(valid, changes.slice(0, 1)), url: `${server.url}/agents/lab` });
    return (await ask("POST /admin/agents", { "Content-Type": "application/json" }, body)).status;
  });
});
