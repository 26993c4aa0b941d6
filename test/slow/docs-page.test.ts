import { once } from "node:events";
import { createServer } from "node:http";
import { getRequestListener } from "@hono/node-server";
import { Hono } from "hono";
import { createLonghaul } from "longhaul/server";
import { expect, test } from "vitest";
import { openPage, startBrowser } from "../support/browser.ts";
import { defer, startRedis } from "../support/index.ts";
import { orders } from "../support/orders.ts";

test("below a prefix, /docs sends its example to the real agent and asks nothing of another origin", async () => {
  const longhaul = await createLonghaul({
    redisUrl: (await startRedis()).url,
    logLevel: "silent",
    publicUrl: "https://agents.example/ai",
  });
  defer(() => longhaul.close());
  await longhaul.startWorker([orders]);
  const server = createServer(getRequestListener(new Hono().mount("/ai", longhaul.fetch).fetch));
  await once(server.listen(0, "127.0.0.1"), "listening");
  defer(() => server.close().closeAllConnections());
  const root = `http://127.0.0.1:${server.address().port}/ai`;

  const { page, requests, errors } = await openPage(await startBrowser());
  await page.goto(`${root}/docs/`);
  await page.getByText("Lift a pause, or decide an approval").waitFor();

  const send = page.locator('.opblock[id$="-sendMessage"]');
  await send.locator(".opblock-summary-control").click();
  await send.getByPlaceholder("agent", { exact: true }).fill("orders");
  await send.getByRole("button", { name: "Execute" }).click();
  const answer = await send.locator(".live-responses-table .highlight-code").innerText();

  expect(answer).toContain("TASK_STATE_COMPLETED");
  expect(requests).toContain(`${root}/agents/orders/message:send`);
  expect(requests.filter((url) => !url.startsWith(`${root}/`))).toEqual([]);
  expect(errors).toEqual([]);
});
