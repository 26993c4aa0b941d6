// Runs turbo tasks. Turbo calls pnpm, which npx puts on PATH, so that none has to be installed.
import "./install.js";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";

const { packageManager } = JSON.parse(readFileSync("package.json", "utf8"));
const turbo = ["turbo", "run", "--filter=//", ...process.argv.slice(2)];
const env = { ...process.env, TURBO_TELEMETRY_DISABLED: "1" };
const { status } = spawnSync("npx", ["--yes", "--package", packageManager, "--", ...turbo], { stdio: "inherit", env });
process.exit(status ?? 1);
