import type { Logger } from "@longhaul/platform";
import { A2AError, merge, type SecuritySchemes } from "@longhaul/protocol";
import type { Store } from "@longhaul/store";
import { API_KEY_HEADER, apiKeyChecker, isApiKey } from "./api-keys.ts";
import { type Authenticate, askApp } from "./app-session.ts";
import { ANONYMOUS, type Identity, invalidCredential } from "./identity.ts";
import { type JwtOptions, jwtChecker } from "./jwt.ts";
import { Perimeter, type PerimeterOptions } from "./perimeter.ts";
import { declaredSchemes } from "./schemes.ts";
import type { Visit } from "./visit.ts";

/** For an app with sessions of its own. */
export interface AppAuth {
  /** Says who a request is from. JWTs and API keys, if set, are tried first. */
  authenticate?: Authenticate;
  /** What cards declare beside JWTs and API keys, by name and as A2A 1.0 writes them. */
  securitySchemes?: SecuritySchemes;
}

export interface AuthOptions extends AppAuth, JwtOptions, PerimeterOptions {
  apiKeys?: boolean;
}

/** Finds out who a request is from. */
export class Authenticator {
  readonly perimeter: Perimeter;
  readonly schemes: SecuritySchemes | undefined;
  readonly #checkJwt: ((token: string) => Promise<Identity>) | undefined;
  readonly #checkKey: ((key: string, store: Store) => Promise<Identity>) | undefined;
  readonly #app: Authenticate | undefined;

  /** Throws if the settings contradict each other. */
  constructor(options: AuthOptions, log: Logger) {
    const { apiKeys, authenticate } = options;
    this.#checkJwt = jwtChecker(options, log);
    this.#checkKey = apiKeys ? apiKeyChecker() : undefined;
    this.#app = authenticate;
    this.perimeter = new Perimeter(options, this.isOn);
    this.schemes = declaredSchemes(options);
  }

  get isOn(): boolean {
    return (this.#checkJwt ?? this.#checkKey ?? this.#app) !== undefined;
  }

  /** Throws UNAUTHENTICATED or PERMISSION_DENIED, or UNAVAILABLE when there is no telling for now. */
  async identify(visit: Visit, store: Store): Promise<Identity> {
    this.perimeter.check(visit);
    return merge(await this.#find(visit, store), { address: visit.address });
  }

  async #find(visit: Visit, store: Store): Promise<Identity> {
    const bearer = /^Bearer\s+(.+)$/i.exec(visit.headers.get("Authorization") ?? "")?.[1];
    const key = visit.headers.get(API_KEY_HEADER) || (bearer && isApiKey(bearer) ? bearer : undefined);
    // A credential in a form that Longhaul checks is never passed on: its refusal is final. Other forms may be the app's.
    if (key && this.#checkKey && (isApiKey(key) || !(this.#app ?? bearer))) return this.#checkKey(key, store);
    if (bearer && this.#checkJwt && !isApiKey(bearer) && (!this.#app || bearer.split(".").length === 3)) {
      return this.#checkJwt(bearer);
    }

    // A browser sends cookies, and reaches loopback, for any page that asks.
    if (this.#app || !this.isOn) this.perimeter.checkOrigin(visit);
    if (!this.isOn) return ANONYMOUS;
    const session = this.#app && (await askApp(this.#app, visit));
    if (session) return session;

    const accepted = [
      this.#checkJwt && 'send a JWT as "Authorization: Bearer TOKEN"',
      this.#checkKey && `send an API key as "${API_KEY_HEADER}: KEY"`,
      this.#app && "sign in to the application",
    ];
    const advice = `To authenticate, ${accepted.filter(Boolean).join(", or ")}.`;
    if (key ?? bearer) throw invalidCredential(`This server does not accept that credential. ${advice}`);
    throw new A2AError("UNAUTHENTICATED", `The request has no credential that this server reads. ${advice}`);
  }
}
