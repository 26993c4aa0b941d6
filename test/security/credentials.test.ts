import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { DefaultAgentCardResolver } from "@a2a-js/sdk/client";
import { Redis } from "ioredis";
import { createLonghaul } from "longhaul/server";
import pino from "pino";
import { describe, expect, test } from "vitest";
import { cli, defer, postRpc, readSse, runLonghaul, startRedis } from "../support/index.ts";
import { deskAgent, openDesk } from "./desk.ts";
import { bearer, startIssuer } from "./issuer.ts";

const redis = await startRedis({ args: ["--rdbcompression", "no"] });
const issuer = await startIssuer();
const sessions = {
  "sid=1": { subject: "alice", tenant: "acme", roles: ["operator"] },
  "sid=old": { subject: "alice", expiresAt: new Date(0) },
  "sid=broken": { subject: 7 },
};
const cookie = { apiKeySecurityScheme: { location: "cookie", name: "sid" } };
const logged = [];
const options = {
  ...issuer.settings,
  prefix: "longhaul",
  apiKeys: true,
  authenticate: (request) => sessions[request.headers.get("Cookie")],
  securitySchemes: { cookie },
  log: pino({ level: "trace" }, { write: (line) => logged.push(line) }),
};
const desk = await openDesk(redis, options, [deskAgent(), deskAgent({ name: "vault", scopes: ["vault"] })]);

async function keys(...args) {
  const env = { ...process.env, REDIS_URL: redis.url };
  return (await promisify(execFile)(process.execPath, [cli, "keys", ...args], { env })).stdout.trim();
}

async function everythingStored() {
  const client = new Redis(redis.url);
  defer(() => client.disconnect());
  const names = await client.keys("*");
  return [...names, ...(await Promise.all(names.map((name) => client.dumpBuffer(name))))].join();
}

test("an API key is made, used, listed and revoked, and no credential is stored or logged", async () => {
  const flags = ["--tenant", "acme", "--role", "operator, finance", "--scope", "a", "--scope", "b", "--expires", "90d"];
  const key = await keys("create", "billing", ...flags);
  const caller = { tenant: "acme", subject: "key:billing", roles: ["operator", "finance"], scopes: ["a", "b"] };
  expect(await desk.whoami({ "X-API-Key": key })).toEqual(caller);
  expect(await desk.whoami(bearer(key))).toEqual(caller);
  for (const wrong of [key.slice(0, -1), key.slice(0, -1) + (key.endsWith("0") ? "1" : "0")]) {
    expect((await desk.knock({ "X-API-Key": wrong })).status).toBe(401);
  }

  const token = await issuer.sign();
  await desk.whoami(bearer(token));
  const listing = await keys("list", "--json");
  const seen = [await everythingStored(), ...logged, listing].join();
  expect(seen).toContain("key:billing");
  for (const secret of [key.slice(-64, -1), token.split(".")[2]]) expect(seen).not.toContain(secret);
  const [listed] = JSON.parse(listing);
  expect(listed).toMatchObject({ name: "billing", tenant: "acme", roles: caller.roles });
  expect(await keys("list")).toMatch(new RegExp(`^${listed.id} +billing +acme .* ${listed.expiresAt}$`, "m"));
  expect(Math.round((Date.parse(listed.expiresAt) - Date.now()) / 86_400_000)).toBe(90);

  const { id } = await desk.send(bearer(key), "ask");
  const stream = await postRpc(desk.agentUrl, "SubscribeToTask", { id }, { headers: bearer(key) });
  await keys("revoke", listed.id);
  expect((await readSse(stream)).at(-1).data.error.message).toContain("revoked");
  expect((await desk.knock(bearer(key))).status).toBe(401);
});

test("a key expires", async () => {
  const response = await desk.knock(bearer(await keys("create", "brief", "--expires", "1ms")));
  expect([response.status, (await response.json()).error.message]).toEqual([401, "The API key has expired."]);
});

test.each([
  [["create", "a\nb", "--expires", "90", "--role", "Viewer"], /control characters.*lower case.*with a unit/s],
  [["revoke", "abc"], /no key with that id/],
])("keys %j says what is wrong", async (args, cause) => {
  expect(await runLonghaul("keys", { redis, args })).toEqual({ status: 1, output: expect.stringMatching(cause) });
});

test("keys does not wait for a Redis that is down", async () => {
  const down = await startRedis();
  await down.kill();
  const { status, output } = await runLonghaul("keys", { redis: down, args: ["list"] });
  expect([status, output]).toEqual([1, expect.stringContaining("cannot be reached")]);
});

describe("an app's own sessions", () => {
  test("give an identity that is not that of a token's subject with the same name", async () => {
    const caller = { tenant: "acme", subject: "app:alice", roles: ["operator"], scopes: [] };
    expect(await desk.whoami({ Cookie: "sid=1" })).toEqual(caller);
  });

  test.each([
    ["no session", { Cookie: "sid=2" }, "UNAUTHENTICATED"],
    ["an expired session", { Cookie: "sid=old" }, "UNAUTHENTICATED"],
    ["a malformed session", { Cookie: "sid=broken" }, "INTERNAL"],
    ["a session beside a bad token", { Cookie: "sid=1", ...bearer("a.b.c") }, "UNAUTHENTICATED"],
    ["a session used by another site", { Cookie: "sid=1", Origin: "https://other.example" }, "PERMISSION_DENIED"],
  ])("refuse %s", async (_, headers, reason) => {
    expect((await (await desk.knock(headers)).json()).error.data[0].reason).toBe(reason);
  });
});

describe("cards", () => {
  const base = `${desk.url}/agents/vault`;
  const get = async (path, headers) => (await fetch(base + path, { headers })).json();
  const names = ["oidc", "bearer", "apiKey", "cookie"];
  const openIdConnectUrl = `${issuer.url}/.well-known/openid-configuration`;
  const schemes = {
    oidc: { openIdConnectSecurityScheme: { openIdConnectUrl } },
    bearer: { httpAuthSecurityScheme: { scheme: "Bearer", bearerFormat: "JWT" } },
    apiKey: { apiKeySecurityScheme: { location: "header", name: "X-API-Key" } },
    cookie,
  };
  const needing = (...list) => names.map((name) => ({ schemes: { [name]: { list } } }));

  test("declare schemes and scopes in 1.0", async () => {
    const card = await get("/.well-known/agent-card.json", { "A2A-Version": "1.0" });
    expect(card).toMatchObject({ securitySchemes: schemes, securityRequirements: needing("vault") });
    expect(card.skills.map((skill) => skill.securityRequirements)).toEqual([
      undefined,
      needing("vault", "refunds:write"),
    ]);
  });

  test("declare them in 0.3's JSON, and in its proto", async () => {
    const card = await get("/.well-known/agent-card.json");
    expect(card).toMatchObject({
      securitySchemes: {
        oidc: { type: "openIdConnect", openIdConnectUrl },
        bearer: { type: "http", scheme: "Bearer" },
        apiKey: { type: "apiKey", in: "header", name: "X-API-Key" },
      },
      security: names.map((name) => ({ [name]: ["vault"] })),
    });
    expect(card.skills[1].security[0]).toEqual({ oidc: ["vault", "refunds:write"] });
    expect(JSON.stringify(card)).not.toContain("securityRequirements");
    const extended = await get("/v1/card", await issuer.as({ scope: "vault" }));
    expect(extended).toMatchObject({ securitySchemes: schemes, security: needing("vault") });
  });

  test("are read by the official client", async () => {
    const card = await new DefaultAgentCardResolver().resolve(`${base}/`);
    expect(card.securitySchemes.apiKey.scheme).toMatchObject({ value: { name: "X-API-Key" } });
    expect(card.securityRequirements).toEqual(needing("vault"));
  });

  test("take an app's scheme only in 1.0's form", async () => {
    const securitySchemes = { cookie: { type: "apiKey", in: "cookie", name: "sid" } };
    await expect(createLonghaul({ redisUrl: redis.url, securitySchemes })).rejects.toThrow("as A2A 1.0 writes it");
  });
});
