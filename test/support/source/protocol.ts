// The wire formats and the client, which load neither the engine nor the store.
export { createClient } from "../../../packages/client/src/index.ts";
export { A2AError, ERROR_CODES, foldArtifacts, v03Json, v03Proto } from "../../../packages/protocol/src/index.ts";
export { encodeMessage, loadProto } from "../../../packages/transports/src/a2a/grpc/codec.ts";
export { METHODS } from "../../../packages/transports/src/a2a/grpc/methods.ts";
export { default as statusProto } from "../../../packages/transports/src/a2a/grpc/protos/status.proto";
export { REST_ROUTES } from "../../../packages/transports/src/a2a/rest-routes.ts";
export { CLOSE_GRACE_MS } from "../../../packages/transports/src/index.ts";
