export type { ShownModelDetails } from "../shown.ts";
export { type DurableOptions, type DurableSettings, durable } from "./durable.ts";
export type { HistoryBound } from "./history/history.ts";
export { stepOf, type ToolOptions } from "./tools.ts";
