import { test } from "vitest";
import { crashAnywhere } from "../engine/crash-anywhere.ts";

test("sixty more executors come through a crash at any commit", () => crashAnywhere({ seed: 7, numRuns: 60 }));
