export type {
  Agent,
  AgentDefinition,
  Answer,
  ArtifactWriter,
  Callback,
  Caller,
  CallOptions,
  CallResult,
  CallTarget,
  Content,
  Context,
  Decision,
  Duration,
  EndedTask,
  FilePart,
  ItemResult,
  OpenFile,
  RetryOptions,
  Skill,
  Step,
} from "@longhaul/agent";
export { CallError, defineAgent, FatalError, StepError, WaitTimeoutError } from "@longhaul/agent";
export type { Artifact, Json, Message, Part, Task } from "@longhaul/protocol";
