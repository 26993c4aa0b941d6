export { dryReplay, type ReplayReport } from "./dry-replay.ts";
export { Run, type RunOptions } from "./run.ts";
