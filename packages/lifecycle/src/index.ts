export { completeFromCache } from "./cache.ts";
export { deliverCallback, findCallback } from "./callbacks.ts";
export { type Cause, Change } from "./change.ts";
export {
  abandonChild,
  addChild,
  adoptChild,
  asksCaller,
  findChild,
  fitsReport,
  forgetChild,
  isStopped,
  loseChild,
  MAX_CALL_DEPTH,
  type Relay,
  relayOutput,
  reportChild,
  updateChild,
  withdrawRelayed,
} from "./children.ts";
export { cleanupTask, linkCleanup, needsCleanup } from "./cleanup.ts";
export { createTask } from "./create.ts";
export { deleteTask } from "./deletion.ts";
export type * from "./entries.ts";
export { cancelOwnTask, cancelTask, completeTask, failTask, rejectTask } from "./finish.ts";
export type * from "./head.ts";
export { decideApproval, findApproval, liftHold, pauseTask } from "./holds.ts";
export { isTerminal, STATES, type State } from "./machine.ts";
export { answerQuestion, deliverToInbox, findQuestion } from "./messages.ts";
export { callForPlace, holdBack } from "./places.ts";
export { linkRerun, rerunTask } from "./rerun.ts";
export {
  type ClaimResult,
  claimTask,
  flagUnreached,
  forgiveCrashes,
  handOverRun,
  isOwnedBy,
  isStale,
  markStranded,
  suspendRun,
} from "./runs.ts";
export { reportProgress, WIRE_STATE } from "./status.ts";
export { turnEndedBy } from "./turns.ts";
export { addUsage } from "./usage.ts";
export { isVisibleTo, viewEvent, viewTask } from "./views.ts";
export { dropWaits, fireTimers, nextTimer, openWaits } from "./waits.ts";
export { removeWebhook, setWebhook, type Webhook, type WebhookSetting } from "./webhooks.ts";
