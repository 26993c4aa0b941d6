import { RedisConnection } from "bullmq";

/**
 * Leaves a cluster's client to recover by itself, as Longhaul's other connections do. BullMQ would disconnect and
 * reconnect it from two places at once after a failover. One of them then waits for ever, and its queue gets no worker.
 */
export class ConsumerConnection extends RedisConnection {
  constructor(...[client, options]: ConstructorParameters<typeof RedisConnection>) {
    // For a blocking connection, BullMQ reconnects after a command has failed.
    super(client, { ...options, blocking: false });
  }

  /** BullMQ calls this when a wait for a job is overdue. The client's own timeout finds a dead socket soon after. */
  override async disconnect(wait?: boolean): Promise<void> {
    if (!(await this.client).isCluster) await super.disconnect(wait);
  }
}
