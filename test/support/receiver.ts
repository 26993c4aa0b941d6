import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import { text } from "node:stream/consumers";
import { defer } from "./cleanup.ts";
import { eventually } from "./eventually.ts";

export interface Delivery {
  path: string;
  headers: IncomingHttpHeaders;
  body: string;
  json: ReturnType<typeof JSON.parse>;
  eventId: number;
  /** What the receiver answered, once it has. */
  status?: number;
}

type Answer = number | [status: number, headers: Record<string, string>];

/** The task's state that a webhook's body reports, in either version. */
export const stateIn = ({ json }: Delivery): string | undefined =>
  (json.task ?? json.statusUpdate ?? json).status?.state;

/** A webhook receiver on loopback. `answer` also gets how many requests have come, this one included. */
export async function startReceiver(answer: (delivery: Delivery, nth: number) => Answer | Promise<Answer> = () => 204) {
  const requests: Delivery[] = [];
  let connections = 0;
  const server = createServer(async (request, response) => {
    const body = await text(request).catch(() => undefined);
    if (body === undefined) return;
    const { url: path = "", headers } = request;
    const eventId = Number(headers["longhaul-event-id"]);
    const delivery: Delivery = { path, headers, body, json: JSON.parse(body), eventId };
    const given = await answer(delivery, requests.push(delivery));
    const [status, extra] = typeof given === "number" ? [given] : given;
    delivery.status = status;
    response.writeHead(status, extra).end();
  }).on("connection", () => connections++);
  await once(server.listen(0, "127.0.0.1"), "listening");
  defer(() => server.close().closeAllConnections());

  const origin = `http://127.0.0.1:${server.address().port}`;
  const taken = (path = "/hook") => requests.filter((each) => each.path === path && each.status < 300);
  return {
    origin,
    url: `${origin}/hook`,
    requests,
    taken,
    connections: () => connections,
    /** What was taken at a path, once that includes a task's end. */
    async untilEnd(path?: string) {
      await eventually(() => taken(path).some((each) => /completed|failed|canceled/i.test(stateIn(each) ?? "")), {
        timeout: 40_000,
      });
      return taken(path);
    },
  };
}
