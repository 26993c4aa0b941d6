// The commands that call a gateway or an agent.
import { type Command, Option } from "commander";
import { withAction } from "../action.ts";
import { withSettings } from "../flags.ts";

const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

const STREAM_HELP = "Print text as it comes, even into a pipe, where text that a retry withdraws will stay";

function remote(parent: Command, name: string, description: string, isDefault = false): Command {
  return withSettings(parent.command(name, { isDefault }), ["remote"]).description(description);
}

function withMessage(command: Command): Command {
  return command
    .argument("[text...]", "The message's text, or - to read it from standard input")
    .option("-d, --data <JSON>", "Add a data part: JSON, @FILE, or @- for standard input")
    .option("-f, --file <FILE>", "Attach a file. Can be repeated", repeated)
    .option("--save <DIR>", "Save the files of the result in this folder")
    .option("--question <ID>", "Which open question this answers (default: the oldest)")
    .option("--no-wait", "Print the task's id, and do not follow it")
    .option("--no-input", "Exit with 3 at a question, as when standard input is no terminal")
    .option("--stream", STREAM_HELP);
}

function withScope(command: Command): Command {
  return command
    .option("--agent <NAME>", "Only this agent's")
    .option("--tenant <NAME>", "Only this tenant's")
    .option("--limit <N>", "How many at most", "50");
}

function addSend(program: Command): void {
  const command = remote(program, "send", "Send a message to any A2A agent, and follow its task").argument(
    "<agent>",
    "The name of one of the gateway's agents, or any agent's URL",
  );
  withMessage(command)
    .option("--skill <ID>", "The skill to run")
    .option("--task <ID>", "Answer this task or, with no message, pick it up")
    .option("--context <ID>", "Go on with this conversation")
    .option("--idempotency-key <KEY>", "Sending again with the same key makes no second task")
    .option("-H, --header <LINE>", 'Send a header, such as "X-Team: sales". Can be repeated', repeated);
  const examples = [
    'longhaul send demo "chunks 20 100"',
    "longhaul send https://example.com/agents/clerk Check this --file bill.pdf",
    `longhaul send refunds --data '{"orderId":"A7"}' --json`,
  ];
  withAction(command, examples, async () => (await import("./send.ts")).send);
}

function addTasks(program: Command): void {
  const tasks = program
    .command("tasks")
    .description("List, follow and steer tasks")
    .addHelpText(
      "after",
      "\nExamples:\n  longhaul tasks --state failed\n  longhaul tasks show ID\n  longhaul tasks resume --help",
    );

  withAction(
    withScope(remote(tasks, "list", "List tasks, newest first (the default)", true))
      .option("--state <LIST>", "Only in these states, such as failed,canceled", repeated)
      .option("--subject <NAME>", "Only from this caller, such as key:billing")
      .option("--since <TIME>", "Only those sent since: an age such as 2h, a day, or a time with its zone")
      .option("--until <TIME>", "Only those sent before")
      .option("--search <ID>", "A whole task id, context id or subject"),
    ["longhaul tasks list --state failed --since 2h", "longhaul tasks list --agent refunds --limit 500 --json"],
    async () => (await import("./lists.ts")).listTasks,
  );
  withAction(
    withScope(remote(tasks, "inbox", "List what waits for a person, the longest wait first")),
    ["longhaul tasks inbox --agent refunds"],
    async () => (await import("./lists.ts")).listInbox,
  );
  withAction(
    remote(tasks, "show", "Show a task, and why it is not running").argument("<id>"),
    ["longhaul tasks show ID", "longhaul tasks show ID --json | jq .steps"],
    async () => (await import("./task-details.ts")).show,
  );
  withAction(
    remote(tasks, "watch", "Follow a task until it ends").argument("<id>").option("--stream", STREAM_HELP),
    ["longhaul tasks watch ID", 'longhaul tasks watch "$(longhaul send demo steps 5 1000 --no-wait)"'],
    async () => (await import("./watch.ts")).watch,
  );
  withAction(
    withMessage(remote(tasks, "answer", "Answer a question of a task that you sent").argument("<id>")),
    ["longhaul tasks answer ID It arrived broken", `longhaul tasks answer ID --data '{"size":42}'`],
    async () => (await import("./send.ts")).answer,
  );

  function action(name: string, description: string, examples: string[]): Command {
    const command = remote(tasks, name, description)
      .argument("<id...>")
      .option("--note <TEXT>", "Why. It is kept in the task's timeline");
    return withAction(command, examples, async () => (await import("./actions.ts")).act.bind(null, name));
  }
  action("pause", "Let running steps finish, and start no new one", ['longhaul tasks pause ID --note "Looks wrong"']);
  action("resume", "Lift a pause, or else approve", [
    "longhaul tasks resume ID",
    'longhaul tasks resume ID --decline --note "Over budget"',
  ])
    .option("--approve", "Approve, even if the task is paused too")
    .addOption(new Option("--decline", "Decline the approval").conflicts("approve"))
    .option("--approval <ID>", "Which approval to decide (default: the oldest)")
    .option("-d, --data <JSON>", "Hand this to the agent: JSON, @FILE, or @- for standard input");
  action("cancel", "Cancel tasks", ["longhaul tasks cancel ID ID"]);
  action("rerun", "Start failed tasks again as new ones, which keep the finished steps", [
    "longhaul tasks list --state failed --json | jq -r '.[].id' | xargs longhaul tasks rerun",
  ]);
}

export function addRemote(program: Command): void {
  addSend(program);
  addTasks(program);
  withAction(
    remote(program, "agents", "List the gateway's agents, and how many workers run each"),
    ["longhaul agents", "longhaul agents --url https://agents.example.com --json"],
    async () => (await import("./lists.ts")).listAgents,
  );
}
