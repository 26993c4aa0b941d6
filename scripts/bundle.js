// Bundles the private workspace packages into dist/. The entries share chunks, so each class exists once.
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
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

// Tests may be running from dist/, so a file is replaced whole or not at all.
mkdirSync("dist", { recursive: true });
for (const { path, text } of outputFiles) {
  if (existsSync(path) && readFileSync(path, "utf8") === text) continue;
  const draft = `${path}.${process.pid}`;
  writeFileSync(draft, text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
  renameSync(draft, path);
}
