import { callbackReceiptSchema } from "../callback-route.ts";
import { type Endpoint, jsonAnswer } from "./endpoint.ts";

export function callbackEndpoint(): Endpoint {
  return {
    method: "POST",
    path: "/callbacks/{taskId}/{token}",
    id: "postCallback",
    tag: "Callbacks",
    summary: "Give a task the result of an outside job",
    description:
      "The agent gets this URL from `ctx.callback`, and the URL is the only credential. A body that does not fit the " +
      "callback's schema gets 400, and the callback stays open. A wrong URL, or one that has timed out, gets 404.",
    open: true,
    body: { schema: { description: "Any JSON. No body counts as `null`." } },
    responses: { 200: jsonAnswer("The body is stored, or an earlier one was.", callbackReceiptSchema) },
  };
}
