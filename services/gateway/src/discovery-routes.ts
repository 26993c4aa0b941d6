import { createHash } from "node:crypto";
import type { AgentManifest } from "@longhaul/agent";
import { AGENT_PARAM, AGENT_PATHS, namedVersion, rootUrl } from "@longhaul/http";
import type { Operations } from "@longhaul/operations";
import { v03Json } from "@longhaul/protocol";
import type { Context, Hono } from "hono";
import { etag } from "hono/etag";
import { publicCard } from "./card.ts";
import { agentUrl, type InterfacesOf } from "./interfaces.ts";

const CARD_PATH = "/.well-known/agent-card.json";

/** Where clients from before 0.3 look. */
const OLD_CARD_PATH = "/.well-known/agent.json";

const CARD_MAX_AGE_SECONDS = 60;

/** Serves agent cards and the list of agents. */
export function addDiscoveryRoutes(
  app: Hono,
  operations: Operations,
  publicUrl: string | undefined,
  interfacesOf: InterfacesOf,
): void {
  const lastModified = changeClock();

  async function serveCard(c: Context): Promise<Response> {
    const name = c.req.param(AGENT_PARAM);
    const agent = await operations.agent(name);
    const card = publicCard(agent, await interfacesOf(agent, rootUrl(c, publicUrl), name));
    // An unknown version gets a card too: the card is how its client learns which versions there are.
    const pure = namedVersion(c.req) === "1.0" || !agent.protocolVersions.includes("0.3");
    const body = JSON.stringify(pure ? card : v03Json.encodeCard(card));
    const modified = lastModified(name, agent);
    c.header("Cache-Control", `public, max-age=${CARD_MAX_AGE_SECONDS}`);
    c.header("Vary", "A2A-Version", { append: true });
    c.header("ETag", `"${digest(body)}"`);
    c.header("Last-Modified", modified);
    if (!c.req.header("If-None-Match") && c.req.header("If-Modified-Since") === modified) return c.body(null, 304);
    return c.body(body, 200, { "Content-Type": "application/json" });
  }

  const cardPaths = ["", ...AGENT_PATHS].flatMap((base) => [base + CARD_PATH, base + OLD_CARD_PATH]);
  app.on("GET", cardPaths, etag(), serveCard);

  app.on("GET", ["/agents", "/agents/"], async (c) => {
    const root = rootUrl(c, publicUrl);
    const agents = (await operations.agents()).map(({ name, title, description, version }) => {
      const url = agentUrl(root, name);
      return { name, title, description, version, url, cardUrl: url + CARD_PATH };
    });
    return c.json({ agents });
  });
}

function digest(text: string): string {
  return createHash("sha256").update(text).digest("base64url");
}

/** Dates a card by when this process first saw its manifest, which is never before it changed. */
function changeClock(): (name: string | undefined, agent: AgentManifest) => string {
  const seen = new Map<string | undefined, { hash: string; date: string }>();
  return (name, agent) => {
    const hash = digest(JSON.stringify(agent));
    const known = seen.get(name);
    if (known?.hash === hash) return known.date;
    const date = new Date().toUTCString();
    seen.set(name, { hash, date });
    return date;
  };
}
