export { isLoopback } from "./addresses.ts";
export { createApiKey, idOfApiKey, readGrant } from "./api-keys.ts";
export type { Authenticate, Session } from "./app-session.ts";
export { type AppAuth, Authenticator } from "./authenticator.ts";
export { ANONYMOUS, DEFAULT_TENANT, type Identity, invalidCredential, nameSchema, subjectOf } from "./identity.ts";
export type { Perimeter } from "./perimeter.ts";
export { hasGlobalRole, hasRole, type Role } from "./roles.ts";
export { readRedisTls, readTlsFiles, type TlsFiles } from "./tls.ts";
export type { Arrival, Visit } from "./visit.ts";
