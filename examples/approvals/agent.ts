import { defineAgent, type WaitNotification, WaitTimeoutError } from "longhaul";
import { z } from "zod";
import { serveOnLoopback } from "../common/loopback.ts";
import { sendMail } from "./mail.ts";
import { buttonHandler, postToSlack } from "./slack.ts";
import { startStandIns } from "./stand-ins.ts";

const manager = { email: "manager@example.com", slackId: "U0MANAGER" };
const director = { email: "director@example.com" };

const services = await startStandIns();
// With the real Slack, serve this at your app's Request URL.
services.clicksGoTo(await serveOnLoopback(buttonHandler(services.slack)));

/** The manager is asked in Slack, and by email too. If a day passes, the director is asked as well. */
async function notify({ prompt, link, reminder, idempotencyKey, signal }: WaitNotification): Promise<void> {
  for (const { email } of reminder === 0 ? [manager] : [manager, director]) {
    const subject = reminder === 0 ? "An expense needs your approval" : "An expense is still waiting for approval";
    const mail = { to: email, subject, text: `${prompt}\n\n${link({ as: email })}` };
    await sendMail(services.mail, mail, `${idempotencyKey} ${email}`, signal);
  }
  // Last, since Slack takes no idempotency key: a retry for the mail must not post it again.
  if (reminder === 0) await postToSlack(services.slack, manager.slackId, prompt, link({ as: manager.email }), signal);
}

export default defineAgent({
  name: "expenses",
  description: "Has expenses approved where the approvers already work.",
  approvals: { notify, remindEvery: "1d" },
  skills: {
    claim: {
      description: "Claim an expense",
      examples: ['{ "amount": 420, "purpose": "Train tickets" }'],
      input: z.object({ amount: z.number().positive(), purpose: z.string().max(500) }),
      async run(ctx, { amount, purpose }) {
        try {
          const { approved, by, note } = await ctx.approval("pay", `Pay ${amount} for: ${purpose}`, { timeout: "7d" });
          return approved ? `Approved by ${by}.` : ctx.reject(`Declined by ${by}. ${note}`.trim());
        } catch (error) {
          if (error instanceof WaitTimeoutError) return ctx.reject("Nobody decided within a week.");
          throw error;
        }
      },
    },
  },
});

export { services };
