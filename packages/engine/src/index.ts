export { Run, type RunOptions } from "./run.ts";
