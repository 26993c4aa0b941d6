import { X509Certificate } from "node:crypto";
import { readFileSync } from "node:fs";
import { createSecureContext } from "node:tls";
import { messageOf, type Settings } from "@longhaul/infra";

/** In PEM. */
export interface TlsFiles {
  cert: Buffer;
  key: Buffer;
}

/** The certificate that every listener serves, or undefined if none is set. Throws if it cannot be used. */
export function readTlsFiles({ tlsCert, tlsKey }: Pick<Settings, "tlsCert" | "tlsKey">): TlsFiles | undefined {
  return readPair(tlsCert, tlsKey, "LONGHAUL_TLS_CERT and LONGHAUL_TLS_KEY");
}

type RedisTlsOptions = Partial<Record<"redisUrl" | "redisCa" | "redisCert" | "redisKey", string>>;

/** Whom to trust as Redis, and what to show it. Throws if a file cannot be used, or would not be. */
export function readRedisTls({
  redisUrl,
  redisCa,
  redisCert,
  redisKey,
}: RedisTlsOptions): Partial<TlsFiles> & { ca?: Buffer } {
  if ((redisCa ?? redisCert ?? redisKey) !== undefined && !redisUrl?.startsWith("rediss")) {
    throw new Error("Certificates for Redis are set, and would not be used: REDIS_URL must start with rediss://.");
  }
  const pair = readPair(redisCert, redisKey, "LONGHAUL_REDIS_CERT and LONGHAUL_REDIS_KEY");
  if (redisCa === undefined) return { ...pair };
  return orExplain("LONGHAUL_REDIS_CA must name a PEM file with a certificate", () => {
    const ca = readFileSync(redisCa);
    new X509Certificate(ca); // TLS itself skips what it cannot parse, and then trusts nobody.
    return { ...pair, ca };
  });
}

function readPair(cert: string | undefined, key: string | undefined, settings: string): TlsFiles | undefined {
  if (cert === undefined && key === undefined) return undefined;
  if (cert === undefined || key === undefined) {
    throw new Error(`TLS needs both ${settings}. They may name the same file.`);
  }
  return orExplain(`${settings} must name PEM files with a certificate and its unencrypted key`, () => {
    const files = { cert: readFileSync(cert), key: readFileSync(key) };
    createSecureContext(files);
    return files;
  });
}

function orExplain<Files>(rule: string, read: () => Files): Files {
  try {
    return read();
  } catch (cause) {
    throw new Error(`${rule}: ${messageOf(cause)}`, { cause });
  }
}
