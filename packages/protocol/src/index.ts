export * from "./card.ts";
export * from "./errors.ts";
export { idSchema } from "./fields.ts";
export * from "./fold.ts";
export * from "./json.ts";
export * from "./limits.ts";
export {
  type Artifact,
  artifactSchema,
  type Message,
  messageSchema,
  type Part,
  partSchema,
  type Role,
} from "./message.ts";
export * from "./push.ts";
export * from "./requests.ts";
export * from "./task.ts";
