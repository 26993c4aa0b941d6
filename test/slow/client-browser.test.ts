import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { serve } from "../client/support.ts";
import { openPage, startBrowser } from "../support/browser.ts";
import { eventually, startRedis } from "../support/index.ts";
import { createLab } from "../support/lab.ts";

const APP = `
  import { createClient } from "longhaul/client";

  const agent = createClient(new URL(location).searchParams.get("agent"));
  const earlier = sessionStorage.getItem("task");
  const stream = earlier ? agent.attach(earlier) : agent.stream("reloaded", { skill: "steps" });
  for await (const { taskId, delta } of stream) {
    sessionStorage.setItem("task", taskId);
    document.querySelector("pre").append(delta);
  }
  document.title = (await stream.result()).state;
  window.createClient = createClient;
`;

test("in Chromium, a page on another origin streams, attaches after a reload, and resumes on a new gateway", async () => {
  const { outputFiles } = await build({
    stdin: { contents: APP, resolveDir: fileURLToPath(new URL("../..", import.meta.url)) },
    bundle: true,
    format: "esm",
    platform: "browser",
    write: false,
  });
  const site = await serve((request, response) => {
    if (request.url === "/app.js") response.setHeader("Content-Type", "text/javascript").end(outputFiles[0].text);
    else
      response.setHeader("Content-Type", "text/html").end('<pre></pre><script type="module" src="/app.js"></script>');
  });
  const lab = createLab(await startRedis());
  const env = { LONGHAUL_CORS_ORIGINS: site.url };
  const [gateway, browser] = await Promise.all([lab.gatewayProcess({ env }), startBrowser(), lab.worker()]);
  const { page, errors } = await openPage(browser);
  const shows = (text: string) => eventually(async () => expect(await page.textContent("pre")).toBe(text));

  await page.goto(`${site.url}/?agent=${gateway.url}/agents/lab`);
  await shows("one two ");
  await page.reload();
  await shows("one two ");
  expect(errors).toEqual([]);

  await gateway.kill();
  lab.open("reloaded");
  await lab.gatewayProcess({ env: { ...env, LONGHAUL_PORT: new URL(gateway.url).port } });
  await eventually(async () => expect(await page.title()).toBe("TASK_STATE_COMPLETED"));
  await shows("one two three ");

  const results = await page.evaluate(async (url) => {
    const agent = window.createClient(url, { protocolVersion: "0.3", binding: "HTTP+JSON" });
    const file = await agent.send(new File(["héllo"], "a.txt", { type: "text/plain" }));
    const answered = await agent.send("yes", { replyTo: await agent.send("ask") });
    const missing = await agent.getTask("unknown").catch((error) => error.code);
    return [file.artifacts[0].parts[0].raw, answered.text, missing];
  }, `${gateway.url}/agents/demo`);
  expect(results).toEqual([Buffer.from("héllo").toString("base64"), "yes", "TASK_NOT_FOUND"]);
});
