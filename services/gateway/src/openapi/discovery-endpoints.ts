import { agentFilterSchema } from "@longhaul/operations";
import { agentCardSchema } from "@longhaul/protocol";
import { z } from "zod";
import { JWKS_PATH } from "../card-signer.ts";
import { agentListSchema, CARD_PATH } from "../discovery-routes.ts";
import { type Endpoint, jsonAnswer } from "./endpoint.ts";
import { fieldsOf } from "./json-schemas.ts";

const DISCOVERY_TAG = "Discovery and health";

const keySetSchema = z.object({ keys: z.array(z.looseObject({ kty: z.string(), kid: z.string(), alg: z.string() })) });
const healthSchema = z.object({ status: z.enum(["ok", "unavailable"]) });

export function discoveryEndpoints(): Endpoint[] {
  const card: Pick<Endpoint, "headers" | "responses"> = {
    headers: ["version"],
    responses: {
      200: jsonAnswer("The card. That of 0.3 has the fields of 0.3 as well.", agentCardSchema),
      304: { description: "The card has not changed." },
    },
  };
  const endpoints: Omit<Endpoint, "method" | "tag">[] = [
    {
      path: "/agents",
      id: "listAgents",
      summary: "List the agents",
      query: fieldsOf(agentFilterSchema),
      responses: {
        200: jsonAnswer("The agents, local and outside, with a skill that fits every filter.", agentListSchema),
      },
    },
    { path: `/agents/{agent}${CARD_PATH}`, id: "getAgentCard", summary: "Read an agent's card", ...card },
    { path: CARD_PATH, id: "getAgentCardOfDefaultAgent", summary: "Read the default agent's card", ...card },
    {
      path: JWKS_PATH,
      id: "getCardKeys",
      summary: "Read the keys that sign cards",
      responses: { 200: jsonAnswer("A JSON Web Key Set. It is empty if cards are not signed.", keySetSchema) },
    },
    {
      path: "/healthz",
      id: "getHealth",
      summary: "Whether the process is alive",
      responses: { 200: jsonAnswer("It is.", healthSchema) },
    },
    {
      path: "/metrics",
      id: "getMetrics",
      summary: "Read the metrics",
      description: "Needs the role `viewer:global`.",
      open: false,
      responses: { 200: { description: "In Prometheus's text format.", content: { "text/plain": {} } } },
    },
    {
      path: "/readyz",
      id: "getReadiness",
      summary: "Whether the process should get traffic",
      responses: {
        200: jsonAnswer("It should.", healthSchema),
        503: jsonAnswer("It is stopping, or Redis does not answer.", healthSchema),
      },
    },
  ];
  return endpoints.map((endpoint) => ({ open: true, ...endpoint, method: "GET", tag: DISCOVERY_TAG }));
}
