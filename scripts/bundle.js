// Bundles the private workspace packages into dist/. The entries share chunks, so each class exists once.
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { bundleConsole } from "./bundle-console.js";
import { dependencies, publicEntries, sourceDir } from "./entries.js";

const { outputFiles } = await build({
  entryPoints: [...publicEntries, "cli", "local-redis/keeper"].map((name) => `${sourceDir}/${name}.ts`),
  // Entries and chunks share one folder, so that a path from import.meta.url means the same in all of them.
  entryNames: "[name]",
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  external: dependencies,
  loader: { ".lua": "text", ".proto": "text" },
  logLevel: "warning",
  write: false,
}).catch(() => process.exit(1));

// /docs needs two files of Swagger UI. Its whole package is 13 MB and reports each install, so users do not get that.
const swaggerUi = [
  "swagger-ui-bundle.js",
  "swagger-ui.css",
  "swagger-ui-bundle.js.LICENSE.txt",
  "LICENSE",
  "NOTICE",
].map((name) => ({
  path: `dist/swagger-ui/${name}`,
  text: readFileSync(`node_modules/swagger-ui-dist/${name}`, "utf8"),
}));

const webConsole = await bundleConsole().catch(() => process.exit(1));

// Tests may be running from dist/, so a file is replaced whole or not at all.
for (const folder of ["swagger-ui", "console"]) mkdirSync(`dist/${folder}`, { recursive: true });
for (const { path, text } of [...outputFiles, ...swaggerUi, ...webConsole]) {
  if (existsSync(path) && readFileSync(path, "utf8") === text) continue;
  const draft = `${path}.${process.pid}`;
  writeFileSync(draft, text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
  renameSync(draft, path);
}
