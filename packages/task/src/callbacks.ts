import type { Json } from "@longhaul/protocol";
import type { Change } from "./change.ts";
import { digest } from "./digest.ts";
import type { Head, Wait } from "./head.ts";
import { closeWaits } from "./waits.ts";

/** Compares digests, so that the time it takes says nothing of a token. */
export function findCallback({ waits }: Head, token: string): Wait | undefined {
  const wanted = digest(token);
  return waits.find((wait) => wait.token !== undefined && digest(wait.token) === wanted);
}

export function deliverCallback(change: Change, callback: Wait, body: Json): void {
  closeWaits(change, [callback], { type: "posted", body });
}
