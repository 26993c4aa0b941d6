import { registerRequestSchema, registrationSchema, weightRequestSchema } from "@longhaul/operations";
import { idSchema } from "@longhaul/protocol";
import { z } from "zod";
import { type AdminRoute, adminRoute } from "./admin-route.ts";

const agentPath = z.object({ name: idSchema });
const GLOBAL = "Outside agents serve every tenant, so the role must be global.";

/** The operator API's routes for outside agents. */
export const REGISTRY_ROUTES: AdminRoute[] = [
  adminRoute({
    method: "GET",
    path: "/admin/agents",
    rule: "operator.listOutsideAgents",
    summary: "List the outside agents, with their health",
    description: GLOBAL,
    response: z.object({ agents: z.array(registrationSchema) }),
    handle: ({ operations, call }) => operations.registrations.list(call),
  }),
  adminRoute({
    method: "POST",
    path: "/admin/agents",
    rule: "operator.registerAgent",
    summary: "Register an outside agent",
    description: `Reads its card, tries its address and credentials, and replaces any agent of that name. ${GLOBAL}`,
    body: registerRequestSchema,
    response: registrationSchema,
    handle: ({ operations, call, body }) => operations.registrations.register(call, body),
  }),
  adminRoute({
    method: "PATCH",
    path: "/admin/agents/:name",
    rule: "operator.setAgentWeight",
    summary: "Change an outside agent's weight",
    description: GLOBAL,
    params: agentPath,
    body: weightRequestSchema,
    response: registrationSchema,
    handle: ({ operations, call, params, body }) => operations.registrations.setWeight(call, params.name, body.weight),
  }),
  adminRoute({
    method: "DELETE",
    path: "/admin/agents/:name",
    rule: "operator.removeAgent",
    summary: "Remove an outside agent",
    description: `Calls that still wait for it fail. ${GLOBAL}`,
    params: agentPath,
    response: registrationSchema,
    handle: ({ operations, call, params }) => operations.registrations.remove(call, params.name),
  }),
];
