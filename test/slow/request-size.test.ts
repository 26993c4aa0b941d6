import { randomBytes } from "node:crypto";
import { status } from "@grpc/grpc-js";
import { beforeAll, expect, test } from "vitest";
import { connect, WAYS } from "../protocol/official-clients.ts";
import { rawGrpc, V1 } from "../protocol/raw-grpc.ts";
import { labAgent, startEverything } from "../protocol/server.ts";
import { rpc, userMessage } from "../support/index.ts";

const file = randomBytes(5 * 1024 * 1024);
let server;

beforeAll(async () => {
  server = await startEverything([labAgent("lab"), labAgent("unused")]);
});

const sending = (bytes) => ({ message: userMessage("", { parts: [{ raw: bytes.toString("base64") }] }) });
const unusedTasks = async () => (await rpc(`${server.url}/agents/unused`, "ListTasks", {})).totalSize;

async function expectFileAt(link) {
  expect(file.equals(Buffer.from(await (await fetch(link)).arrayBuffer()))).toBe(true);
}

test.each(WAYS)("a 5 MB file comes back whole, by a link, on $name", async (way) => {
  const client = await connect(server.url, way);
  await expectFileAt(client.linkOf(await client.send("", { file })));
});

test("on gRPC a 5 MB file comes back whole, and one past the limit is refused and makes no task", async () => {
  const { call } = rawGrpc(server.grpcAddress);
  const { response } = await call(`${V1}SendMessage`, sending(file));
  await expectFileAt(response.task.artifacts[0].parts[0].url);

  const refused = await call(`${V1}SendMessage`, { ...sending(Buffer.alloc(17 * 1024 * 1024)), tenant: "unused" });
  expect(refused).toMatchObject({ code: status.RESOURCE_EXHAUSTED, message: expect.stringContaining("16777216") });
  expect(await unusedTasks()).toBe(0);
});

test.each([
  ["JSON-RPC", "Content-Length"],
  ["JSON-RPC", "chunks"],
  ["REST", "Content-Length"],
  ["REST", "chunks"],
])("on %s a body past the limit, sent with %s, gets a readable 413 and makes no task", async (binding, framing) => {
  const params = sending(Buffer.alloc(13 * 1024 * 1024));
  const json = JSON.stringify(binding === "REST" ? params : { jsonrpc: "2.0", id: 1, method: "SendMessage", params });
  const response = await fetch(`${server.url}/agents/unused${binding === "REST" ? "/message:send" : ""}`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: framing === "chunks" ? new Blob([json]).stream() : json,
    duplex: "half",
  });
  expect(response.status).toBe(413);
  expect((await response.json()).error.message).toMatch(/limit of 16 MiB/);
  expect(await unusedTasks()).toBe(0);
});
