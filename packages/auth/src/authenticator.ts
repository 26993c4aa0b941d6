import type { Logger } from "@longhaul/platform";
import { A2AError } from "@longhaul/protocol";
import type { Store } from "@longhaul/store";
import { API_KEY_HEADER, apiKeyChecker, isApiKey } from "./api-keys.ts";
import { type Authenticate, askApp } from "./app-session.ts";
import { ANONYMOUS, type Identity, invalidCredential } from "./identity.ts";
import { type JwtOptions, jwtChecker } from "./jwt.ts";
import { Perimeter, type PerimeterOptions } from "./perimeter.ts";
import { discoveryUrl } from "./signing-keys.ts";
import type { Visit } from "./visit.ts";

export interface AuthOptions extends JwtOptions, PerimeterOptions {
  apiKeys?: boolean;
  authenticate?: Authenticate;
}

/** The credentials that a server accepts, for it to declare. */
export interface Schemes {
  jwt?: { discoveryUrl: string | undefined };
  apiKey?: { header: string };
}

/** Finds out who a request is from. */
export class Authenticator {
  readonly perimeter: Perimeter;
  readonly schemes: Schemes = {};
  readonly #checkJwt: ((token: string) => Promise<Identity>) | undefined;
  readonly #checkKey: ((key: string, store: Store) => Promise<Identity>) | undefined;
  readonly #app: Authenticate | undefined;

  /** Throws if the settings contradict each other. */
  constructor(options: AuthOptions, log: Logger) {
    const { jwtIssuer, jwksUrl, apiKeys, authenticate } = options;
    this.#checkJwt = jwtChecker(options, log);
    this.#checkKey = apiKeys ? apiKeyChecker() : undefined;
    this.#app = authenticate;
    this.perimeter = new Perimeter(options, this.#isOn);
    if (jwtIssuer) this.schemes.jwt = { discoveryUrl: jwksUrl ? undefined : discoveryUrl(jwtIssuer) };
    if (apiKeys) this.schemes.apiKey = { header: API_KEY_HEADER };
  }

  get #isOn(): boolean {
    return (this.#checkJwt ?? this.#checkKey ?? this.#app) !== undefined;
  }

  /** Throws UNAUTHENTICATED or PERMISSION_DENIED, or UNAVAILABLE when there is no telling for now. */
  async identify(visit: Visit, store: Store): Promise<Identity> {
    this.perimeter.check(visit);
    return { ...(await this.#find(visit, store)), address: visit.address };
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
    if (this.#app || !this.#isOn) this.perimeter.checkOrigin(visit);
    if (!this.#isOn) return ANONYMOUS;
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
