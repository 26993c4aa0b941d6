import { execFileSync } from "node:child_process";
import type { TestProject } from "vitest/node";

/** Whole-system tests run the built command, so no run may see a stale one. */
export default function setup(project: TestProject): void {
  const bundle = (): void => void execFileSync(process.execPath, ["scripts/bundle.js"], { stdio: "inherit" });
  bundle();
  project.onTestsRerun(bundle);
}
