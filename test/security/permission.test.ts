import { describe, expect, test } from "vitest";
import { artifactText, eventually, postRpc, readSse, rpc, startRedis, userMessage } from "../support/index.ts";
import { deskAgent, openDesk, readAnswer } from "./desk.ts";
import { inSeconds, startIssuer } from "./issuer.ts";

const issuer = await startIssuer();
const agents = [
  deskAgent(),
  deskAgent({ name: "vault", scopes: ["vault"] }),
  deskAgent({ name: "solo", selfApproval: true }),
];
const desk = await openDesk(await startRedis(), { ...issuer.settings, jwtTenantClaim: "org" }, agents);
const fanout = await desk.longhaul.startFanout();

const someone = (sub, claims = {}) => issuer.as({ sub, org: "acme", ...claims });
const alice = await someone("alice");
const resultOf = async (task) => JSON.parse(artifactText(await task));

test.each([
  ["another caller", { sub: "bob" }],
  ["a namesake in another tenant", { org: "globex" }],
])("%s shares no context, reference, list or idempotency key", async (contextId, claims) => {
  const other = await someone("alice", claims);
  const retry = { "Idempotency-Key": contextId };
  const first = await desk.send({ ...alice, ...retry }, "recall", { contextId });
  const fields = { contextId, referenceTaskIds: [first.id] };
  expect(await desk.call(other, "ListTasks", { contextId })).toMatchObject({ tasks: [], totalSize: 0 });

  expect(await resultOf(desk.send(other, "recall", fields))).toEqual({ turns: 0, referenced: 0 });
  expect((await desk.send({ ...other, ...retry }, "recall", { contextId })).id).not.toBe(first.id);
  expect(await resultOf(desk.send(alice, "recall", fields))).toEqual({ known: "jwt:alice", turns: 1, referenced: 1 });
});

test("an agent's scopes are needed for all that is asked of it", async () => {
  const list = (headers) => postRpc(`${desk.url}/agents/vault`, "ListTasks", {}, { headers });
  const refused = await list(await someone("alice", { roles: ["admin"], scope: "vaults" }));
  expect(refused.status).toBe(403);
  expect(refused.headers.get("WWW-Authenticate")).toContain('error="insufficient_scope", scope="vault"');
  expect((await list(await someone("alice", { scope: "email vault" }))).status).toBe(200);
});

test("a skill's scopes are needed to start it and to answer it", async () => {
  const scoped = await someone("alice", { scope: "refunds:write" });
  const refund = { metadata: { skill: "refund" } };
  const refusal = { status: 403, message: expect.stringContaining("refunds:write") };
  await expect(desk.send(alice, "ask", refund)).rejects.toMatchObject(refusal);
  const { id: taskId } = await desk.send(scoped, "ask", refund);
  await expect(desk.send(alice, "yes", { taskId })).rejects.toMatchObject(refusal);
  expect(artifactText(await desk.send(scoped, "yes", { taskId }))).toBe("yes");
});

describe("approvals", () => {
  const decide = async (headers, id, body) => (await desk.admin(headers, `/tasks/${id}/resume`, body)).status;
  const operator = (sub, ...roles) => someone(sub, { roles: ["operator", ...roles] });

  test("one that requires a role takes an operator who has it in the task's tenant", async () => {
    const id = await desk.awaitingApproval(alice, { role: "finance" });
    for (const approver of [
      operator("otto"),
      someone("ada", { roles: ["admin"] }),
      someone("fay", { roles: ["finance"] }),
      someone("gus", { org: "hq", roles: ["operator:global", "finance"] }),
    ]) {
      expect([await decide(await approver, id), await decide(await approver, id, { approved: false })]).toEqual([
        403, 403,
      ]);
    }
    expect(await decide(await operator("fay", "finance"), id)).toBe(200);
    const decision = await eventually(() => resultOf(desk.call(alice, "GetTask", { id })));
    expect(decision).toMatchObject({ approved: true, by: "jwt:fay" });
  });

  test("nobody approves their own task, as an operator or with a message, though they may decline it", async () => {
    const ada = await someone("ada", { roles: ["admin:global"] });
    const id = await desk.awaitingApproval(ada);
    for (const body of [{}, { approved: true }, { waitId: "approval" }]) expect(await decide(ada, id, body)).toBe(403);
    const answer = { taskId: id, metadata: { longhaul: { questionId: "approval" } } };
    await expect(desk.send(ada, "yes", answer)).rejects.toThrow();
    expect(await decide(ada, id, { approved: false })).toBe(200);
    expect(await eventually(() => resultOf(desk.call(ada, "GetTask", { id })))).toMatchObject({ approved: false });
  });

  test("unless the agent allows it", async () => {
    const headers = await operator("otto");
    const request = { message: userMessage("approve"), configuration: { returnImmediately: true } };
    const { task } = await rpc(`${desk.url}/agents/solo`, "SendMessage", request, { headers });
    await eventually(async () => (await decide(headers, task.id, { approved: true })) === 200);
  });
});

test.concurrent.each([
  ["gateway", desk.url],
  ["fanout", fanout.url],
])("a stream on a %s ends with its token, and a new token resumes it", async (_, url) => {
  const { id } = await desk.send(alice, "ask");
  const subscribe = (headers, cursor) =>
    postRpc(`${url}/agents/desk`, "SubscribeToTask", { id }, { headers: { ...headers, "Last-Event-ID": cursor } });
  const exp = inSeconds(4);
  const brief = await someone("alice", { exp });

  const before = await readSse(await subscribe(brief, "0"));
  expect(Date.now()).toBeGreaterThanOrEqual(exp * 1000);
  expect(before.pop().data.error.data[0].reason).toBe("UNAUTHENTICATED");
  const cursor = before.at(-1).id;
  expect((await readAnswer(await subscribe(brief, cursor))).status).toBe(401);

  const resumed = await subscribe(alice, cursor);
  await desk.send(alice, "yes", { taskId: id });
  expect([...before, ...(await readSse(resumed))]).toEqual(await readSse(await subscribe(alice, "0")));
});

test.concurrent("a blocking send gives the task as it stands when its token expires", async () => {
  const task = await desk.send(await someone("alice", { exp: inSeconds(4) }), "approve");
  expect(task.metadata.longhaul.state).toBe("paused");
});
