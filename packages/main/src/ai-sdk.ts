export {
  type DurableOptions,
  type DurableSettings,
  durable,
  type HistoryBound,
  type ShownModelDetails,
  stepOf,
  type ToolOptions,
} from "@longhaul/adapters/ai-sdk";
