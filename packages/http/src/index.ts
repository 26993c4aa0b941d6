export { MAX_BODY_BYTES, MAX_BODY_DEPTH, readJson } from "./body.ts";
export {
  AGENT_PARAM,
  confirmExtensions,
  originOf,
  readOrigin,
  readParameters,
  rootUrl,
  type WireCall,
} from "./call.ts";
export { conditional } from "./conditional.ts";
export { type Handlers, prepare } from "./dispatch.ts";
export { errorDetails, statusError, toA2AError } from "./errors.ts";
export { addDownloadRoute } from "./file-download.ts";
export { addUploadRoute, uploadQuerySchema } from "./file-upload.ts";
export { createGuardedApp } from "./guarded-app.ts";
export { exceedsDepth } from "./json-depth.ts";
export {
  CLOSE_GRACE_MS,
  cannotListen,
  hostAndPort,
  type ListenOptions,
  listen,
  rawResponse,
} from "./listen.ts";
export { createMetricsApp } from "./metrics-routes.ts";
export { counted } from "./report.ts";
export { challengeOf } from "./respond.ts";
export { REST_ROUTES, type RestRoute } from "./rest-routes.ts";
export { AGENT_PATHS, addA2ARoutes } from "./routes.ts";
export { type EncodedStream, type EventStreamer, errorFrame, eventFrame, SSE_HEADERS } from "./streams.ts";
export { namedVersion, versionsToTry, withoutPatch } from "./version.ts";
