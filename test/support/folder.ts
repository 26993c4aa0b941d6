import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { defer } from "./cleanup.ts";

export function writeFiles(dir: string, files: Record<string, string>): void {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), content);
  }
}

/** A temporary folder that holds `files`, removed afterwards. */
export function tempFolder(files: Record<string, string> = {}): string {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "longhaul-test-")));
  defer(() => rm(dir, { recursive: true, force: true, maxRetries: 5 }));
  writeFiles(dir, files);
  return dir;
}
