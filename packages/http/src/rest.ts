import { A2AError, type Dialect, isRecord, type ProtocolVersion, v1Dialect, v03Proto } from "@longhaul/protocol";
import type { Context } from "hono";
import { type BindingOptions, invoke } from "./binding.ts";
import { readJson } from "./body.ts";
import { readOrigin } from "./call.ts";
import { prepare } from "./dispatch.ts";
import { httpStatus, jsonRpcError, statusError, toA2AError } from "./errors.ts";
import { counted } from "./report.ts";
import { refuse } from "./respond.ts";
import { matchPath, operationFor } from "./rest-match.ts";
import { namedVersion, versionsToTry } from "./version.ts";

const A2A_JSON = "application/a2a+json";

const DIALECTS: Record<ProtocolVersion, Dialect> = { "1.0": v1Dialect, "0.3": v03Proto.dialect };
const ERROR_BODIES: Record<ProtocolVersion, (error: A2AError) => object> = { "1.0": statusError, "0.3": jsonRpcError };

/** Serves HTTP+JSON. `path` is what follows the agent's base URL. */
export async function serveRest(c: Context, options: BindingOptions, path: string): Promise<Response> {
  const contentType = responseType(c);
  // Each version has paths of its own, so even a path that fits no route says whose error it needs.
  const encodeError = ERROR_BODIES[path.startsWith("/v1/") && namedVersion(c.req) !== "1.0" ? "0.3" : "1.0"];
  try {
    const { version, route, values } = matchPath(path, versionsToTry(namedVersion(c.req)));
    const name = operationFor(route, c.req.method);
    c.get("longhaulReport")?.calls(name);
    const origin = await readOrigin(c, options.operations);
    const params = route.request(values, await readFields(c));
    const outcome = await invoke(
      c,
      options,
      origin,
      version,
      prepare(options.handlers, DIALECTS[version], name, params),
    );
    switch (outcome.kind) {
      case "result":
        return c.body(counted(c, JSON.stringify(outcome.result)), 200, {
          "Content-Type": contentType,
          "Cache-Control": "no-store",
        });
      case "nothing-left":
        return c.body(null, 204);
      case "stream":
        return options.streams.respond(c, { events: outcome.events, encode: outcome.encode, encodeError });
    }
  } catch (thrown) {
    const error = toA2AError(thrown, options.log);
    return refuse(c, error, { body: encodeError(error), status: httpStatus(error), contentType });
  }
}

async function readFields(c: Context): Promise<Record<string, unknown>> {
  const body = c.req.method === "POST" ? await readJson(c.req.raw) : undefined;
  if (body !== undefined && !isRecord(body)) {
    throw new A2AError("INVALID_REQUEST", "The request body must be a JSON object.");
  }
  return { ...c.req.query(), ...body };
}

function responseType(c: Context): string {
  const asked = ["Accept", "Content-Type"].some((name) => c.req.header(name)?.toLowerCase().includes(A2A_JSON));
  return asked ? A2A_JSON : "application/json";
}
