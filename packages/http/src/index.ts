export { MAX_BODY_BYTES, MAX_BODY_DEPTH, readJson } from "./body.ts";
export { AGENT_PARAM, readOrigin, rootUrl, type WireCall } from "./call.ts";
export { type Handlers, type Outcome, prepare } from "./dispatch.ts";
export { toA2AError } from "./errors.ts";
export { type Listener, listen, rawResponse } from "./listen.ts";
export { createApp } from "./respond.ts";
export { AGENT_PATHS, addA2ARoutes, addHealthRoutes } from "./routes.ts";
export { type EncodedStream, type EventStreamer, errorFrame, eventFrame, SSE_HEADERS } from "./streams.ts";
export { namedVersion } from "./version.ts";
