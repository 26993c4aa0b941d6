import type { Logger } from "@longhaul/infra";
import { batchWrites } from "./batch-writes.ts";
import { patientConnection, promptConnection, type RedisAddress, subscriberConnection } from "./clients.ts";
import { connect } from "./connect.ts";
import type { Connection } from "./connection.ts";
import { Contact } from "./contact.ts";
import { onEachNode } from "./nodes.ts";
import { awaitReplicas } from "./replicas.ts";

export interface ConnectionOptions extends RedisAddress {
  prefix: string;
  /** How many replicas must have a write before anyone learns of it. Default 0. */
  minReplicas?: number;
  log: Logger;
  /** With false, a Redis that is not up is an error. */
  patient?: boolean;
}

export interface Connections {
  commands: Connection;
  notifications: Connection;
  queues: Connection;
  contact: Contact;
}

export async function openConnections(options: ConnectionOptions): Promise<Connections> {
  const { prefix, minReplicas = 0, log, patient } = options;
  const commands = promptConnection(options);
  const contact = new Contact(commands);
  const connections = {
    commands,
    notifications: subscriberConnection(options),
    queues: patientConnection(options),
    contact,
  };

  for (const connection of [commands, connections.notifications, connections.queues])
    onEachNode(connection, batchWrites);
  onEachNode(commands, (node) => {
    let wasShort = false;
    const onCheck = (replicas: number): void => {
      const isShort = replicas < minReplicas;
      if (isShort) contact.disturb();
      if (isShort && !wasShort) log.warn({ replicas, minReplicas }, "Redis has too few replicas; waiting for more");
      if (wasShort && !isShort) log.info("Redis has enough replicas again");
      wasShort = isShort;
    };
    if (minReplicas > 0) awaitReplicas(node, { prefix, minReplicas, onCheck });
  });

  // The three connections share each outage, so only one of them logs it.
  const quiet = log.child({}, { level: "silent" });
  try {
    await Promise.all([
      connect(commands, options, log, patient),
      connect(connections.notifications, options, quiet),
      connect(connections.queues, options, quiet),
    ]);
  } catch (error) {
    closeConnections(connections);
    throw error;
  }
  return connections;
}

export function closeConnections({ commands, notifications, queues }: Connections): void {
  for (const connection of [commands, notifications, queues]) connection.disconnect();
}
