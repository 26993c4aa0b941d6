export type { ReplayReport } from "@longhaul/engine";
export { type Harness, type HarnessOptions, startHarness } from "./testing/harness.ts";
export { type ReplayTasksOptions, replayTasks } from "./testing/replay-tasks.ts";
export type { TestTask } from "./testing/test-task.ts";
