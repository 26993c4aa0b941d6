import {
  compact,
  type JsonObject,
  longhaulMetadata,
  type Part,
  type SendMessageRequest,
  sendMessageRequestSchema,
  toJsonValue,
} from "@longhaul/protocol";
import { AgentError, parseOr } from "./errors.ts";
import type { SendOptions } from "./options.ts";
import { isTerminal } from "./states.ts";

type Piece = string | Blob | Uint8Array | Part;

/** Text, a `File`, a `Blob`, bytes, an A2A part such as `{ data }` or `{ url, mediaType }`, or a list of these. */
export type Content = Piece | Piece[];

/** A multiple of 3, so that the slices' base64 joins, and few enough to pass as arguments. */
const BASE64_SLICE = 3 * 8192;

function toBase64(bytes: Uint8Array): string {
  let encoded = "";
  for (let at = 0; at < bytes.length; at += BASE64_SLICE) {
    encoded += btoa(String.fromCharCode(...bytes.subarray(at, at + BASE64_SLICE)));
  }
  return encoded;
}

async function toPart(piece: Piece): Promise<Part> {
  if (typeof piece === "string") return { text: piece };
  if (piece instanceof Uint8Array) return { raw: toBase64(piece) };
  if (!(piece instanceof Blob)) return piece;
  const filename = piece instanceof File ? piece.name : undefined;
  return { raw: toBase64(new Uint8Array(await piece.arrayBuffer())), filename, mediaType: piece.type };
}

/** Not `randomUUID`, which browsers withhold from pages served over plain HTTP. */
export function randomId(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

function metadataOf({ metadata, skill, replyTo, questionId = replyTo?.question?.id }: SendOptions): JsonObject {
  const longhaul = longhaulMetadata({ metadata });
  return { ...metadata, ...(skill && { skill }), ...(questionId && { longhaul: { ...longhaul, questionId } }) };
}

/** The client builds and checks the request once for each call, so that every attempt sends the same message. */
export async function buildRequest(content: Content, options: SendOptions): Promise<SendMessageRequest> {
  const { replyTo, messageId, referenceTaskIds, acceptedOutputModes, webhook } = options;
  const metadata = metadataOf(options);
  const message = compact({
    messageId: messageId ?? randomId(),
    role: "ROLE_USER",
    taskId: options.taskId ?? (replyTo && !isTerminal(replyTo.state) ? replyTo.taskId : undefined),
    contextId: options.contextId ?? replyTo?.contextId,
    parts: await Promise.all([content].flat().map(toPart)),
    metadata: Object.keys(metadata).length > 0 ? metadata : undefined,
    referenceTaskIds,
  });
  const request = {
    message,
    metadata: options.requestMetadata,
    configuration: { acceptedOutputModes, taskPushNotificationConfig: webhook },
  };
  return parseOr("INVALID_PARAMS", "The message cannot be sent", sendMessageRequestSchema, asJson(request));
}

function asJson(request: object): unknown {
  try {
    return toJsonValue(request);
  } catch (cause) {
    throw new AgentError("INVALID_PARAMS", `The message cannot be sent as JSON: ${cause}`, { cause });
  }
}
