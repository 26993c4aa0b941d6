import { randomUUID } from "node:crypto";
import { beforeAll, describe, expect, test } from "vitest";
import { eventually, rpc, sendText } from "../support/index.ts";
import { labAgent, startEverything } from "./server.ts";

let server;

beforeAll(async () => {
  server = await startEverything(
    ["lab", "busy", "other"].map((name) => labAgent(name)),
    { partitions: 4 },
  );
});

const idsOf = (tasks) => tasks.map(({ id }) => id);
const timeOf = ({ status }) => Date.parse(status.timestamp);
const list = (agent, filters) => rpc(`${server.url}/agents/${agent}`, "ListTasks", filters);

/** Sends a text once the clock has moved on, so that no two tasks have the same time. */
async function sendNext(agent, text, fields) {
  const task = await sendText(`${server.url}/agents/${agent}`, text, fields);
  await eventually(() => Date.now() > timeOf(task) + 1, { interval: 1 });
  return task;
}

async function walk(agent, filters, betweenPages = async () => {}) {
  const tasks = [];
  let pageToken = "";
  do {
    const page = await list(agent, { ...filters, pageToken });
    tasks.push(...page.tasks);
    pageToken = page.nextPageToken;
    await betweenPages(tasks);
  } while (pageToken !== "");
  return tasks;
}

describe("of eight tasks in two contexts and two states", () => {
  /** Newest first. */
  const tasks = [];
  beforeAll(async () => {
    for (let index = 0; index < 8; index++) {
      tasks.unshift(await sendNext("lab", index % 4 < 2 ? "ask" : "hello", { contextId: index % 2 ? "odd" : "even" }));
    }
    await sendText(`${server.url}/agents/lab`, "reply", { contextId: "odd" });
    await sendNext("other", "hello", { contextId: "odd" });
  });

  test("every combination of filters gives just its tasks, newest first, at any page size", async () => {
    const times = [undefined, tasks[4].status.timestamp, "0001-01-01T00:00:00Z", "9999-01-01T00:00:00Z"];
    for (const contextId of [undefined, "odd", "none"]) {
      for (const status of [undefined, "TASK_STATE_COMPLETED", "TASK_STATE_INPUT_REQUIRED", "TASK_STATE_FAILED"]) {
        for (const statusTimestampAfter of times) {
          const filters = { contextId, status, statusTimestampAfter };
          const expected = tasks
            .filter((task) => task.contextId === (contextId ?? task.contextId))
            .filter((task) => task.status.state === (status ?? task.status.state))
            .filter((task) => !statusTimestampAfter || timeOf(task) >= Date.parse(statusTimestampAfter));
          const page = await list("lab", filters);
          expect({ filters, ...page, tasks: idsOf(page.tasks) }).toEqual({
            filters,
            tasks: idsOf(expected),
            totalSize: expected.length,
            pageSize: 50,
            nextPageToken: "",
          });
          if (expected.length > 1)
            expect(idsOf(await walk("lab", { ...filters, pageSize: 2 }))).toEqual(idsOf(expected));
        }
      }
    }
  });

  test("artifacts come only when asked for, and history as far as asked for", async () => {
    const [plain] = (await list("lab", { historyLength: 0 })).tasks;
    expect(Object.keys(plain).sort()).toEqual(["contextId", "id", "metadata", "status"]);
    const full = (await list("lab", { includeArtifacts: true, historyLength: 1 })).tasks;
    expect(full.map(({ artifacts }) => artifacts)).toEqual(tasks.map(({ artifacts }) => artifacts ?? []));
    expect(full.map(({ history }) => history)).toEqual(tasks.map(({ history }) => history.slice(-1)));
  });

  test("REST takes the filters as a query, and 0.3 gets a bare list", async () => {
    const get = async (path) => (await fetch(`${server.url}/agents/lab${path}`)).json();
    const page = await get("/tasks?contextId=odd&status=TASK_STATE_COMPLETED&pageSize=1&includeArtifacts=true");
    expect(page).toMatchObject({ tasks: [{ id: tasks[0].id, artifacts: tasks[0].artifacts }], totalSize: 2 });
    expect(idsOf(await get("/v1/tasks"))).toEqual(idsOf(tasks));
  });
});

test.each([
  { pageSize: 0 },
  { pageSize: 101 },
  { historyLength: -1 },
  { status: "RUNNING" },
  { pageToken: "nonsense" },
  { statusTimestampAfter: "yesterday" },
])("%j is refused, by name", async (filters) => {
  const message = expect.stringContaining(Object.keys(filters)[0]);
  await expect(list("lab", filters)).rejects.toMatchObject({ code: -32602, message });
});

test.each([false, true])(
  "while tasks come and change, a cursor repeats none and skips no other (one context: %s)",
  async (oneContext) => {
    const contextId = oneContext ? randomUUID() : undefined;
    const url = `${server.url}/agents/busy`;
    // Sent at once, so that some share a millisecond.
    await Promise.all(Array.from({ length: 12 }, () => sendText(url, "ask", { contextId })));
    const before = (await list("busy", { contextId })).tasks;
    const moved = before.findLast(({ status }) => status.state === "TASK_STATE_INPUT_REQUIRED");
    await eventually(() => Date.now() > timeOf(before[0]) + 1, { interval: 1 });

    const walked = await walk("busy", { contextId, pageSize: 5 }, async (sofar) => {
      if (sofar.length !== 5) return;
      await sendText(url, "hello", { contextId });
      // One is the cursor's own task, and one has yet to be listed. Both go to the front.
      for (const { id } of [sofar.at(-1), moved]) await rpc(url, "CancelTask", { id });
    });
    expect(idsOf(walked)).toEqual(idsOf(before).filter((id) => id !== moved.id));
  },
);
