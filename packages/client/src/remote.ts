import type { AgentCard } from "@longhaul/protocol";
import { type Breaker, createBreaker } from "./breaker.ts";
import { chooseEndpoint, readCard } from "./card.ts";
import { authorizedRequester, type Requester } from "./credentials.ts";
import { type CardSource, discover } from "./discovery.ts";
import { AgentError, parseOr } from "./errors.ts";
import { mergeHeaders } from "./exchange.ts";
import { Link } from "./link.ts";
import { type CardOptions, httpUrlSchema, type RequestOptions, type Settings } from "./options.ts";
import { withRetries } from "./retries.ts";

/** What all calls to one agent share: its card, its token and its circuit breaker. */
export class Remote {
  readonly #settings: Settings;
  readonly #request: Requester;
  readonly #card: CardSource;
  readonly #cardUrl: string | undefined;
  readonly #breaker: Breaker;

  constructor(agent: string | URL | AgentCard, settings: Settings) {
    this.#settings = settings;
    this.#request = authorizedRequester(settings);
    if (typeof agent === "object" && !(agent instanceof URL)) {
      const card = readCard(agent, "The object given to createClient");
      this.#card = async () => card;
      this.#breaker = createBreaker(card.name, settings.breaker);
    } else {
      const url = new URL(parseOr("INVALID_PARAMS", "Invalid agent address", httpUrlSchema, absolute(String(agent))));
      this.#cardUrl = url.href;
      this.#card = discover(url, settings, this.#request);
      this.#breaker = createBreaker(url.origin + url.pathname, settings.breaker);
    }
  }

  /** It stays outside the breaker: a card from the cache says nothing of the agent's health. */
  card(call: CardOptions): Promise<AgentCard> {
    return withRetries(this.#settings.retry, call.signal, () => this.#card(call));
  }

  async link(call: RequestOptions): Promise<Link> {
    const endpoint = chooseEndpoint(await this.card(call), this.#settings, this.#cardUrl);
    const { token, oauth, headers } = this.#settings;
    const hasToken = token || oauth || mergeHeaders(headers, call.headers).has("Authorization");
    const { protocol, origin } = new URL(endpoint.url);
    if (hasToken && this.#cardUrl?.startsWith("https:") && protocol === "http:") {
      throw new AgentError(
        "INVALID_AGENT_RESPONSE",
        `The card came over HTTPS and names ${origin}, where the token would travel in the clear. Correct the agent's public URL.`,
      );
    }
    return new Link(endpoint, this.#settings, this.#request);
  }

  /** Makes a call, with retries and through the breaker. `isSafe` can rule out a retry that the error would allow. */
  async call<T>(
    call: RequestOptions,
    attempt: (link: Link) => Promise<T>,
    isSafe?: (error: AgentError, link: Link) => boolean,
  ): Promise<T> {
    call.signal?.throwIfAborted();
    return this.#breaker(async () => {
      const link = await this.link(call);
      return withRetries(
        this.#settings.retry,
        call.signal,
        () => attempt(link),
        (error) => isSafe?.(error, link) ?? true,
      );
    });
  }
}

/** In a page, a path is on the page's own host. */
function absolute(address: string): string {
  const page: unknown = Reflect.get(globalThis, "location");
  return page && address.startsWith("/") ? new URL(address, String(page)).href : address;
}
