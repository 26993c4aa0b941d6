import { text } from "node:stream/consumers";
import { exportJWK } from "jose";
import Provider from "oidc-provider";
import { expect, test } from "vitest";
import { deskAgent } from "../../security/desk.ts";
import { AUDIENCE, bearer, serveOnLoopback, signingKey } from "../../security/issuer.ts";
import { startBrowser } from "../../support/browser.ts";
import { eventually, runLonghaul, startRedis } from "../../support/index.ts";
import { accessibilityFaults, button, openConsole, region, startSite } from "./stage.ts";

const [redis, browser] = await Promise.all([startRedis(), startBrowser()]);
const REFUSED = /status of 40[13]/;

async function keys({ prefix }, ...args) {
  return (await runLonghaul("keys", { redis, args: [...args, "--prefix", prefix] })).output;
}
const makeKey = async (site, name, role) => /lhk_\w+/.exec(await keys(site, "create", name, "--role", role))[0];

test("a key signs in with the rights that it has, until it is revoked", async () => {
  const site = await startSite(redis, [deskAgent()], () => ({ apiKeys: true }));
  const [caller, viewer] = await Promise.all([makeKey(site, "shop", "caller"), makeKey(site, "auditor", "viewer")]);
  const id = await site.send("approve", { headers: bearer(caller) });
  const page = await openConsole(browser, [site.root], REFUSED);
  async function signIn(key) {
    await page.getByLabel("API key").fill(key);
    await button(page, "Sign in").click();
  }

  await page.goto(`${site.root}/console/tasks/${id}`);
  await signIn("lhk_wrong");
  await page
    .getByRole("alert")
    .getByText(/API key/)
    .waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  await signIn(caller);
  await page
    .getByRole("alert")
    .getByText(/viewer/)
    .waitFor();

  await signIn(` ${viewer} `);
  await region(page, "Status").getByText("Deciding needs the role operator.").waitFor();
  expect(await page.getByRole("button", { name: /^(Approve|Cancel|Pause)/ }).count()).toBe(0);
  expect(JSON.stringify(await page.context().storageState()) + page.url()).not.toContain(viewer);

  await keys(site, "revoke", viewer.split("_")[1]);
  await page.getByRole("heading", { name: "Sign in to the console" }).waitFor();
  expect(await page.getByText("May I?").count()).toBe(0);
});

/** A real OpenID Connect provider, with a login form of the test's own. Its tokens are soon due for renewal. */
async function startProvider(redirectUri: string) {
  const { server, url } = await serveOnLoopback();
  const provider = new Provider(url, {
    jwks: { keys: [await exportJWK((await signingKey("first", "RS256")).privateKey)] },
    cookies: { keys: ["unused"] },
    clients: [
      {
        client_id: "console",
        token_endpoint_auth_method: "none",
        grant_types: ["authorization_code", "refresh_token"],
        redirect_uris: [redirectUri],
      },
    ],
    clientBasedCORS: (_, origin) => origin === new URL(redirectUri).origin,
    findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    extraTokenClaims: () => ({ roles: ["operator"] }),
    issueRefreshToken: () => true,
    ttl: { AccessToken: 22, IdToken: 600, RefreshToken: 600, Interaction: 600, Session: 600, Grant: 600 },
    features: {
      devInteractions: { enabled: false },
      resourceIndicators: {
        useGrantedResource: () => true,
        getResourceServerInfo: () => ({ scope: "", accessTokenFormat: "jwt" }),
      },
    },
  });
  const grants = [];
  provider.on("grant.success", ({ oidc }) => grants.push(oidc.params.grant_type));
  const answer = provider.callback();
  server.on("request", async (request, response) => {
    if (!request.url.startsWith("/interaction/")) return answer(request, response);
    if (request.method === "GET") {
      const form = '<form method="post"><input name="user"><button>Allow</button><button name="deny">Deny</button>';
      return response.writeHead(200, { "Content-Type": "text/html" }).end(`<link rel="icon" href="data:,">${form}`);
    }
    const form = new URLSearchParams(await text(request));
    if (form.has("deny")) {
      return provider.interactionFinished(request, response, { error: "access_denied", error_description: "Denied." });
    }
    const accountId = form.get("user");
    const grant = new provider.Grant({ accountId, clientId: "console" });
    grant.addOIDCScope("openid");
    const consent = { grantId: await grant.save() };
    return provider.interactionFinished(request, response, { login: { accountId }, consent });
  });
  return { url, grants };
}

test("OpenID Connect signs in, comes back to the link that was opened, renews its token and signs out", async () => {
  let provider;
  const site = await startSite(redis, [deskAgent()], async (root) => {
    provider = await startProvider(`${root}/console/callback`);
    const signIn = { consoleClientId: "console", consoleSignInParams: `resource=${AUDIENCE}` };
    return { apiKeys: true, jwtIssuer: provider.url, jwtAudience: AUDIENCE, ...signIn };
  });
  const id = await site.send("approve", { headers: bearer(await makeKey(site, "shop", "caller")) });
  const page = await openConsole(browser, [site.root, provider.url], REFUSED);
  const link = `${site.root}/console/tasks/${id}`;
  const leave = page.getByRole("button", { name: "Continue with 127.0.0.1" });

  await page.goto(link);
  await leave.click();
  await button(page, "Deny").click();
  await page.getByRole("alert").getByText("Denied.").waitFor();

  await leave.click();
  await page.locator('[name="user"]').fill("olga");
  await button(page, "Allow").click();
  await button(page, "Approve").waitFor();
  expect(page.url()).toBe(link);

  await eventually(() => provider.grants.includes("refresh_token"), { timeout: 60_000 });
  await button(page, "Approve").click();
  await region(page, "Output").getByText("jwt:olga").waitFor();

  await button(page, "Sign out").click();
  await leave.waitFor();
  expect(await page.evaluate(() => sessionStorage.length)).toBe(0);
});
