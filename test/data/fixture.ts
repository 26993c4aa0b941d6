import { readFileSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { fileURLToPath } from "node:url";

// A fixture is JSON Lines: the tasks' ids by name, then one line for each Redis key and file, as `dump` gives it.

/** Stands for the webhook receiver, whose port is new in every test. */
const RECEIVER = "http://receiver.invalid";
const ROOT = fileURLToPath(new URL("../..", import.meta.url));

export const FIXTURES = new URL("../fixtures/stored/", import.meta.url);

export function writeFixture(ids, entries, receiver) {
  const { format } = JSON.parse(entries.find(({ key }) => key === "meta").value);
  const text = [{ ids }, ...entries].map((line) => `${JSON.stringify(line)}\n`).join("");
  // Stack traces and workers' registrations tell of the machine that made them.
  const neutral = text
    .replaceAll(receiver.origin, RECEIVER)
    .replaceAll(ROOT, "/longhaul/")
    .replaceAll(`\\"${hostname()}\\"`, '\\"host\\"');
  writeFileSync(new URL(`format-${format}.jsonl`, FIXTURES), neutral);
}

export function readFixture(name, receiver) {
  const text = readFileSync(new URL(name, FIXTURES), "utf8").replaceAll(RECEIVER, receiver.origin);
  const [{ ids }, ...entries] = text
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  return { ids, entries };
}
