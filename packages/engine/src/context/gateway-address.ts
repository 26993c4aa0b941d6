import { FatalError } from "@longhaul/agent";
import { outlastOutage } from "@longhaul/store";
import type { Replay } from "../replay.ts";

/** Never the address that a request came to: a caller could name its own host, and be sent the URL. */
export async function gatewayAddress({ store }: Replay, signal: AbortSignal, what: string): Promise<string> {
  const address = await outlastOutage(() => store.registry.address(), signal);
  if (address) return address;
  throw new FatalError(`${what} needs to know where the gateway is. Set LONGHAUL_PUBLIC_URL for the gateway.`, {
    code: "no_public_url",
  });
}
