import { z } from "zod";
import { type Duration, durationSchema } from "./duration.ts";
import type { Step } from "./step.ts";

/**
 * What `notify` gets. It runs as a step, so pass `idempotencyKey` to the service that sends the message. Each reminder
 * has its own key.
 */
export interface WaitNotification extends Step {
  taskId: string;
  /** The wait's full name. */
  name: string;
  /** The text of the approval's prompt, or of the question. */
  prompt: string;
  /** The role that the approval needs. */
  role?: string;
  /** When the wait times out. */
  expiresAt?: Date;
  /** 0 for the first notification, and then 1, 2, 3… */
  reminder: number;
  /**
   * A URL at which one person can decide this wait, and nothing else. Whoever has it acts as that person. With `signIn`,
   * they must also be signed in with that subject.
   */
  link(options: { as: string; signIn?: boolean }): string;
}

export interface NotifyOptions {
  /** Tells someone of the wait, once it is open. If it fails, the wait stays open. `false` turns the agent's default off. */
  notify?: ((notification: WaitNotification) => unknown) | false;
  /**
   * Runs `notify` again this long after each notification, until the wait closes. It does so also after a notification
   * has failed.
   */
  remindEvery?: Duration;
}

export const notifyFields = {
  notify: z
    .custom<NotifyOptions["notify"]>((value) => typeof value === "function" || value === false, "expected a function")
    .optional(),
  remindEvery: durationSchema.pipe(z.number().min(1000, "must be at least 1 s")).optional(),
};
