// Compares the built package's types with the reports in api/. With --update, it writes them.
import { resolve } from "node:path";
import { Extractor, ExtractorConfig } from "@microsoft/api-extractor";
import { publicEntries } from "./entries.js";

const update = process.argv.includes("--update");

for (const name of publicEntries) {
  const config = ExtractorConfig.prepare({
    configObjectFullPath: undefined,
    packageJsonFullPath: resolve("package.json"),
    configObject: {
      projectFolder: resolve("."),
      mainEntryPointFilePath: `dist/${name}.d.ts`,
      newlineKind: "lf",
      compiler: {
        overrideTsconfig: {
          compilerOptions: { module: "nodenext", target: "es2023", types: ["node"], skipLibCheck: true },
          files: [`dist/${name}.d.ts`],
        },
      },
      apiReport: {
        enabled: true,
        reportFileName: name,
        reportFolder: "api",
        reportTempFolder: "node_modules/.api",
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
  if (!succeeded) process.exitCode = 1;
}

if (process.exitCode) console.error("The public API has changed. If it only grew, run `npm run test:api -- --update`.");
