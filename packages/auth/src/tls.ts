import { readFileSync } from "node:fs";
import { createSecureContext } from "node:tls";
import type { Settings } from "@longhaul/platform";

/** In PEM. */
export interface TlsFiles {
  cert: Buffer;
  key: Buffer;
}

/** The certificate that every listener serves, or undefined if none is set. Throws if it cannot be used. */
export function readTlsFiles({ tlsCert, tlsKey }: Pick<Settings, "tlsCert" | "tlsKey">): TlsFiles | undefined {
  if (tlsCert === undefined && tlsKey === undefined) return undefined;
  if (tlsCert === undefined || tlsKey === undefined) {
    throw new Error("TLS needs both LONGHAUL_TLS_CERT and LONGHAUL_TLS_KEY. They may name the same file.");
  }
  try {
    const files = { cert: readFileSync(tlsCert), key: readFileSync(tlsKey) };
    createSecureContext(files);
    return files;
  } catch (cause) {
    throw new Error(
      `LONGHAUL_TLS_CERT and LONGHAUL_TLS_KEY must name PEM files with a certificate and its unencrypted key: ${cause instanceof Error ? cause.message : cause}`,
      { cause },
    );
  }
}
