import type { Script } from "../common/model.ts";

/** What the stand-in says. It takes a text's first sentence for its summary, and translates nothing. */
export const script: Script = ({ system, user, messages }) => {
  if (system.startsWith("Summarise")) return user.split(/(?<=[.!?])\s|(?<=[。！？])/)[0] ?? user;
  const language = system.match(/^Translate the text into (.+?)\./)?.[1];
  if (language) return `[stand-in for ${language}] ${user}`;
  const said = messages.filter(({ role }) => role === "user").map(({ content }) => `"${content}"`);
  return `[stand-in] So far you have said ${said.join(", then ")}.`;
};
