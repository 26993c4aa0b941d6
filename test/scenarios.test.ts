import { beforeAll, describe, expect, test } from "vitest";
import { counted, expectOneHistory, foldText, forSkill, statesOf } from "./support/agent-client.ts";
import { artifactText, eventually, postRpc, startRedis, userMessage } from "./support/index.ts";
import { createLab } from "./support/lab.ts";

type Gateway = Awaited<ReturnType<typeof lab.gateway>>;
let lab: ReturnType<typeof createLab>;
let a: Gateway;
let b: Gateway;

beforeAll(async () => {
  lab = createLab(await startRedis(), { partitions: 2 });
  [a, b] = await Promise.all([lab.gateway(), lab.gateway(), lab.worker({ env: { LAB_SERIAL: "yes" } })]);
});

const textsOf = (messages: { role: string; parts: { text: string }[] }[]) =>
  messages.filter(({ role }) => role === "ROLE_USER").map(({ parts }) => parts[0].text);

describe.concurrent("replicas", () => {
  test("closing one of three subscriptions leaves the others every event, once and in order", async () => {
    const id = await a.lab.start(forSkill("steps", "three readers"));
    await lab.noted(id, "two");
    const [viaA, viaB, closed] = await Promise.all([a, b, b].map((gateway) => gateway.lab.subscribe(id)));
    closed.close();
    await closed.ended;
    lab.open("three readers");

    for (const frames of await Promise.all([viaA.ended, viaB.ended])) {
      expectOneHistory(frames, "COMPLETED", frames[0].id);
      expect(foldText(frames)).toEqual({ output: "one two three " });
    }
  });

  test("three turns through A, B and A show on both, with every artifact and message", async () => {
    const { id } = await a.lab.send(forSkill("turns", "one"));
    await b.lab.answer(id, "two");
    const task = await a.lab.answer(id, "three");
    expect(Object.values(foldText([{ task }]))).toEqual(["one", "two", "three"]);
    expect(textsOf(task.history)).toEqual(["one", "two", "three"]);
    expect(await b.lab.get(id)).toEqual(task);
  });
});

describe.concurrent("cancel", () => {
  test("a queued task is canceled at once, and never starts", async () => {
    const contextId = "a line of tasks";
    const first = await a.lab.start(forSkill("steps", "line", { contextId }));
    const queued = await a.lab.start(forSkill("quick", "queued", { contextId }));
    expect((await b.lab.cancel(queued)).status.state).toBe("TASK_STATE_CANCELED");

    lab.open("line");
    await a.lab.send(forSkill("quick", "last in line", { contextId }));
    expect((await a.lab.get(first)).status.state).toBe("TASK_STATE_COMPLETED");
    expect(statesOf(await a.lab.log(queued))).toEqual(["SUBMITTED", "CANCELED"]);
    expect(lab.notes(queued)).toEqual([]);
  });

  test("a waiting task is canceled at once, and a late answer is refused", async () => {
    const { id } = await a.lab.send(forSkill("ask"));
    expect((await b.lab.cancel(id)).status.state).toBe("TASK_STATE_CANCELED");
    await expect(a.lab.answer(id, "yes")).rejects.toMatchObject({ code: -32004 });
    expectOneHistory(await a.lab.log(id), "CANCELED");
  });

  test("a second cancel is refused, unless its Idempotency-Key makes it a retry of the first", async () => {
    const { id } = await a.lab.send(forSkill("ask"));
    const keyed = { headers: { "Idempotency-Key": "cancel it" } };
    const canceled = await a.lab.cancel(id, keyed);
    expect(await b.lab.cancel(id, keyed)).toEqual(canceled);
    await expect(b.lab.cancel(id)).rejects.toMatchObject({ code: -32002 });
  });
});

describe.concurrent("streams", () => {
  test("a task runs on, once, when its caller drops the socket after the first event", async () => {
    const reading = await a.lab.stream(forSkill("steps", "dropped"));
    await eventually(() => reading.frames.length > 0);
    reading.close();
    const { id } = (await reading.ended)[0].task;
    lab.open("dropped");
    await b.lab.reaches(id, "COMPLETED");
    expect(lab.notes(id).map(({ what }) => what)).toEqual(["one", "two", "three"]);
  });

  test("after 30 of 100 chunks, the cursor gets exactly the other 70 from another replica", async () => {
    const reading = await a.demo.stream(userMessage("chunks 100 10"));
    const chunks = () => reading.frames.filter((frame) => frame.artifactUpdate);
    await eventually(() => chunks().length >= 30);
    reading.close();

    const rest = await (await b.demo.subscribe(reading.frames[0].task.id, chunks()[29].id)).ended;
    expectOneHistory(rest, "COMPLETED", chunks()[29].id + 1);
    const texts = rest.flatMap((frame) => frame.artifactUpdate?.artifact.parts[0].text ?? []);
    expect(texts.join("")).toBe(counted(100).slice(counted(30).length));
  });

  test("a finished task gives its tail to a cursor, 204 when nothing is left, and an error to no cursor", async () => {
    const { id, metadata } = await a.demo.send(userMessage("chunks 5"));
    expectOneHistory(await (await b.demo.subscribe(id, 4)).ended, "COMPLETED", 5);
    const subscribe = (headers = {}) => postRpc(b.demo.url, "SubscribeToTask", { id }, { headers });
    expect((await subscribe({ "Last-Event-ID": String(metadata.longhaul.lastEventId) })).status).toBe(204);
    expect(await (await subscribe()).json()).toMatchObject({ error: { code: -32004 } });
  });

  test("a streamed answer resumes with its cursor, and one that repeats nothing answers no question", async () => {
    const { id, metadata } = await a.demo.send(userMessage("ask 3"));
    const answer = userMessage("first", { taskId: id });
    const [snapshot] = await (await a.demo.stream(answer)).ended;
    const resumed = await (await b.demo.stream(answer, metadata.longhaul.lastEventId)).ended;
    expect(statesOf(resumed)).toEqual(["WORKING", "INPUT_REQUIRED"]);

    const stranger = await b.demo.stream(userMessage("other", { taskId: id }), snapshot.id);
    await expect(stranger.ended).rejects.toThrow("repeats no earlier one");
    expect(textsOf((await a.demo.get(id)).history)).toEqual(["ask 3", "first"]);
  });
});

describe.concurrent("people", () => {
  test("of two answers at once through two replicas, one is taken and the other refused", async () => {
    for (let round = 0; round < 10; round++) {
      const { id } = await a.lab.send(forSkill("ask"));
      const results = await Promise.allSettled([a.lab.answer(id, "approve"), b.lab.answer(id, "reject")]);
      const winner = results.findIndex(({ status }) => status === "fulfilled");
      expect(results[1 - winner]).toMatchObject({ reason: { code: -32004 } });
      const task = await a.lab.get(id);
      expect(textsOf(task.history)).toEqual(["ask", ["approve", "reject"][winner]]);
      expect(artifactText(task)).toBe(`${["approve", "reject"][winner]} on 1.0.0`);
    }
  });

  test("at auth-required a blocking send returns, and a stream stays open to the end", async () => {
    const message = forSkill("auth", "sign in");
    const { frames, ended } = await a.lab.stream(message);
    const sending = b.lab.send(message);
    lab.open("sign in");
    const { id, status } = await sending;
    expect(status.state).toBe("TASK_STATE_AUTH_REQUIRED");

    await b.lab.answer(id, "token");
    expect(statesOf(await ended)).toEqual(["SUBMITTED", "WORKING", "AUTH_REQUIRED", "WORKING", "COMPLETED"]);
    expect(foldText(frames)).toEqual({ result: "token" });
  });
});

test.concurrent("an executor that throws at once leaves a failed task with the caller's message, and no secret", async () => {
  const task = await a.lab.send(forSkill("throws", "my request"));
  expect(task.status.state).toBe("TASK_STATE_FAILED");
  expect(textsOf(task.history)).toEqual(["my request"]);
  expect(JSON.stringify([task, await a.lab.log(task.id)])).not.toContain("swordfish");
});

test.concurrent("interleaved artifacts keep their order, and replacing one leaves the other", async () => {
  const frames = await (await a.lab.stream(forSkill("interleave"))).ended;
  expect(foldText(frames)).toEqual({ x: "x1 x2 x3 x4", y: "new y" });
  expect(foldText([{ task: await b.lab.get(frames[0].task.id) }])).toEqual(foldText(frames));
});

test.concurrent("a contextId alone starts a new task, which has its own artifacts and reads the earlier turns", async () => {
  const { id, contextId } = await a.lab.send(forSkill("recall", "first"));
  await b.lab.send(forSkill("recall", "second", { contextId }));
  const third = await a.lab.send(forSkill("recall", "third", { contextId }));
  expect(third.id).not.toBe(id);
  expect(third.contextId).toBe(contextId);
  expect(artifactText(third)).toBe("third after [first,second]");
});

test.concurrent("a deadline fails a hung task and an unanswered one, and a wait with no deadline stays", async () => {
  const waiting = await a.lab.send(forSkill("ask"));
  const [hung, unanswered] = await Promise.all(
    ["overdue", "overdueQuestion"].map((name) => a.lab.start(forSkill(name))),
  );
  for (const id of [hung, unanswered]) {
    const { status } = await b.lab.reaches(id, "FAILED");
    expect(status.message.metadata.longhaul.code).toBe("deadline_exceeded");
  }
  expect((await lab.noted(hung, "aborted")).detail).toContain("deadline");
  expect(await b.lab.get(waiting.id)).toEqual(waiting);
});
