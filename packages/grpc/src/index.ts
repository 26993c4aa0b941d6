export { type GrpcListener, listenGrpc } from "./listen.ts";
