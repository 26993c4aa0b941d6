export { type ExecutorOptions, fromExecutor } from "@longhaul/a2a-sdk";
