import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import { exportJWK, generateKeyPair, SignJWT } from "jose";
import { defer } from "../support/index.ts";

export const AUDIENCE = "https://agents.example.com";

export async function serveOnLoopback(listener?: RequestListener) {
  const server = createServer(listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  defer(() => server.close().closeAllConnections());
  return { server, url: `http://127.0.0.1:${Object(server.address()).port}` };
}

export async function signingKey(kid: string, alg = "ES256") {
  const { privateKey, publicKey } = await generateKeyPair(alg, { extractable: true });
  return { kid, alg, privateKey, publicKey, jwk: { ...(await exportJWK(publicKey)), kid, use: "sig" } };
}

/** An identity provider that signs whatever it is asked to. Change `keys` to rotate them, and `down` for an outage. */
export async function startIssuer({ path = "", alg = "ES256" } = {}) {
  const { url } = await serveOnLoopback((request, response) => {
    const body = {
      [`${path.replace(/\/$/, "")}/.well-known/openid-configuration`]: { issuer: issuer.url, jwks_uri: `${url}/keys` },
      "/keys": { keys: issuer.keys.map(({ jwk }) => jwk) },
    }[request.url];
    if (request.url === "/keys") issuer.fetches++;
    response.writeHead(issuer.down ? 503 : body ? 200 : 404).end(JSON.stringify(body));
  });
  const issuer = {
    url: url + path,
    jwksUrl: `${url}/keys`,
    settings: { jwtIssuer: url + path, jwtAudience: AUDIENCE },
    keys: [await signingKey("first", alg)],
    down: false,
    fetches: 0,
    sign: (claims = {}, key = issuer.keys[0]) =>
      new SignJWT({ iss: issuer.url, aud: AUDIENCE, sub: "alice", exp: inSeconds(600), ...claims })
        .setProtectedHeader({ alg: key.alg, kid: key.kid })
        .sign(key.privateKey),
    /** The headers of someone with these claims. */
    as: async (claims = {}) => bearer(await issuer.sign(claims)),
  };
  return issuer;
}

export const inSeconds = (seconds: number) => Math.floor(Date.now() / 1000) + seconds;
export const bearer = (token: string) => ({ Authorization: `Bearer ${token}` });
