export { type Harness, type HarnessOptions, startHarness } from "./testing/harness.ts";
export type { TestTask } from "./testing/test-task.ts";
