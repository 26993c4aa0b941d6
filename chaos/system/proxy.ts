import { once } from "node:events";
import { createServer } from "node:net";
import { defer } from "../../test/support/cleanup.ts";
import { Link } from "./link.ts";

/** The fixed address of a server that comes and goes. */
export interface TcpProxy {
  port: number;
  /** With undefined, connections are refused. */
  leadTo(port: number | undefined): void;
  /** The open connections, apart from those between Redis servers. */
  links(): Link[];
}

export async function startProxy(): Promise<TcpProxy> {
  const links = new Set<Link>();
  let target: number | undefined;
  const server = createServer({ noDelay: true }, (client) => {
    if (target === undefined) return void client.destroy();
    const link = new Link(client, target);
    links.add(link);
    client.on("close", () => links.delete(link));
  });
  await once(server.listen({ port: 0, host: "127.0.0.1", backlog: 4096 }), "listening");
  defer(() => {
    server.close();
    for (const link of links) link.cut();
  });
  return {
    port: Object(server.address()).port,
    leadTo(port): void {
      target = port;
    },
    links: () => [...links].filter(({ isPeer }) => !isPeer),
  };
}
