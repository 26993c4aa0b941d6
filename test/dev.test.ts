import { execSync } from "node:child_process";
import { readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  agentSource,
  artifactText,
  eventually,
  rpc,
  runLonghaul,
  sendText,
  startDev,
  startRedis,
  type TestProcess,
  tempFolder,
  userMessage,
  writeFiles,
} from "./support/index.ts";

async function printedCurl(dev: TestProcess) {
  const [command] = await dev.waitFor(/curl .*\\\n.*\n/);
  return () => execSync(command, { encoding: "utf8", stdio: "pipe", env: { ...process.env, no_proxy: "*" } });
}

async function devWith(files: Record<string, string>, args = ["agent.ts"]) {
  const cwd = tempFolder(files);
  const dev = await startDev({ redis: await startRedis(), cwd, args });
  const answerOf = async (name: string) => artifactText(await sendText(`${dev.url}/agents/${name}`, "hi"));
  return { cwd, dev, answerOf };
}

test("with no module it serves the demo agent, and the printed request streams a new task each time", async () => {
  const dev = await startDev();
  const curl = await printedCurl(dev);
  expect(dev.output()).toContain(`${dev.url}/agents/demo`);

  const first = curl();
  expect(first).toContain("artifactUpdate");
  expect(first).toContain("TASK_STATE_COMPLETED");
  const taskId = (stream: string) => stream.match(/"taskId":"([^"]+)"/)?.[1];
  await eventually(() => taskId(curl()) !== taskId(first), { interval: 300 });
});

test("the printed request fits a skill's input schema, whatever quotes it holds", async () => {
  const zod = JSON.stringify(join(import.meta.dirname, "../node_modules/zod/index.js"));
  const { dev } = await devWith({
    "agent.ts": `import { defineAgent } from "longhaul";
      import { z } from ${zod};
      const input = z.object({ order: z.string(), count: z.int(), kind: z.enum(["it's $HOME", "b"]) });
      const skill = { description: "Echo", input, run: (_ctx, { kind }) => kind };
      export default defineAgent({ name: "typed", description: "Typed.", skills: { one: skill, two: skill } });`,
  });
  expect((await printedCurl(dev))()).toContain(`"text":"it's $HOME"`);
});

test("it loads TypeScript, ES modules and CommonJS, in a folder that says it is CommonJS", async () => {
  const { answerOf } = await devWith(
    {
      "package.json": `{ "type": "commonjs" }`,
      "node_modules/shout/index.js": "module.exports = (text) => text.toUpperCase();",
      "lib/word.ts": `export enum Word { Hi = "hi" }`,
      "lib/prompt.txt": "from a file",
      "lib/prompt.ts": `#!/usr/bin/env node
        import { readFile } from "node:fs/promises";
        export const prompt: string = await readFile(new URL("./prompt.txt", import.meta.url), "utf8");`,
      "my agent.ts": `\uFEFF${agentSource(
        "typed",
        "return [shout(Word.Hi), prompt].join();",
        `import shout from "shout"; import { Word } from "./lib/word"; import { prompt } from "./lib/prompt.js";`,
      )}`,
      "named.js": agentSource("named", `return "named";`).replace("export default", "export const one = 1, agent ="),
      "common.cjs": agentSource("common", `return require("shout")(require("node:path").basename(__filename));`)
        .replace(/import .*/, `const { defineAgent } = require("longhaul");`)
        .replace("export default", "exports.agent ="),
    },
    ["my agent.ts", "./named.js", "named.js", "common.cjs"],
  );
  expect(await answerOf("typed")).toBe("HI,from a file");
  expect(await answerOf("named")).toBe("named");
  expect(await answerOf("common")).toBe("COMMON.CJS");
});

test("a changed import is reloaded, and a waiting task carries on with the new code", async () => {
  const run = `const before = await ctx.step("before", () => word);
    const answer = await ctx.ask("q", "Well?");
    return [before, answer.text, word].join();`;
  const { cwd, dev } = await devWith({
    "agent.ts": agentSource("asker", run, `import { word } from "./lib/word.ts";`),
    "lib/word.ts": `export const word = "old";`,
  });
  const url = `${dev.url}/agents/asker`;
  const waiting = await sendText(url, "start");

  writeFiles(cwd, { "lib/word.tmp": `export const word = "new";` });
  renameSync(join(cwd, "lib/word.tmp"), join(cwd, "lib/word.ts"));
  await dev.waitFor(/Reloaded/);

  expect(artifactText(await sendText(url, "yes", { taskId: waiting.id }))).toBe("old,yes,new");
});

test("a broken edit keeps the old code and says why, until a new file mends it", async () => {
  const { cwd, dev, answerOf } = await devWith({ "agent.ts": agentSource("edited", `return "one";`) });

  writeFiles(cwd, { "agent.ts": agentSource("edited", "return two;", `import { two } from "./two.ts";`) });
  await dev.waitFor(/old code keeps running[\s\S]*agent\.ts:2: Could not resolve "\.\/two\.ts"/);
  expect(await answerOf("edited")).toBe("one");

  writeFiles(cwd, { "two.ts": `export const two = "two";` });
  await dev.waitFor(/Reloaded/);
  expect(await answerOf("edited")).toBe("two");
});

test("a second signal exits at once, with a step still running", async () => {
  const run = `await ctx.step("hang", () => new Promise(() => console.log("in the step")));`;
  const { dev } = await devWith({ "agent.ts": agentSource("stuck", run) }, ["agent.ts", "--shutdown-grace", "1h"]);
  const configuration = { returnImmediately: true };
  await rpc(`${dev.url}/agents/stuck`, "SendMessage", { message: userMessage("go"), configuration });
  await dev.waitFor(/in the step/);

  dev.signal("SIGINT");
  await dev.waitFor(/Stopping/);
  const impatient = setInterval(() => dev.signal("SIGINT"), 100);
  expect(await dev.exited.finally(() => clearInterval(impatient))).toBe(130);
});

test("init writes a project that runs, and overwrites nothing", async () => {
  const parent = tempFolder({ "my app/.gitignore": "mine" });
  const { status, output } = await runLonghaul("init", { cwd: parent, args: ["my app"] });
  expect(status).toBe(0);
  expect(output).toContain("Kept your .gitignore");
  expect(output).toContain("cd 'my app'");
  expect(readFileSync(join(parent, "my app/.gitignore"), "utf8")).toBe("mine");

  const dev = await startDev({ redis: await startRedis(), cwd: join(parent, "my app"), args: ["agent.ts"] });
  const url = `${dev.url}/agents/greeter`;
  const { id } = await sendText(url, "Hello");
  expect(artifactText(await sendText(url, "Ada", { taskId: id }))).toMatch(/^Hello, Ada!/);
});

test("init adds what an existing package.json lacks, and keeps what it has", async () => {
  const mine = {
    scripts: { start: "node server.js", test: 'echo "Error: no test specified" && exit 1' },
    dependencies: { typescript: "^5.0.0" },
  };
  const cwd = tempFolder({ "package.json": `\uFEFF${JSON.stringify(mine, null, "\t")}` });
  expect((await runLonghaul("init", { cwd })).output).toContain("npx longhaul dev agent.ts");
  const text = readFileSync(join(cwd, "package.json"), "utf8");
  const { scripts, dependencies, devDependencies } = JSON.parse(text);
  expect(text).toMatch(/^{\n\t"/);
  expect(scripts).toEqual({ start: "node server.js", test: "vitest run", typecheck: "tsc" });
  expect(dependencies.typescript).toBe("^5.0.0");
  expect(Object.keys(devDependencies)).toEqual(["@types/node", "vitest"]);
});
