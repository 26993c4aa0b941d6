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
  ReceivedEvent,
  RetryOptions,
  ScheduleOptions,
  Skill,
  StartedTask,
  Step,
  WaitNotification,
} from "@longhaul/agent";
export { CallError, defineAgent, FatalError, StepError, WaitTimeoutError } from "@longhaul/agent";
export type { Artifact, Json, Message, Part, Task, TypedContent } from "@longhaul/protocol";
export { readTypedPart, typedPart } from "@longhaul/protocol";
