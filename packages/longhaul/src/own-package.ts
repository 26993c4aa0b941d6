import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";

const file = fileURLToPath(import.meta.resolve("longhaul/package.json"));
const { version }: { version: string } = JSON.parse(readFileSync(file, "utf8"));

/** The copy of Longhaul that is running. */
export const ownPackage: { root: string; version: string } = { root: dirname(file), version };
