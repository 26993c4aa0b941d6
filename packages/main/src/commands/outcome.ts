import { AgentError } from "@longhaul/client";
import { hideCredentials, messageOf } from "@longhaul/infra";
import { A2AError } from "@longhaul/protocol";
import { printJson, printNote } from "./terminal.ts";

/** Scripts depend on these. */
export const EXIT = { done: 0, refused: 1, failed: 2, asking: 3, unavailable: 4, interrupted: 130 };

/** Says what went wrong, with `--json` on standard output too, and gives the exit code. */
export function reportError(error: unknown, json: boolean | undefined, taskId?: string): number {
  const known = error instanceof AgentError ? error : undefined;
  const code = known?.code ?? (error instanceof A2AError ? error.reason : "INVALID_PARAMS");
  const message = hideCredentials(messageOf(error));
  printNote(`error: ${message}`);
  if (code === "UNAUTHENTICATED") {
    printNote("Give an API key or a JWT with --token. One in LONGHAUL_TOKEN goes only to the gateway at LONGHAUL_URL.");
  }
  if (code === "NETWORK") printNote("Check that the server runs. --url or LONGHAUL_URL says where the gateway is.");
  if (json) printJson({ error: { code, message, taskId: taskId ?? known?.taskId } });
  return known?.retryable ? EXIT.unavailable : EXIT.refused;
}
