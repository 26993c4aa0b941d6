import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { startSdkAgent } from "../client/sdk-servers.ts";
import { type CliOptions, runCli } from "../support/cli.ts";
import {
  cli,
  defer,
  eventually,
  fixture,
  spawnLonghaul,
  startGateway,
  startRedis,
  startWorker,
  tempFolder,
} from "../support/index.ts";
import { serve } from "../support/serve.ts";
import { shellWord } from "../support/source/processes.ts";
import { createClient } from "../support/source/protocol.ts";

let redis;
let env: Record<string, string>;
let callerKey: string;

beforeAll(async () => {
  redis = await startRedis();
  const key = async (...args: string[]) =>
    (await runCli(["keys", "create", ...args], { env: { REDIS_URL: redis.url } })).stdout.trim();
  const [{ url }, admin, caller] = await Promise.all([
    startGateway({ redis, args: ["--api-keys"] }),
    key("boss", "--role", "admin"),
    key("guest"),
    startWorker({ redis, args: ["--demo", fixture("clerk.ts")] }),
  ]);
  env = { LONGHAUL_URL: url, LONGHAUL_TOKEN: admin };
  callerKey = caller;
});

const longhaul = (args: string[], options: CliOptions = {}) =>
  runCli(args, { ...options, env: { ...env, ...options.env } });
const json = async (...args: string[]) => JSON.parse((await longhaul([...args, "--json"])).stdout);
const demo = () => createClient(`${env.LONGHAUL_URL}/agents/demo`, { token: callerKey });

async function waitingTask(text: string) {
  const stream = demo().stream(text);
  for await (const { taskId, event } of stream) if (/paused|INPUT_REQUIRED/.test(JSON.stringify(event))) return taskId;
}

/** Runs the command at a real terminal, which util-linux's `script` makes. */
function atTerminal(...args: string[]) {
  const command = `exec ${[process.execPath, cli, ...args].map(shellWord).join(" ")}`;
  const child = spawn("script", ["-qec", command, "/dev/null"], {
    cwd: tempFolder(),
    env: { ...process.env, ...env, NO_COLOR: "1" },
  });
  defer(() => child.kill("SIGKILL"));
  let screen = "";
  child.stdout.on("data", (chunk) => {
    screen += chunk;
  });
  return {
    screen: () => screen,
    exited: once(child, "close").then(([status]) => status),
    async type(after: RegExp, keys: string) {
      await eventually(() => expect(screen).toMatch(after));
      child.stdin.write(keys);
    },
  };
}

test("at a terminal, send streams, shows no escape of the agent's, and asks until the answer fits", async () => {
  const terminal = atTerminal("send", "clerk", "go", "--skill", "form");
  await terminal.type(/so far.*Which size\?.*must fit.*> /s, "large\r");
  await terminal.type(/large.*size.*> /s, '{"size":42}\r');
  expect(await terminal.exited).toBe(0);
  expect(terminal.screen()).toContain("size 42");
  expect(terminal.screen().match(/so far.{9}/g)).toEqual(["so far\\u{1b}[2J"]);
});

test("an export to a terminal escapes a caller's control characters", async () => {
  await demo().send("before\u009b2Jafter");
  const terminal = atTerminal("export", "-", "--live", "--no-files", "--redis-url", redis.url);
  expect(await terminal.exited).toBe(0);
  expect(terminal.screen()).toContain("before\\u009b2Jafter");
  expect(terminal.screen()).not.toContain("\u009b");
});

test("Ctrl-C at a question leaves the task open, and says how to pick it up", async () => {
  const terminal = atTerminal("send", "demo", "ask");
  await terminal.type(/> /, "\x03");
  expect(await terminal.exited).toBe(130);
  const [, words] = terminal.screen().match(/Pick it up with: longhaul (.*)\r/);
  expect(await longhaul([...words.split(" "), "-"], { input: "later\n" })).toMatchObject({
    status: 0,
    stdout: "later\n",
  });
});

test("a pipe gets only the text that stands, and --stream marks what was withdrawn", async () => {
  const send = ["send", "clerk", "go", "--skill", "retry"];
  const [piped, streamed] = await Promise.all([longhaul(send), longhaul([...send, "--stream"])]);
  expect(piped.stdout).toBe("final\n");
  expect(piped.stderr).toContain("Writing (1/2)");
  expect(streamed.stdout).toBe("draft\nfinal\n");
  expect(streamed.stderr).toContain("withdrew");
});

test("files and data go with a message, and --save brings files back without replacing any", async () => {
  const cwd = tempFolder({ "out/bill.pdf": "mine", "bill.pdf": "%PDF", "order.json": '\ufeff{"order":7}\r\n' });
  const large = randomBytes(9 * 1024 * 1024);
  writeFileSync(join(cwd, ".large"), large);
  const args = ["send", "demo", "-d", "@order.json", "-f", "bill.pdf", "-f", ".large", "--save", "out", "--json"];
  const { data, artifacts } = JSON.parse((await longhaul(args, { cwd })).stdout);
  expect([data, artifacts[0].parts[1].mediaType]).toEqual([{ order: 7 }, "application/pdf"]);
  const saved = (name: string) => readFileSync(join(cwd, "out", name));
  expect(readdirSync(join(cwd, "out")).sort()).toEqual(["_large", "bill-2.pdf", "bill.pdf"]);
  expect([`${saved("bill.pdf")}`, `${saved("bill-2.pdf")}`, saved("_large").equals(large)]).toEqual([
    "mine",
    "%PDF",
    true,
  ]);
});

test("send reaches another agent, which gets a token only from --token", async () => {
  const { url, server } = await startSdkAgent("0.3");
  const seen = new Set();
  server.on("request", ({ headers }) => seen.add(`${headers.authorization} ${headers["x-team"]}`));
  expect(await longhaul(["send", url, "3"])).toMatchObject({ status: 0, stdout: "0 1 2 \n" });
  expect(await longhaul(["send", url, "fail", "--token", "theirs", "-H", "X-Team: a"])).toMatchObject({ status: 2 });
  expect([...seen]).toEqual(["undefined undefined", "Bearer theirs a"]);
});

test("an approval is found in the inbox, declined, and watched to its end across a gateway's restart", async () => {
  const id = await waitingTask("approve");
  expect((await longhaul(["tasks", "inbox"])).stdout).toMatch(
    new RegExp(`${id} +operator +demo .* Approve the demo task\\?`),
  );
  const gateway = await startGateway({ redis, args: ["--api-keys"] });
  const watch = spawnLonghaul("tasks", { args: ["watch", id, "--url", gateway.url], env });
  await watch.waitFor(/It waits for an operator/);
  await gateway.kill();
  expect((await longhaul(["tasks", "resume", id, "--decline", "--note", "Too much"])).status).toBe(0);
  await startGateway({ redis, args: ["--api-keys", "--port", new URL(gateway.url).port] });
  expect(await watch.exited).toBe(0);
  expect(watch.output()).toContain("declined: Too much\n");
  expect(watch.output().match(/ (created|wait-closed) /g)).toEqual([" created ", " wait-closed "]);
});

test("another's question cannot be answered, and its task can be paused, shown and canceled", async () => {
  const id = await waitingTask("ask");
  expect((await json("tasks", "answer", id, "mine")).error).toMatchObject({
    code: "PERMISSION_DENIED",
    message: expect.stringContaining("key:guest"),
  });
  expect(await json("tasks", "pause", id, "--note", "a\u001b[2Jb\u009b")).toMatchObject({ held: true });
  const { stdout } = await longhaul(["tasks", "show", id]);
  expect(stdout).toMatch(/^State +paused\. An operator paused it.*^Waits\n +question +question 1 /ms);
  expect(stdout).not.toMatch(/(?!\n)\p{Cc}/u);
  const canceled = await longhaul(["tasks", "cancel", "unknown", id]);
  expect([canceled.status, canceled.stdout]).toEqual([1, `${id}  canceled  It was canceled.\n`]);
});

test("a list goes through pages and filters, and a rerun that fails again is watched to exit code 2", async () => {
  const agent = demo();
  await Promise.all(Array.from({ length: 103 }, () => agent.send("fail").catch(() => {})));
  const failed = await json("tasks", "--state", "Failed", "--since", "1h", "--limit", "102");
  expect(new Set(failed.map(({ id, state }) => state === "failed" && id)).size).toBe(102);
  const rerun = await json("tasks", "rerun", failed[0].id);
  const { status, stdout } = await longhaul(["tasks", "watch", rerun.id, "--json"]);
  expect([status, JSON.parse(stdout.split("\n")[0]).details.rerunOf]).toEqual([2, failed[0].id]);
});

test("agents lists the agents for anyone, and their workers for a viewer", async () => {
  expect(await json("agents")).toMatchObject([
    { name: "clerk", workers: 1 },
    { name: "demo", workers: 1 },
  ]);
  expect((await longhaul(["agents", "--token", callerKey])).stdout).toMatch(/^demo +1\.0\.0 +\? /m);
});

test("a wrong key, a server that is no gateway and one that is down each have their message and exit code", async () => {
  const other = await serve((_, response) => response.end("<html>"));
  const down = await serve((request) => request.socket.destroy());
  const results = await Promise.all(
    [
      ["--token", "wrong"],
      ["--url", other.url],
      ["--url", down.url],
    ].map((flags) => longhaul(["tasks", ...flags])),
  );
  expect(results).toMatchObject([
    { status: 1, stderr: expect.stringContaining("--token") },
    { status: 1, stderr: expect.stringContaining("does not answer as a Longhaul gateway") },
    { status: 4, stderr: expect.stringContaining("Check that the server runs") },
  ]);
});

test("doctor checks the gateway too, goes on past a Redis that is down, and hides its password", async () => {
  const down = await startRedis();
  await down.kill();
  const REDIS_URL = `redis://:hunter2@127.0.0.1:${down.port}`;
  const { status, stdout } = await longhaul(["doctor", "--json", "--token", callerKey], { env: { REDIS_URL } });
  expect([status, stdout.includes("hunter2")]).toEqual([2, false]);
  expect(JSON.parse(stdout).findings).toMatchObject([
    { check: "redis", status: "problem" },
    { check: "gateway", status: "ok" },
    { check: "authentication" },
  ]);
});
