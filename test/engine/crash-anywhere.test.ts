import { test } from "vitest";
import { crashAnywhere } from "./crash-anywhere.ts";

test("a crash at any commit changes neither the result nor the output, and no finished step runs again", () =>
  crashAnywhere({ seed: 1, numRuns: 10 }));
