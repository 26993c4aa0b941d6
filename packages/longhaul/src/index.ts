export type {
  Agent,
  AgentDefinition,
  Answer,
  ArtifactWriter,
  Caller,
  CallOptions,
  CallResult,
  CallTarget,
  Content,
  Context,
  Decision,
  Duration,
  ItemResult,
  RetryOptions,
  Skill,
  Step,
} from "@longhaul/agent";
export { CallError, defineAgent, FatalError, StepError, WaitTimeoutError } from "@longhaul/agent";
export type { Artifact, Json, Message, Part, Task } from "@longhaul/protocol";
