import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { rootUrl } from "@longhaul/http";
import type { Operations } from "@longhaul/operations";
import type { Hono } from "hono";
import { etag } from "hono/etag";
import { DOCS_HTML, DOCS_POLICY, DOCS_SCRIPT } from "./docs-page.ts";

const JAVASCRIPT = "text/javascript; charset=utf-8";
const ASSETS = { "swagger-ui-bundle.js": JAVASCRIPT, "swagger-ui.css": "text/css; charset=utf-8" };

interface Asset {
  content: Buffer<ArrayBuffer>;
  tag: string;
}

/** The build copies Swagger UI to a folder beside the bundle. */
async function readAsset(name: string): Promise<Asset> {
  const content = await readFile(join(dirname(fileURLToPath(import.meta.url)), "swagger-ui", name));
  return { content, tag: `"${createHash("sha256").update(content).digest("base64url")}"` };
}

export interface DocsOptions {
  operations: Operations;
  version(): Promise<string>;
  publicUrl?: string;
}

/** Serves `/openapi.json`, and the page that shows it. Nothing is built or read until it is first asked for. */
export function addDocsRoutes(app: Hono, { operations, version, publicUrl }: DocsOptions): void {
  let document: Promise<object> | undefined;
  app.get("/openapi.json", etag(), async (c) => {
    document ??= import("./openapi/document.ts").then(async ({ openApiDocument }) =>
      openApiDocument(await version(), operations.gate.schemes),
    );
    return c.json({ ...(await document), servers: [{ url: rootUrl(c, publicUrl) }] }, 200, {
      "Cache-Control": "no-cache",
    });
  });

  app.get("/docs", (c) => c.html(DOCS_HTML, 200, { "Content-Security-Policy": DOCS_POLICY }));
  app.get("/docs/", (c) => c.redirect("../docs"));
  app.get("/docs/start.js", (c) => c.body(DOCS_SCRIPT, 200, { "Content-Type": JAVASCRIPT }));
  for (const [name, type] of Object.entries(ASSETS)) {
    let asset: Promise<Asset> | undefined;
    app.get(`/docs/${name}`, etag(), async (c) => {
      asset ??= readAsset(name);
      const { content, tag } = await asset;
      return c.body(content, 200, { "Content-Type": type, "Cache-Control": "no-cache", ETag: tag });
    });
  }
}
