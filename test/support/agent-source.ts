/** The text of an agent file with one skill. `run` is the body of its function, and `head` goes above the agent. */
export function agentSource(name: string, run: string, head = ""): string {
  return `import { defineAgent } from "longhaul";
${head}
export default defineAgent({
  name: "${name}",
  description: "A test agent.",
  skills: { main: { description: "Runs the test.", async run(ctx) { ${run} } } },
});
`;
}
