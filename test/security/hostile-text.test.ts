import { Redis } from "ioredis";
import { defineAgent } from "longhaul";
import { expect, test } from "vitest";
import { defer, eventually, postRpc, readSse, rpc, startRedis, userMessage } from "../support/index.ts";
import { deskAgent, openDesk, readAnswer } from "./desk.ts";
import { startIssuer } from "./issuer.ts";

/** Uses the caller's text as every name that it can. */
const parrot = defineAgent({
  name: "parrot",
  description: "Repeats.",
  skills: {
    main: {
      description: "Main.",
      async run(ctx) {
        await ctx.step(ctx.text, () => ctx.artifact(ctx.text, { id: ctx.text }).end(ctx.text));
        await ctx.conversation.set(ctx.text, ctx.text);
        ctx.progress(ctx.text);
        return { note: (await ctx.approval(`${ctx.text}?`, ctx.text)).note };
      },
    },
  },
});

const redis = await startRedis();
const issuer = await startIssuer();
const desk = await openDesk(redis, { ...issuer.settings, jwtTenantClaim: "org" }, [deskAgent(), parrot]);
const client = new Redis(redis.url);
defer(() => client.disconnect());

const alice = await issuer.as({ sub: "a:jwt:b", org: "acme" });
const operator = await issuer.as({ org: "hq", roles: ["operator:global"] });
const victim = await desk.send(alice, "ask");

const TEXTS = [
  'x\n\nid: 999\nevent: injected\ndata: {"injected":true}\n\n',
  "x\r\nX-Injected: 1\r\n\r\n",
  "x\rdata: injected\u2028\u0000\u001b[2J",
  `injected}:task:${victim.id}:head`,
  `${victim.id}:log`,
  "injected*{1}[a]?",
  "../../injected",
  "__proto__",
  "'); redis.call('set','injected',1) --",
];

test.each(TEXTS)("%j stays text in ids, names, notes and identities", async (text) => {
  const name = text.replace(/\p{Cc}/gu, "");
  const headers = await issuer.as({ sub: name, org: name });
  const url = `${desk.url}/agents/parrot`;
  const message = userMessage(text, { messageId: text, contextId: text });
  const stream = await fetch(url, {
    method: "POST",
    headers: { ...headers, "Content-Type": "application/json", "Idempotency-Key": encodeURI(text) },
    body: JSON.stringify({ jsonrpc: "2.0", id: text, method: "SendStreamingMessage", params: { message } }),
  });
  const reading = readSse(stream);
  const { id } = await eventually(
    async () => (await rpc(url, "ListTasks", { contextId: text }, { headers })).tasks[0] ?? false,
  );
  const decision = { approved: true, note: text };
  await eventually(async () => (await desk.admin(operator, `/tasks/${id}/resume`, decision)).ok);

  const events = await reading;
  expect(events.map(({ id }) => Number(id) - Number(events[0].id))).toEqual(events.map((_, index) => index));
  for (const { event, data } of events) expect([event, data.id]).toEqual([undefined, text]);
  expect(await rpc(url, "GetTask", { id }, { headers })).toMatchObject({
    contextId: text,
    artifacts: [{ artifactId: text, name: text, parts: [{ text }] }, { parts: [{ data: { note: text } }] }],
  });

  expect((await client.keys("*")).filter((key) => /injected|__proto__|[^!-~]/i.test(key))).toEqual([]);
  expect(await desk.call(alice, "GetTask", { id: victim.id })).toEqual(victim);
});

test.each(TEXTS)("%j finds nothing and adds no header", async (text) => {
  const escaped = encodeURIComponent(text);
  for (const [response, outcome] of [
    [await postRpc(desk.agentUrl, "GetTask", { id: text }, { headers: alice }), "TASK_NOT_FOUND"],
    [
      await postRpc(desk.agentUrl, "tasks/resubscribe", { id: text }, { headers: { ...alice, "A2A-Version": "0.3" } }),
      "TASK_NOT_FOUND",
    ],
    [await fetch(`${desk.agentUrl}/tasks/${escaped}:subscribe`, { headers: alice }), "TASK_NOT_FOUND"],
    [await desk.admin(operator, `/tasks/${escaped}/cancel`, { note: text }), "TASK_NOT_FOUND"],
    [await fetch(`${desk.url}/agents/${escaped}/.well-known/agent-card.json`), "AGENT_NOT_FOUND"],
    [await desk.knock(await issuer.as({ aud: text })), "UNAUTHENTICATED"],
  ]) {
    expect([...response.headers].join()).not.toMatch(/injected/i);
    expect((await readAnswer(response)).outcome, response.url).toBe(outcome);
  }
});

test("a tenant and a subject that join to the same text are someone else", async () => {
  const other = await issuer.as({ sub: "b", org: "acme:jwt:a" });
  expect((await desk.call(other, "ListTasks", {})).tasks).toEqual([]);
  await expect(desk.call(other, "GetTask", { id: victim.id })).rejects.toMatchObject({ code: -32001 });
});
