export { type DurableOptions, type DurableSettings, durable } from "./durable.ts";
export { stepOf, type ToolOptions } from "./tools.ts";
