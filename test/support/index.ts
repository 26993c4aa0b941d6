export * from "./agent-source.ts";
export { defer } from "./cleanup.ts";
export * from "./eventually.ts";
export * from "./folder.ts";
export * from "./ports.ts";
export * from "./processes.ts";
export * from "./redis.ts";
export * from "./rpc.ts";
export * from "./sse.ts";
