import type { Script } from "../common/model.ts";

const POSTER = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 400 200"><rect width="400" height="200" fill="teal"/><text x="200" y="105" text-anchor="middle" fill="white">Stand-in image</text></svg>`;

/** What the stand-in says. Its review turns down the first draft, so that the graph goes round its loop once. */
export const script: Script = ({ system, user, tools }) => {
  if (tools.includes("review")) {
    const good = user.includes("Order yours today.");
    return { toolCalls: [{ name: "review", arguments: { good, feedback: good ? "" : "Add a call to action." } }] };
  }
  if (system.startsWith("Draw")) return POSTER;
  if (system.startsWith("Describe the market")) return "[stand-in] Buyers are commuters who want things that last.";
  return `[stand-in] Built for every commute, and built to last.${user.includes("Feedback") ? " Order yours today." : ""}`;
};
