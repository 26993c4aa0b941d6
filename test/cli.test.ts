import { beforeAll, expect, test } from "vitest";
import { runCli } from "./support/cli.ts";
import { startDev, startRedis, tempFolder } from "./support/index.ts";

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

test.each(["send", "tasks", "agents", "doctor"])("the help of %s has examples", async (command) => {
  expect((await longhaul(command, "--help")).stdout).toMatch(new RegExp(`Examples?:[^]*longhaul ${command}`));
});
