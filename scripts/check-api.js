// Compares the built package's types, commands and routes with the reports in api/. With --update, it writes them.
import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { Extractor, ExtractorConfig } from "@microsoft/api-extractor";
import { publicEntries } from "./entries.js";

const update = process.argv.includes("--update");

// One namespace for each entry, so that a type which several share is reported once.
const entries = ".api/entries.d.ts";
const namespaceOf = (name) => `longhaul_${name.replaceAll("-", "_")}`;
const imports = publicEntries.map((name) => `import * as ${namespaceOf(name)} from "../dist/${name}.js";`);
mkdirSync(".api", { recursive: true });
writeFileSync(entries, [...imports, `export { ${publicEntries.map(namespaceOf)} };`].join("\n"));

const config = ExtractorConfig.prepare({
  configObjectFullPath: undefined,
  packageJsonFullPath: resolve("package.json"),
  configObject: {
    projectFolder: resolve("."),
    mainEntryPointFilePath: entries,
    newlineKind: "lf",
    compiler: {
      overrideTsconfig: {
        compilerOptions: { module: "nodenext", target: "es2023", types: ["node"], skipLibCheck: true },
        files: [entries],
      },
    },
    apiReport: {
      enabled: true,
      reportFileName: "types",
      reportFolder: "api",
      reportTempFolder: ".api",
      // A type that users can reach is a promise, exported or not.
      includeForgottenExports: true,
    },
    messages: { extractorMessageReporting: { default: { logLevel: "none", addToApiReportFile: false } } },
  },
});
const { succeeded } = Extractor.invoke(config, {
  localBuild: update,
  printApiReportDiff: !update,
  messageCallback: (message) => {
    message.handled = message.logLevel === "info" || message.logLevel === "verbose";
  },
});

const snapshots = ["run", "--project", "system", "test/api.test.ts", ...(update ? ["--update"] : [])];
const { status } = spawnSync("node_modules/.bin/vitest", snapshots, { stdio: "inherit" });

if (!succeeded || status !== 0) {
  console.error("The public API has changed. If it only grew, run `npm run test:api -- --update`.");
  process.exitCode = 1;
}
