import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium, type Page } from "playwright-core";
import { defer } from "./cleanup.ts";

const PROGRAMS = ["chromium", "chromium-browser", "google-chrome"];
const LOOPBACK = ["127.0.0.1", "localhost", "[::1]"];

function findChromium(): string {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const found = PROGRAMS.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!found) throw new Error("This test needs Chromium on the PATH. On Debian: apt-get install chromium");
  return found;
}

/** Starts a headless Chromium that can resolve no name but the loopback's. It is closed as `defer` says. */
export async function startBrowser(): Promise<Browser> {
  const browser = await chromium.launch({
    executablePath: findChromium(),
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--no-proxy-server",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1, EXCLUDE ::1",
    ],
  });
  defer(() => browser.close());
  return browser;
}

export interface WatchedPage {
  page: Page;
  /** Every http(s) URL that the page asked for. One that is not on the loopback is listed, and never sent. */
  requests: string[];
  /** Uncaught exceptions and errors on the console, which include failed loads and refusals by a page's policy. */
  errors: string[];
}

/** A blank page with cookies and storage of its own. */
export async function openPage(browser: Browser): Promise<WatchedPage> {
  const context = await browser.newContext({ viewport: { width: 1280, height: 900 } });
  defer(() => context.close());
  context.setDefaultTimeout(90_000); // Other test files share the cores.
  await context.route(
    ({ hostname }) => !LOOPBACK.includes(hostname),
    (route) => route.abort(),
  );
  const watched: WatchedPage = { page: await context.newPage(), requests: [], errors: [] };
  context.on("request", (request) => request.url().startsWith("http") && watched.requests.push(request.url()));
  context.on("weberror", (error) => watched.errors.push(error.error().message));
  context.on("console", (message) => message.type() === "error" && watched.errors.push(message.text()));
  return watched;
}
