export { ANONYMOUS } from "@longhaul/auth";
export type { Call, EventStream, NumberedEvent } from "./call.ts";
export { callerQuerySchema, deletedSchema } from "./deletions.ts";
export {
  failedDeliveriesQuerySchema,
  failedDeliveriesSchema,
  resendRequestSchema,
  resentSchema,
} from "./deliveries.ts";
export { type Download, noSuchFile, uploadSchema } from "./files.ts";
export * from "./insight/index.ts";
export { agentFilterSchema, listedAgentSchema } from "./list-agents.ts";
export { Operations } from "./operations.ts";
export type { OperatorCall } from "./operator.ts";
export { noteRequestSchema, type ResumeRequest, resumeRequestSchema } from "./operator-requests.ts";
export { registerRequestSchema, registrationSchema, weightRequestSchema } from "./registration-schemas.ts";
export { RULES, type RuleName } from "./rules.ts";
export { type TaskDetails, taskDetailsSchema } from "./task-details.ts";
