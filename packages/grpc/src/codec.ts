// Protobuf to ProtoJSON and back. ProtoJSON is what the dialects read and write, so gRPC needs no translation of its own.
import { exceedsDepth, MAX_BODY_DEPTH } from "@longhaul/http";
import { messageOf } from "@longhaul/platform";
import { A2AError } from "@longhaul/protocol";
import protobuf from "protobufjs";
import protojson from "protobufjs/ext/protojson.js";

// One level of JSON is two nested messages, and the library's default is too low for what HTTP accepts. This only
// guards the stack: requests are held to the limit of JSON.
protobuf.util.recursionLimit = Math.max(protobuf.util.recursionLimit, 1000);
protobuf.Reader.recursionLimit = protobuf.util.recursionLimit;

/** An escaped backslash, or half a surrogate pair: the only kind of character that `JSON.stringify` writes as `\ud…`. */
const ESCAPES = /\\\\|\\ud[89a-f]../g;

/** Reads a proto file. Of its imports only the well-known types matter; the others define options. */
export function loadProto(source: string): protobuf.Root {
  const { root, imports = [] } = protobuf.parse(source);
  for (const file of imports) root.addJSON(protobuf.common.get(file)?.nested ?? {});
  return root;
}

export function decodeRequest(type: protobuf.Type, bytes: Buffer): unknown {
  let json: unknown;
  try {
    json = protojson.toJson(type, type.decode(bytes));
  } catch (error) {
    throw new A2AError("PARSE_ERROR", `The request is not a valid ${type.name}: ${messageOf(error)}`);
  }
  if (!exceedsDepth(JSON.stringify(json), MAX_BODY_DEPTH)) return json;
  throw new A2AError("INVALID_REQUEST", `The request is nested deeper than the limit of ${MAX_BODY_DEPTH} levels.`);
}

/** Fields that the proto lacks are left out. Half a surrogate pair, which UTF-8 cannot hold, becomes U+FFFD. */
export function encodeMessage(type: protobuf.Type, value: unknown): Buffer {
  const json = JSON.stringify(value).replace(ESCAPES, (found) => (found === "\\\\" ? found : "\ufffd"));
  const bytes = type.encode(protojson.fromJson(type, JSON.parse(json), { ignoreUnknownFields: true })).finish();
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}
