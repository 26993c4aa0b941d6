const agent = `import { defineAgent } from "longhaul";

export default defineAgent({
  name: "greeter",
  description: "Asks for a name, then writes a greeting.",
  version: "1.0.0",
  skills: {
    greet: {
      description: "Greet someone",
      examples: ["Hello"],
      async run(ctx) {
        // A finished step never runs again, whatever crashes later.
        const day = await ctx.step("look up the day", () => new Date().toDateString());

        // The task waits here, across restarts, until the caller sends a message with its taskId.
        const name = await ctx.ask("name", "What is your name?");

        return \`Hello, \${name.text}! We met on \${day}.\`;
      },
    },
  },
});
`;

function json(value: object): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

/** The files that `longhaul init` writes, by name. */
export function starterFiles(longhaulSource: string): Record<string, string> {
  return {
    "agent.ts": agent,
    "package.json": json({
      private: true,
      type: "module",
      scripts: { start: "longhaul dev agent.ts", typecheck: "tsc" },
      dependencies: { longhaul: longhaulSource },
      devDependencies: { "@types/node": "^20.19.0", typescript: "^7.0.0" },
    }),
    "tsconfig.json": json({
      compilerOptions: {
        target: "ES2023",
        module: "Preserve",
        types: ["node"],
        strict: true,
        allowImportingTsExtensions: true,
        skipLibCheck: true,
        noEmit: true,
      },
    }),
    ".gitignore": "node_modules/\n.longhaul/\n.env\n",
  };
}
