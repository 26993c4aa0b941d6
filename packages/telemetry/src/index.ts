export { AttemptReport } from "./attempt.ts";
export { reportCommit, taskFields } from "./commits.ts";
export { metrics } from "./metrics.ts";
export { RequestReport } from "./request.ts";
export { type AgentLoad, METRICS_TYPE, scrape } from "./scrape.ts";
export { activeTrace, inTrace } from "./spans.ts";
export { startTracing } from "./start-tracing.ts";
