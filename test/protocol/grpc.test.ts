import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { credentials, status } from "@grpc/grpc-js";
import { createLonghaul } from "longhaul/server";
import { beforeAll, describe, expect, test } from "vitest";
import { defer, eventually, rpc, spawnProcess, startRedis, tempFolder, userMessage } from "../support/index.ts";
import { rawGrpc, V1, V03 } from "./raw-grpc.ts";
import { labAgent, startEverything } from "./server.ts";

const EXTENSION = "https://example.com/extensions/colour/v1";
const redis = await startRedis();
let prefixes = 0;

async function start(options = {}, clientOptions = {}) {
  const agents = [
    labAgent("lab", { inputModes: ["text/plain", "application/json"], outputModes: ["text/plain"] }),
    labAgent("picky", { protocolVersions: ["1.0"], extensions: [{ uri: EXTENSION, required: true }] }),
    labAgent("plain", { defaultSkill: "only", skills: { only: { description: "Only.", run: () => "plain" } } }),
  ];
  const server = await startEverything(agents, { redisUrl: redis.url, prefix: `p${prefixes++}`, ...options });
  return { ...server, ...rawGrpc(server.grpcAddress, clientOptions) };
}

const saying = (text, fields) => ({ message: userMessage(text, fields) });
const saying03 = (text) => ({ message: { role: "ROLE_USER", content: [{ text }] } });
const textOf = ({ response }) => response.task.artifacts[0].parts[0].text;
const nested = (depth) => (depth === 0 ? "core" : { inner: nested(depth - 1) });

async function grpcInterfaces(url) {
  const response = await fetch(`${url}/.well-known/agent-card.json`, { headers: { "A2A-Version": "1.0" } });
  return (await response.json()).supportedInterfaces.filter(({ protocolBinding }) => protocolBinding === "GRPC");
}

describe("with no authentication", () => {
  let app;
  beforeAll(async () => {
    app = await start();
  });

  test("cards list 1.0 first, and gRPC only where it reaches the agent", async () => {
    const url = app.grpcAddress;
    const [v1, v03] = ["1.0", "0.3"].map((protocolVersion) => ({ url, protocolBinding: "GRPC", protocolVersion }));
    expect(await grpcInterfaces(app.url)).toEqual([v1, v03]);
    expect(await grpcInterfaces(`${app.url}/agents/lab`)).toEqual([{ ...v1, tenant: "lab" }, v03]);
    expect(await grpcInterfaces(`${app.url}/agents/plain`)).toEqual([{ ...v1, tenant: "plain" }]);

    const { supportedInterfaces } = (await app.call(`${V1}GetExtendedAgentCard`, { tenant: "lab" })).response;
    expect(supportedInterfaces.map(({ protocolVersion }) => protocolVersion).join()).toBe("1.0,1.0,1.0,0.3,0.3,0.3");
    expect(supportedInterfaces[0].url).toBe(`${app.url}/agents/lab`);
  });

  test("the tenant field names the agent wherever the address does not", async () => {
    const request = () => ({ ...saying("hello"), tenant: "plain" });
    const overRpc = async (path) => textOf({ response: await rpc(app.url + path, "SendMessage", request()) });
    expect(textOf(await app.call(`${V1}SendMessage`, request()))).toBe("plain");
    expect(await overRpc("/a2a")).toBe("plain");
    expect(await overRpc("/agents/lab")).toBe("hello");

    const init = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(saying("x")) };
    const response = await (await fetch(`${app.url}/a2a/plain/message:send`, init)).json();
    expect(textOf({ response })).toBe("plain");
  });

  test("0.3 names the agent in metadata, and gets the public card of one that has no other", async () => {
    const metadata = { "longhaul-agent": "plain" };
    expect(textOf(await app.call(`${V03}SendMessage`, saying03("hello"), metadata))).toBe("plain");
    expect((await app.call(`${V03}GetAgentCard`, {}, metadata)).response).toMatchObject({
      name: "plain",
      preferredTransport: "JSONRPC",
    });
  });

  const { NOT_FOUND, INVALID_ARGUMENT, FAILED_PRECONDITION } = status;
  const image = { parts: [{ raw: "AAAA", mediaType: "image/png" }] };
  const wantsImage = { ...saying("x"), configuration: { acceptedOutputModes: ["image/png"] } };
  test.each([
    ["TASK_NOT_FOUND", NOT_FOUND, `${V1}GetTask`, { id: "missing" }, {}],
    ["TASK_NOT_FOUND", NOT_FOUND, `${V03}TaskSubscription`, { name: "tasks/missing" }, {}],
    ["AGENT_NOT_FOUND", NOT_FOUND, `${V1}ListTasks`, { tenant: "nobody" }, {}],
    ["CONTENT_TYPE_NOT_SUPPORTED", INVALID_ARGUMENT, `${V1}SendMessage`, saying("", image), {}],
    ["CONTENT_TYPE_NOT_SUPPORTED", INVALID_ARGUMENT, `${V1}SendStreamingMessage`, wantsImage, {}],
    ["EXTENSION_SUPPORT_REQUIRED", FAILED_PRECONDITION, `${V1}SendMessage`, { ...saying("x"), tenant: "picky" }, {}],
    ["UNSUPPORTED_OPERATION", FAILED_PRECONDITION, `${V1}GetExtendedAgentCard`, { tenant: "plain" }, {}],
    ["VERSION_NOT_SUPPORTED", FAILED_PRECONDITION, `${V1}ListTasks`, {}, { "a2a-version": "9.9" }],
    ["VERSION_NOT_SUPPORTED", FAILED_PRECONDITION, `${V1}ListTasks`, {}, { "a2a-version": "0.3" }],
    ["VERSION_NOT_SUPPORTED", FAILED_PRECONDITION, `${V03}GetAgentCard`, {}, { "longhaul-agent": "picky" }],
    ["INVALID_PARAMS", INVALID_ARGUMENT, `${V1}ListTasks`, { pageSize: 0 }, {}],
    ["INVALID_REQUEST", INVALID_ARGUMENT, `${V1}GetTask`, undefined, {}],
    ["INVALID_REQUEST", INVALID_ARGUMENT, `${V1}SendMessage`, saying("x", { metadata: nested(63) }), {}],
    ["PARSE_ERROR", INVALID_ARGUMENT, `${V1}GetTask`, Buffer.from([0x12, 0x05, 0x41]), {}],
    ["PARSE_ERROR", INVALID_ARGUMENT, `${V1}GetTask`, Buffer.from([0x12, 0x01, 0xff]), {}],
  ])("%s goes out as status %i with an ErrorInfo (%s)", async (reason, code, path, request, metadata) => {
    const result = await app.call(path, request, metadata);
    expect(result).toMatchObject({ code, messages: [] });
    expect(result.details[0]).toMatchObject({
      "@type": "type.googleapis.com/google.rpc.ErrorInfo",
      domain: "a2a-protocol.org",
      reason,
    });
  });

  test("wrong fields are listed in a BadRequest, the same on JSON-RPC", async () => {
    const request = saying("", { parts: [] });
    const { details } = await app.call(`${V1}SendMessage`, request);
    expect(details[1]).toMatchObject({ fieldViolations: [{ field: "message.parts" }] });
    const { data } = await rpc(`${app.url}/a2a`, "SendMessage", request).catch((error) => error);
    expect(data).toMatchObject([
      details[0],
      { "@type": details[1]["@type"], fieldViolations: [{ field: "message.parts" }] },
    ]);
  });

  test("a status stays within the 8 KB of trailers that clients take", async () => {
    const { code, message, trailers } = await app.call(`${V1}GetTask`, { id: "語".repeat(256) });
    expect(code).toBe(NOT_FOUND);
    expect(encodeURI(message).length + trailers["grpc-status-details-bin"].toString("base64").length).toBeLessThan(
      7000,
    );
  });

  test("extensions are asked for and confirmed in metadata", async () => {
    const metadata = { "a2a-version": "1.0.1", "a2a-extensions": `urn:unknown,${EXTENSION}` };
    const result = await app.call(`${V1}SendMessage`, { ...saying("extensions"), tenant: "picky" }, metadata);
    expect(textOf(result)).toBe(EXTENSION);
    expect(result.headers["a2a-extensions"]).toBe(EXTENSION);
  });

  test("all data that JSON-RPC accepts can be read over gRPC", async () => {
    const values = [
      null,
      0,
      false,
      "",
      [],
      {},
      [1.5, [null]],
      JSON.parse('{"__proto__":{"a":1}}'),
      nested(58),
      "\\ud83d",
    ];
    const parts = [{ text: "" }, ...values.map((data) => ({ data })), { text: "half \ud83d" }];
    const { task } = await rpc(`${app.url}/a2a`, "SendMessage", saying("", { parts }));
    const { response } = await app.call(`${V1}GetTask`, { id: task.id });
    expect(JSON.stringify(response.history[0].parts)).toBe(JSON.stringify(parts.with(-1, { text: "half \ufffd" })));
  });

  test("a request that is repeated with last-event-id resumes, and a deadline leaves the task alone", async () => {
    const request = saying("chunks 3");
    const { messages } = await app.call(`${V1}SendStreamingMessage`, request);
    const resume = (cursor) => app.call(`${V1}SendStreamingMessage`, request, { "last-event-id": String(cursor) });
    expect((await resume(3)).messages).toEqual(messages.slice(3));
    expect(await resume(messages.length)).toMatchObject({ code: status.OK, messages: [] });
    expect((await resume(messages.length + 1)).reason).toBe("INVALID_PARAMS");

    const { id } = (await app.call(`${V1}SendMessage`, saying("ask"))).response.task;
    const cut = await app.call(`${V1}SubscribeToTask`, { id }, {}, { deadline: Date.now() + 100 });
    expect(cut.code).toBe(status.DEADLINE_EXCEEDED);
    expect(textOf(await app.call(`${V1}SendMessage`, saying("teal", { taskId: id })))).toBe("teal");
  });

  test("a foreign authority is refused, as a foreign Host is", async () => {
    const { call } = rawGrpc(app.grpcAddress, { "grpc.default_authority": "other.example" });
    expect(await call(`${V1}ListTasks`, {})).toMatchObject({ code: status.PERMISSION_DENIED });
  });

  test("it listens on loopback only, and says so when its port is taken", async () => {
    const port = Number(app.grpcAddress.split(":")[1]);
    const options = { redisUrl: redis.url, logLevel: "silent", publicUrl: "https://example.com/ai" };
    const longhaul = await createLonghaul(options);
    defer(() => longhaul.close());
    await expect(longhaul.startGrpc({ host: "0.0.0.0", port: 0 })).rejects.toThrow(/loopback only/);
    await expect(longhaul.startGrpc({ port })).rejects.toThrow(/Cannot listen on .* for gRPC: .*already in use/);
    await expect(app.longhaul.startGrpc({ port: 0 })).rejects.toThrow(/needs publicUrl/);
  });
});

test("calls are authenticated as HTTP requests are, and a stream ends with its credential", async () => {
  const app = await start({
    authenticate(request) {
      const [subject, lifetime = 600_000] = request.headers.get("Authorization")?.split(" ").slice(1) ?? [];
      return subject && { subject, expiresAt: new Date(Date.now() + Number(lifetime)) };
    },
  });
  const refused = await app.call(`${V1}GetTask`, Buffer.from("not even protobuf"));
  expect(refused).toMatchObject({ code: status.UNAUTHENTICATED, reason: "UNAUTHENTICATED" });
  expect(refused.trailers["www-authenticate"]).toMatch(/^Bearer/);

  const ann = { authorization: "User ann" };
  const { id } = (await app.call(`${V1}SendMessage`, saying("ask"), ann)).response.task;
  expect((await rpc(`${app.url}/a2a`, "GetTask", { id }, { headers: ann })).id).toBe(id);
  expect((await app.call(`${V1}GetTask`, { id }, { authorization: "User bob" })).reason).toBe("TASK_NOT_FOUND");
  const lapsed = await app.call(`${V1}SubscribeToTask`, { id }, { authorization: "User ann 1000" });
  expect(lapsed).toMatchObject({ code: status.UNAUTHENTICATED, messages: [{ task: { id } }] });
});

test("a drain ends streams with UNAVAILABLE and the time to retry", async () => {
  const app = await start();
  const { id } = (await app.call(`${V1}SendMessage`, saying("ask"))).response.task;
  const stream = app.open(`${V1}SubscribeToTask`, { id });
  await eventually(() => stream.messages.length > 0);
  await app.longhaul.close();
  expect(await stream.ended).toMatchObject({
    code: status.UNAVAILABLE,
    details: [{ reason: "UNAVAILABLE", metadata: { taskId: id } }, { retryDelay: "1s" }],
  });
});

test("gRPC serves the gateway's certificate, and refuses plain text where HTTPS is required", async () => {
  const pem = join(tempFolder(), "cert.pem");
  const key = `${pem}.key`;
  const subject = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"];
  const curve = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes"];
  execFileSync("openssl", ["req", "-x509", ...curve, ...subject, "-keyout", key, "-out", pem], { stdio: "ignore" });
  const client = { tls: credentials.createSsl(readFileSync(pem)), "grpc.ssl_target_name_override": "localhost" };
  const secure = await start({ tlsCert: pem, tlsKey: key, requireHttps: true }, client);
  expect(textOf(await secure.call(`${V1}SendMessage`, saying("hello")))).toBe("hello");

  const plain = await start({ requireHttps: true });
  expect((await plain.call(`${V1}ListTasks`, {})).code).toBe(status.PERMISSION_DENIED);
});

test("behind a proxy, cards give the public addresses", async () => {
  const app = await start({ publicUrl: "https://example.com/ai", grpcPublicAddress: "grpc.example.com:443" });
  const { supportedInterfaces } = (await app.call(`${V1}GetExtendedAgentCard`, {})).response;
  const urls = new Set(supportedInterfaces.map(({ url }) => url));
  expect([...urls]).toEqual(["https://example.com/ai/a2a", "grpc.example.com:443"]);
});

test("gRPC's libraries are loaded only once it is served", async () => {
  const server = createRequire(import.meta.url).resolve("longhaul/server");
  const program = `
    const { createLonghaul } = await import(${JSON.stringify(server)});
    const longhaul = await createLonghaul({ logLevel: "silent", publicUrl: "https://example.com" });
    const loaded = () => Object.keys(require.cache).some((file) => /grpc-js|protobufjs/.test(file));
    await longhaul.startGateway({ port: 0 });
    const before = loaded();
    await longhaul.startGrpc({ port: 0 });
    console.log(before, loaded());
    await longhaul.close();`;
  const child = spawnProcess(process.execPath, { redis, args: ["-e", `(async () => {${program}})()`] });
  expect([await child.exited, child.output()]).toEqual([0, "false true\n"]);
});
