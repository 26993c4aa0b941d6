import { generateKeyPairSync } from "node:crypto";
import { createClient } from "longhaul/client";
import Provider from "oidc-provider";
import { beforeAll, expect, test } from "vitest";
import { startRedis } from "../support/index.ts";
import { createLab } from "../support/lab.ts";
import { answer, collect, deltas, QUICK, scriptedAgent, serve, task } from "./support.ts";

const RESOURCE = "urn:example:agents";
const SECRET = "p@ss: w+rd/%41&=";

let lab: ReturnType<typeof createLab>;
let url: string;
let issuer: string;
const granted: Record<string, number> = {};

function credentials(clientId: string, more = {}) {
  return { tokenUrl: `${issuer}/token`, clientId, clientSecret: SECRET, params: { resource: RESOURCE }, ...more };
}

beforeAll(async () => {
  ({ url: issuer } = await serve((request, response) => provider.callback()(request, response)));
  const provider = new Provider(issuer, {
    clients: ["shared", "posting", "brief", "refused"].map((id) => ({
      client_id: id,
      client_secret: SECRET,
      grant_types: ["client_credentials"],
      response_types: [],
      token_endpoint_auth_method: id === "posting" ? "client_secret_post" : "client_secret_basic",
    })),
    jwks: { keys: [generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" })] },
    cookies: { keys: ["for tests"] },
    ttl: { ClientCredentials: (_ctx, _token, client) => (client.clientId === "brief" ? 5 : 600) },
    features: {
      devInteractions: { enabled: false },
      clientCredentials: { enabled: true },
      resourceIndicators: {
        getResourceServerInfo: () => ({ scope: "", audience: RESOURCE, accessTokenFormat: "jwt" }),
      },
    },
  });
  provider.on("grant.success", ({ oidc: { client } }) => {
    granted[client.clientId] = (granted[client.clientId] ?? 0) + 1;
  });
  lab = createLab(await startRedis());
  [{ url }] = await Promise.all([lab.gateway({ jwtIssuer: issuer, jwtAudience: RESOURCE }), lab.worker()]);
});

test("calls at the same time share one token, which Longhaul accepts", async () => {
  await expect(createClient(`${url}/agents/demo`).send("hi")).rejects.toMatchObject({ code: "UNAUTHENTICATED" });
  const agent = createClient(`${url}/agents/demo`, { oauth: credentials("shared") });
  const replies = await Promise.all(["a", "b", "c"].map((text) => agent.send(text)));
  expect(replies.map(({ text }) => text)).toEqual(["a", "b", "c"]);
  expect(granted.shared).toBe(1);
});

test("the secret can go in the body", async () => {
  const oauth = credentials("posting", { authMethod: "client_secret_post" });
  expect((await createClient(`${url}/agents/demo`, { oauth }).send("hi")).text).toBe("hi");
});

test("a wrong secret gives the issuer's reason, and not the secret", async () => {
  const agent = createClient(`${url}/agents/demo`, { oauth: credentials("shared", { clientSecret: "mistake" }) });
  const error = await agent.send("hi").catch((thrown) => thrown);
  expect(error).toMatchObject({ code: "UNAUTHENTICATED", message: expect.stringContaining("invalid_client") });
  expect(error.message).not.toContain("mistake");
});

test("a stream outlives its token", async () => {
  const agent = createClient(`${url}/agents/lab`, {
    ...QUICK,
    oauth: credentials("brief"),
    fetch(target, init) {
      if (new Headers(init.headers).has("Last-Event-ID")) lab.open("renewed");
      return fetch(target, init);
    },
  });
  expect(deltas(await collect(agent.stream("renewed", { skill: "steps" })))).toBe("one two three ");
  expect(granted.brief).toBeGreaterThan(1);
});

test("a token that is refused is replaced once", async () => {
  const { url, calls } = await scriptedAgent((response, { nth }) =>
    answer(response.writeHead(nth === 2 ? 200 : 401), task("WORKING")),
  );
  const agent = createClient(url, { oauth: credentials("refused") });
  await agent.getTask("t");
  await expect(agent.getTask("t")).rejects.toMatchObject({ code: "UNAUTHENTICATED" });
  expect([calls.length, granted.refused]).toEqual([4, 3]);
});
