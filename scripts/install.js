// Installs the workspace unless it is up to date, so that every npm script works on a fresh clone.
// With --production, installs only the published package's own dependencies.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";

const stamp = "node_modules/.installed-lockfile";
const scope = process.argv.includes("--production") ? ["--prod", "--filter=longhaul"] : ["--prod=false"];
const wanted = createHash("sha256").update(readFileSync("pnpm-lock.yaml")).update(scope.join()).digest("hex");

if (!existsSync(stamp) || readFileSync(stamp, "utf8") !== wanted) {
  const { packageManager } = JSON.parse(readFileSync("package.json", "utf8"));
  // With scripts on, pnpm would run `prepare`, which runs this file.
  const install = [
    "install",
    "--frozen-lockfile",
    "--ignore-scripts",
    ...scope,
    "--config.confirm-modules-purge=false",
  ];
  // Standard output stays clean for `npm pack`, whose callers read the tarball's name from it.
  execFileSync("npx", ["--yes", packageManager, ...install], { stdio: ["ignore", 2, 2] });
  writeFileSync(stamp, wanted);
}
