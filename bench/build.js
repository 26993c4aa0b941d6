// Compiles the benchmark into bench/dist/, so that it runs on a Node that does not read TypeScript.
import { build } from "esbuild";

await build({
  entryPoints: ["src/main.ts", "src/servers/*.ts"],
  entryNames: "[name]",
  outdir: "dist",
  bundle: true,
  packages: "external",
  format: "esm",
  platform: "node",
  logLevel: "warning",
});
