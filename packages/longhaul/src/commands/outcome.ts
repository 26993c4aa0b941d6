import { AgentError } from "@longhaul/client";
import { hideCredentials, messageOf } from "@longhaul/platform";
import { printJson, tell } from "./terminal.ts";

/** Scripts depend on these. */
export const EXIT = { done: 0, refused: 1, failed: 2, asking: 3, unavailable: 4, interrupted: 130 };

export function hasCode(error: unknown, code: AgentError["code"]): error is AgentError {
  return error instanceof AgentError && error.code === code;
}

/** Says what went wrong, with `--json` on standard output too, and gives the exit code. */
export function reportError(error: unknown, json: boolean | undefined, taskId?: string): number {
  const known = error instanceof AgentError ? error : undefined;
  const code = known?.code ?? "INVALID_PARAMS";
  const message = hideCredentials(messageOf(error));
  tell(`error: ${message}`);
  if (code === "UNAUTHENTICATED") {
    tell("Give an API key or a JWT with --token. One in LONGHAUL_TOKEN goes only to the gateway at LONGHAUL_URL.");
  }
  if (code === "NETWORK") tell("Check that the server runs. --url or LONGHAUL_URL says where the gateway is.");
  if (json) printJson({ error: { code, message, taskId: taskId ?? known?.taskId } });
  return known?.retryable ? EXIT.unavailable : EXIT.refused;
}
