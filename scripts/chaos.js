// Runs chaos/main.ts on a fresh build. Node 20 runs no TypeScript, so it is bundled first.
import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import "./bundle.js";

const outfile = resolve(`node_modules/.cache/chaos/${randomUUID()}.mjs`);
await build({
  entryPoints: ["chaos/main.ts"],
  outfile,
  bundle: true,
  format: "esm",
  platform: "node",
  packages: "external",
  sourcemap: "inline",
  logLevel: "warning",
});
process.setSourceMapsEnabled(true);
process.on("exit", () => rmSync(outfile));
await import(pathToFileURL(outfile).href);
