export type {
  Agent,
  AgentDefinition,
  Answer,
  ArtifactWriter,
  Caller,
  Content,
  Context,
  Decision,
  Duration,
  RetryOptions,
  Skill,
  Step,
} from "@longhaul/agent";
export { defineAgent, FatalError, StepError, WaitTimeoutError } from "@longhaul/agent";
export type { Artifact, Json, Message, Part, Task } from "@longhaul/protocol";
