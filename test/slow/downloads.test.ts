import { once } from "node:events";
import { createServer } from "node:http";
import { expect, test } from "vitest";
import { serveFiles } from "../files/support.ts";
import { openPage, startBrowser } from "../support/browser.ts";
import { defer, eventually, startRedis } from "../support/index.ts";

const [redis, browser] = await Promise.all([startRedis(), startBrowser()]);
const app = await serveFiles(redis);

const SCRIPT = 'localStorage.setItem("ran", "yes")';
const PAGE = `<html xmlns="http://www.w3.org/1999/xhtml"><script>${SCRIPT}</script></html>`;
const SVG = `<svg xmlns="http://www.w3.org/2000/svg"><script>${SCRIPT}</script></svg>`;
const PIXEL = "R0lGODlhAQABAAAAACH5BAEAAAAALAAAAAABAAEAAAIBAAA=";

// A user's own server, with the gateway mounted beside a page that has no policy. Below /unguarded it serves the same
// content as any web server would, which shows that the tests can see a script run.
const server = createServer((request, response) => {
  const { pathname, searchParams } = new URL(request.url, "http://localhost");
  if (pathname.startsWith("/files/")) return app.longhaul.requestListener(request, response);
  response.setHeader("Content-Type", searchParams.get("type") ?? "text/html");
  response.end(searchParams.get("content") ?? "<!doctype html><body>");
}).listen(0, "127.0.0.1");
await once(server, "listening");
defer(() => server.close().closeAllConnections());
const origin = `http://127.0.0.1:${server.address().port}`;

const unguarded = (content, type) => `${origin}/unguarded?${new URLSearchParams({ content, type })}`;
const hasRun = (page) => page.evaluate(() => localStorage.getItem("ran") !== null);

async function linkTo(content, type) {
  const upload = await app.upload(content, { query: "?filename=a.html", headers: { "Content-Type": type } });
  return (await app.send([upload])).artifacts[0].parts[0].url.replace(app.url, origin);
}

async function pageAt(url) {
  const { page } = await openPage(browser);
  await page.goto(url);
  return page;
}

/** Adds an element, and gives whether its source loaded. */
const add = (page, tag, src) =>
  page.evaluate(
    ([tag, src]) =>
      new Promise((resolve) => {
        const handlers = { onload: () => resolve(true), onerror: () => resolve(false) };
        document.body.append(Object.assign(document.createElement(tag), { src, ...handlers }));
      }),
    [tag, src],
  );

test.each([
  ["text/html", PAGE],
  ["application/xhtml+xml", PAGE],
  ["image/svg+xml", SVG],
])("a link to %s is saved and never runs, opened or in a frame", async (type, content) => {
  const [link, page] = await Promise.all([linkTo(content, type), pageAt(origin)]);
  const frame = (src) => void document.body.append(Object.assign(document.createElement("iframe"), { src }));
  for (const open of [(url) => void location.assign(url), frame]) {
    const [saved] = await Promise.all([page.waitForEvent("download"), page.evaluate(open, link)]);
    expect([saved.suggestedFilename(), await saved.failure()]).toEqual(["a.html", null]);
  }
  expect([page.url(), await hasRun(page)]).toEqual([`${origin}/`, false]);

  await add(page, "iframe", unguarded(content, type));
  await eventually(() => hasRun(page));
});

test("a file is no script either, whatever type it claims", async () => {
  const page = await pageAt(origin);
  for (const type of ["text/javascript", "text/plain"]) {
    expect(await add(page, "script", await linkTo(SCRIPT, type)), type).toBe(false);
  }
  expect(await hasRun(page)).toBe(false);
  await add(page, "script", unguarded(SCRIPT, "text/plain"));
  expect(await hasRun(page)).toBe(true);
});

test("a page of another origin can show a picture by its link", async () => {
  const { url } = await app.upload(Buffer.from(PIXEL, "base64"), { headers: { "Content-Type": "image/gif" } });
  expect(await add(await pageAt(origin), "img", url)).toBe(true);
});
