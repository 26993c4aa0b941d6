export type { AgentCard, Artifact, Json, Message, Part, StreamResponse, Task, TaskState } from "@longhaul/protocol";
export { type Client, createClient } from "./client.ts";
export type { Content } from "./content.ts";
export { AgentError, type AgentErrorCode, TaskFailedError } from "./errors.ts";
export type { TaskEvent } from "./link.ts";
export type { CardOptions, ClientOptions, RequestOptions, SendOptions } from "./options.ts";
export type { Question, Reply } from "./reply.ts";
export type { TaskStream, Update } from "./task-stream.ts";
export type { UploadOptions } from "./upload.ts";
