import type { Hono } from "hono";
import { basePath } from "hono/route";
import { serveAsset } from "../http/assets.ts";
import { conditional } from "../http/conditional.ts";
import { type ConsoleSignIn, consoleHtml, consolePolicy } from "./console-page.ts";

/** Serves the web console. It holds no data, so it is public: all that it shows comes through the APIs. */
export function addConsoleRoutes(app: Hono, { config, origins }: ConsoleSignIn): void {
  const policy = consolePolicy(origins);

  app.get("/console/assets/:file", conditional, (c) => serveAsset(c, "console", c.req.param("file")));
  // Every page is the same document, whose script reads the address.
  app.get("/console/*", (c) => {
    const segments = (path: string): number => path.split("/").length;
    const depth = segments(c.req.path) - segments(`${basePath(c).replace(/\/$/, "")}/console`);
    return c.html(consoleHtml(`${"../".repeat(depth)}console/assets`, config), 200, {
      "Content-Security-Policy": policy,
    });
  });
}
