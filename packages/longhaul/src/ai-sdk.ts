export { type DurableOptions, type DurableSettings, durable, stepOf, type ToolOptions } from "@longhaul/ai-sdk";
