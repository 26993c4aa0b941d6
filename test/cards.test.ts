import { generateKeyPairSync } from "node:crypto";
import { request } from "node:http";
import { join } from "node:path";
import { AgentCard, verifyAgentCardSignature } from "@a2a-js/sdk";
import { ClientFactory, DefaultAgentCardResolver } from "@a2a-js/sdk/client";
import { createLocalJWKSet, decodeProtectedHeader, flattenedVerify } from "jose";
import { createLonghaul } from "longhaul/server";
import { stringify } from "safe-stable-stringify";
import { beforeAll, expect, test, vi } from "vitest";
import { artifactText, rpc, sendText, startRedis, tempFolder } from "./support/index.ts";
import { serveOrders } from "./support/orders.ts";
import { serve } from "./support/serve.ts";

const CARD = "/agents/orders/.well-known/agent-card.json";
const V1 = { "A2A-Version": "1.0" };

const pemOf = ({ privateKey }, options = {}) => privateKey.export({ type: "pkcs8", format: "pem", ...options });
const p256 = generateKeyPairSync("ec", { namedCurve: "P-256" });
const keyFile = (text: string) => join(tempFolder({ "key.pem": text }), "key.pem");
const getJson = async (url: string, headers = {}) => (await fetch(url, { headers })).json();

let redis;
let plain: string;
/** A gateway that signs its cards, behind a proxy that takes `/ai` off each path. */
let proxied: string;

beforeAll(async () => {
  vi.spyOn(console, "debug").mockImplementation(() => {}); // The SDK reports each signature that it passes over.
  redis = await startRedis();
  plain = await serveOrders(redis);

  let behind: string;
  const proxy = await serve((incoming, outgoing) => {
    if (!incoming.url.startsWith("/ai/")) return outgoing.writeHead(404).end();
    const { method, headers } = incoming;
    const forwarded = request(behind + incoming.url.slice("/ai".length), { method, headers, agent: false }, (answer) =>
      answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers)),
    );
    incoming.pipe(forwarded);
  });
  proxied = `${proxy.url}/ai`;

  // As saved on Windows, with a comment, and with the older of the two PEM forms.
  const keys = `\ufeff# current\n${pemOf(p256, { type: "sec1" })}\n${pemOf(generateKeyPairSync("ed25519"))}`;
  behind = await serveOrders(redis, { publicUrl: `${proxied}/`, cardKey: keyFile(keys.replaceAll("\n", "\r\n")) });
});

/** The official verifier, with the key that the signature's own header leads to. */
const verify = verifyAgentCardSignature(async (kid, jku) => (await getJson(jku)).keys.find((key) => key.kid === kid));

test("a card shows the definition's skills, schemas, limits, service level and metadata", async () => {
  const card = await getJson(plain + CARD, V1);
  expect(card).toMatchObject({ name: "Orders – für alle", version: "2.1.0", provider: { organization: "Example" } });
  expect(card.skills).toContainEqual({
    id: "quote",
    name: "Quote",
    description: "Price an order",
    tags: ["prices"],
    examples: ['{"items": 2}'],
  });
  expect(card.capabilities.extensions).toMatchObject([
    {
      uri: "urn:longhaul:a2a:v1",
      params: {
        skills: {
          quote: {
            inputSchema: { required: ["items"], properties: { items: { type: "integer", minimum: 1 } } },
            outputSchema: { required: ["cents"] },
            deadlineMs: 60_000,
          },
        },
        defaultSkill: "echo",
        maxConcurrentTasks: 8,
        rateLimit: { requestsPerMinute: 6000, burstCapacity: 6000 },
        serviceLevel: { availability: 0.999, latencyMs: 2000, retry: { attempts: 5 } },
        metadata: { team: "payments", onCall: null, regions: [] },
      },
    },
    { uri: "urn:example:audit" },
  ]);
  expect(card).not.toHaveProperty("signatures");
  expect(await getJson(`${plain}/.well-known/jwks.json`)).toEqual({ keys: [] });
});

test("the extended card adds the extended skills, and no cache may keep it", async () => {
  expect(JSON.stringify(await getJson(plain + CARD))).not.toContain("writeOff");
  for (const path of ["extendedAgentCard", "v1/card"]) {
    const response = await fetch(`${plain}/agents/orders/${path}`);
    expect(response.headers.get("Cache-Control")).toBe("no-store");
    expect((await response.json()).skills.map(({ id }) => id)).toContain("writeOff");
  }
});

test("a card is revalidated by its tag or its date, and each version has a tag of its own", async () => {
  for (const url of [plain + CARD, proxied + CARD]) {
    const { headers } = await fetch(url, { headers: V1 });
    expect(headers.get("Cache-Control")).toBe("public, max-age=60");
    expect(headers.get("Vary")).toContain("A2A-Version");
    const tag = headers.get("ETag");
    const date = (offset: number) => new Date(Date.parse(headers.get("Last-Modified")) + offset).toUTCString();
    const statusWith = async (conditions) => (await fetch(url, { headers: conditions })).status;

    expect(await statusWith({ ...V1, "If-None-Match": tag })).toBe(304);
    expect(await statusWith({ "If-None-Match": tag })).toBe(200);
    expect(await statusWith({ ...V1, "If-Modified-Since": date(0) })).toBe(304);
    expect(await statusWith({ ...V1, "If-Modified-Since": date(5000) })).toBe(304);
    expect(await statusWith({ ...V1, "If-Modified-Since": date(-1000) })).toBe(200);
    expect(await statusWith({ ...V1, "If-Modified-Since": "yesterday" })).toBe(200);
    expect(await statusWith({ ...V1, "If-None-Match": '"old"', "If-Modified-Since": date(0) })).toBe(200);
  }
});

test("behind a proxy with a path prefix, every URL given out leads back through it", async () => {
  const { agents } = await getJson(`${proxied}/agents`);
  expect(agents).toMatchObject([{ url: `${proxied}/agents/orders`, cardUrl: proxied + CARD }]);
  const card = await getJson(agents[0].cardUrl);
  const urls = [card, ...card.supportedInterfaces, ...card.additionalInterfaces].map(({ url }) => url);
  expect(new Set(urls)).toEqual(new Set([`${proxied}/agents/orders`]));
  expect(artifactText(await sendText(card.url, "hello"))).toBe("hello");
  expect((await getJson(`${proxied}/.well-known/agent-card.json`)).url).toBe(`${proxied}/a2a`);
  expect((await getJson(`${proxied}/openapi.json`)).servers).toEqual([{ url: proxied }]);
});

test("the official SDK verifies the public and the extended card, and refuses a changed one", async () => {
  const card = await getJson(proxied + CARD, V1);
  await verify(card);
  const client = await new ClientFactory().createFromUrl(proxied + CARD, "");
  expect((await client.getAgentCard(undefined, verify)).skills.map(({ id }) => id)).toContain("writeOff");

  card.supportedInterfaces[0].url = "https://elsewhere.example";
  await expect(verify(card)).rejects.toThrow("No valid signatures");
});

/** The algorithms of those signatures that fit the payload. */
async function verifiedBy(signatures, payload: object) {
  const keys = createLocalJWKSet(await getJson(`${proxied}/.well-known/jwks.json`));
  const encoded = Buffer.from(stringify(payload)).toString("base64url");
  const results = await Promise.allSettled(
    signatures.map((jws) => flattenedVerify({ ...jws, payload: encoded }, keys)),
  );
  return results.flatMap(({ value }) => value?.protectedHeader.alg ?? []);
}

test("each key signs the 1.0 card in the specification's canonical form", async () => {
  const { signatures, ...card } = await getJson(proxied + CARD, V1);
  for (const extension of card.capabilities.extensions) delete extension.required;
  expect(await verifiedBy(signatures, card)).toEqual(["ES256", "EdDSA"]);
  expect(decodeProtectedHeader(signatures[0])).toMatchObject({ typ: "JOSE", jku: `${proxied}/.well-known/jwks.json` });
});

test("the 0.3 card is signed as it is sent, and its extended card not at all", async () => {
  const { signatures, ...card } = await getJson(proxied + CARD);
  expect(await verifiedBy(signatures, card)).toEqual(["ES256", "EdDSA"]);
  const options = { headers: { "A2A-Version": "0.3" } };
  const extended = await rpc(card.url, "agent/getAuthenticatedExtendedCard", {}, options);
  expect(extended).not.toHaveProperty("signatures");
});

test("the key set holds nothing private", async () => {
  const { keys } = await getJson(`${proxied}/.well-known/jwks.json`);
  expect(keys.map((key) => Object.keys(key).sort().join())).toEqual([
    "alg,crv,kid,kty,use,x,y",
    "alg,crv,kid,kty,use,x",
  ]);
});

test("gateways with the same RSA key give a card the same tag", async () => {
  const options = {
    publicUrl: "https://example.com",
    cardKey: keyFile(pemOf(generateKeyPairSync("rsa", { modulusLength: 2048 }))),
  };
  const urls = [await serveOrders(redis, options), await serveOrders(redis, options)];
  const [first, second] = await Promise.all(urls.map((url) => fetch(url + CARD, { headers: V1 })));
  expect(first.headers.get("ETag")).toBe(second.headers.get("ETag"));
  const { keys } = await getJson(`${urls[1]}/.well-known/jwks.json`);
  await verifyAgentCardSignature(async () => keys[0])(await first.json());
});

test("a card with security schemes verifies too", async () => {
  const options = { publicUrl: "https://example.com", cardKey: keyFile(pemOf(p256)), apiKeys: true };
  const url = await serveOrders(redis, options);
  const card = await getJson(url + CARD, V1);
  expect(card.securitySchemes).toHaveProperty("apiKey");
  const check = verifyAgentCardSignature(async () => p256.publicKey);
  await check(card);
  const resolved = await new DefaultAgentCardResolver().resolve(url + CARD, "");
  await check(AgentCard.toJSON(resolved));
  await expect(check({ ...card, securitySchemes: {} })).rejects.toThrow("No valid signatures");
});

test.each([
  ["a public key", () => p256.publicKey.export({ type: "spki", format: "pem" }), /no private key/],
  ["an encrypted key", () => pemOf(p256, { cipher: "aes-256-cbc", passphrase: "x" }), /is encrypted/],
  ["a short RSA key", () => pemOf(generateKeyPairSync("rsa", { modulusLength: 1024 })), /RSA of 1024 bits/],
  ["a key that cannot sign", () => pemOf(generateKeyPairSync("x25519")), /a key is X25519/],
])("%s is refused at the start", async (_, pem, problem) => {
  const options = { redisUrl: redis.url, publicUrl: "https://example.com", cardKey: keyFile(pem()) };
  await expect(createLonghaul(options)).rejects.toThrow(problem);
});

test("signing needs the public URL", async () => {
  await expect(createLonghaul({ redisUrl: redis.url, cardKey: keyFile(pemOf(p256)) })).rejects.toThrow(
    "LONGHAUL_CARD_KEY needs LONGHAUL_PUBLIC_URL",
  );
});
