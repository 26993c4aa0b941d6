export * from "./card.ts";
export * from "./compact.ts";
export * from "./dialect.ts";
export * from "./errors.ts";
export * from "./extension.ts";
export { idSchema } from "./fields.ts";
export * from "./fold.ts";
export * from "./json.ts";
export * from "./limits.ts";
export { merge } from "./merge.ts";
export {
  type Artifact,
  artifactSchema,
  type Message,
  messageSchema,
  type Part,
  partSchema,
} from "./message.ts";
export * from "./push.ts";
export * from "./requests.ts";
export * from "./security.ts";
export * from "./task.ts";
export * as v03Json from "./v03/json.ts";
export * as v03Proto from "./v03/proto.ts";
