import type { Command } from "commander";

/**
 * Gives a command `--json`, examples in its help, and an action whose result is the exit code. The action is loaded
 * when it is needed, so that the other commands start without it.
 *
 * A reader such as `head` may close standard output early, which ends the command with success. With
 * `handlesClosedOutput`, the action goes on and decides the exit code.
 */
export function withAction<Args extends unknown[]>(
  command: Command,
  examples: string[],
  load: () => Promise<(...args: Args) => Promise<number>>,
  { handlesClosedOutput = false }: { handlesClosedOutput?: boolean } = {},
): Command {
  return command
    .option("--json", "Print JSON")
    .addHelpText("after", `\nExamples:\n${examples.map((example) => `  ${example}`).join("\n")}`)
    .action(async (...args: Args) => {
      const [action, { EXIT, reportError }] = await Promise.all([load(), import("./outcome.ts")]);
      process.stdout.on("error", (error: NodeJS.ErrnoException) => {
        if (error.code !== "EPIPE") process.exit(reportError(error, false));
        if (!handlesClosedOutput) process.exit(EXIT.done);
      });
      process.exitCode = await action(...args).catch((error: unknown) => reportError(error, command.opts().json));
    });
}
