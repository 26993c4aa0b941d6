import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { beforeAll, expect, test } from "vitest";
import { runCli } from "./support/cli.ts";
import { defer, startDev, startRedis, tempFolder } from "./support/index.ts";
import { cli } from "./support/processes.ts";

let cwd: string;
beforeAll(async () => {
  const redis = await startRedis();
  const { url } = await startDev({ redis });
  cwd = tempFolder({ ".env": `REDIS_URL=${redis.url}\nLONGHAUL_PORT=${new URL(url).port}\nLONGHAUL_CONCURENCY=2\n` });
});

const longhaul = (...args: string[]) => runCli(args, { cwd });

test("send finds the gateway through .env, warns of a misspelt name, and prints only the result", async () => {
  const { status, stdout, stderr } = await longhaul("send", "demo", "chunks", "3");
  expect([status, stdout]).toEqual([0, "0 1 2 \n"]);
  expect(stderr).toMatch(/^warning: LONGHAUL_CONCURENCY .* LONGHAUL_CONCURRENCY\.\nTask \S+\n$/);
});

test("with no terminal a question exits with 3, and tasks answer finishes the task", async () => {
  const asked = await longhaul("send", "demo", "ask", "--json");
  const { taskId, question } = JSON.parse(asked.stdout);
  expect([asked.status, question.id]).toEqual([3, "question 1"]);
  expect(asked.stderr).toContain(`longhaul send demo --task ${taskId} ANSWER`);
  expect(await longhaul("tasks", "answer", taskId, "two", "words")).toMatchObject({ status: 0, stdout: "two words\n" });
});

test("doctor passes with warnings, and names the workers", async () => {
  const { status, stdout } = await longhaul("doctor");
  expect(status).toBe(0);
  expect(stdout).toMatch(/^ok +workers +1 up, with 64 slots, for demo\.$/m);
  expect(stdout).toMatch(/^warning +persistence .*appendfsync no.*\n +Fix: Set `appendfsync always`/m);
});

test("doctor warns once of a misspelt variable", async () => {
  const { stdout, stderr } = await longhaul("doctor");
  expect(`${stdout}${stderr}`.match(/LONGHAUL_CONCURENCY/g)).toHaveLength(1);
  expect(stdout).toMatch(/^warning +settings +LONGHAUL_CONCURENCY/m);
});

test.each([[[]], [["--json"]]])("an export with the flags %j fails if its reader closes early", async (flags) => {
  const child = spawn(process.execPath, [cli, "export", "-", "--live", ...flags], { cwd });
  defer(() => child.kill("SIGKILL"));
  child.stdout.destroy();
  const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, "exit")]);
  expect(status).toBe(2);
  expect(stderr).toMatch(/The export is cut off\.\n$/);
});

test("--json tells a Redis outage from a wrong argument", async () => {
  const gone = await startRedis();
  await gone.kill();
  const codeOf = async (...args: string[]) => JSON.parse((await longhaul(...args, "--json")).stdout).error.code;
  expect(await codeOf("export", "all.jsonl", "--redis-url", gone.url)).toBe("UNAVAILABLE");
  expect(await codeOf("import", "missing.jsonl")).toBe("INVALID_PARAMS");
});

test.each(["send", "tasks", "agents", "doctor"])("the help of %s has examples", async (command) => {
  expect((await longhaul(command, "--help")).stdout).toMatch(new RegExp(`Examples?:[^]*longhaul ${command}`));
});
