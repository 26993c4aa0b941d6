// The commands that call a gateway or an agent.
import { type Command, Option } from "commander";
import { withAction } from "../action.ts";
import { repeated, withSettings } from "../flags.ts";

const STREAM_HELP = "Print text as it comes, even into a pipe, where text that a retry withdraws will stay";

export function remote(parent: Command, name: string, description: string, isDefault = false): Command {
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

export function withScope(command: Command): Command {
  return command
    .option("--agent <NAME>", "Only this agent's")
    .option("--tenant <NAME>", "Only this tenant's")
    .option("--limit <N>", "How many at most", "50");
}

export function addSend(program: Command): void {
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

export function addTasks(program: Command): void {
  const tasks = program
    .command("tasks")
    .description("List, follow and steer tasks")
    .addHelpText(
      "after",
      "\nExamples:\n  longhaul tasks --state failed\n  longhaul tasks show ID\n  longhaul tasks approve --help",
    );

  withAction(
    withScope(remote(tasks, "list", "List tasks, newest first (the default)", true))
      .option("--state <LIST>", "Only in these states, such as failed,canceled", repeated)
      .option("--subject <NAME>", "Only from this caller, such as key:billing")
      .option("--since <TIME>", "Only those sent since: an age such as 2h, a day, or a time with its zone")
      .option("--until <TIME>", "Only those sent before")
      .option("--label <NAME:VALUE>", "Only those with this label. Can be repeated", repeated)
      .option("--agent-version <VERSION>", "Only those sent to this version, such as 1.4.0, or major version")
      .option("--code <CODE>", "Only those that failed with this code, such as step_failed")
      .option("--error <WORDS>", "Only those that failed with these words in the error")
      .option("--id <START>", "Only those whose id starts with these 8 or more characters")
      .option("--search <TEXT>", "Words of messages and artifacts, or a task id, context id or subject"),
    [
      "longhaul tasks list --state failed --since 2h",
      'longhaul tasks list --label customer:c-17 --search "broken lamp"',
      "longhaul tasks list --agent refunds --limit 500 --json",
    ],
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
    remote(tasks, "steps", "Show a task's steps, with their results, attempts and usage")
      .argument("<id>")
      .option("--limit <N>", "How many at most", "1000")
      .option("--max-result-bytes <N>", "Cut results that are larger (default: 16384)"),
    ["longhaul tasks steps ID", "longhaul tasks steps ID --json | jq '.steps[].result'"],
    async () => (await import("./steps.ts")).listSteps,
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
  const data = ["-d, --data <JSON>", "Hand this to the agent: JSON, @FILE, or @- for standard input"] as const;
  const approval = ["--approval <ID>", "Which approval to decide (default: the oldest)"] as const;
  action("unpause", "Lift a pause", ["longhaul tasks unpause ID"]).option(...data);
  action("approve", "Grant an approval", ["longhaul tasks approve ID"])
    .option(...approval)
    .option(...data);
  action("decline", "Refuse an approval", ['longhaul tasks decline ID --note "Over budget"']).option(...approval);
  action("resume", "Lift a pause, or else approve. unpause, approve and decline each do one thing", [
    "longhaul tasks resume ID",
  ])
    .option("--approve", "Approve, even if the task is paused too")
    .addOption(new Option("--decline", "Decline the approval").conflicts("approve"))
    .option(...approval)
    .option(...data);
  action("cancel", "Cancel tasks", ["longhaul tasks cancel ID ID"]);
  action("rerun", "Start failed tasks again as new ones, which keep the finished steps", [
    "longhaul tasks list --state failed --json | jq -r '.[].id' | xargs longhaul tasks rerun",
  ]);
  withAction(
    remote(tasks, "delete", "Delete tasks for good: by id, by label, or all of a caller's")
      .argument("[id...]")
      .option("--label <NAME:VALUE>", "All tasks with this label. If it is repeated, with all of them", repeated)
      .option("--subject <NAME>", "All of this caller's tasks, contexts and uploads")
      .option("--tenant <NAME>", "The tenant of the label or the caller (default: your own)")
      .option("--yes", "Confirm a deletion by label or by caller"),
    ["longhaul tasks delete ID", "longhaul tasks delete --label customer:c-17 --yes"],
    async () => (await import("./delete.ts")).deleteTasks,
  );
}

export function addEvents(program: Command): void {
  const events = program
    .command("events")
    .description("Send outside events, and see what became of them")
    .addHelpText("after", "\nExamples:\n  longhaul events --key ORD-991\n  longhaul events send --help");
  const withFilter = (command: Command): Command =>
    command
      .option("--type <TYPE>", "Only those of this type")
      .option("--key <KEY>", "Only those with this key")
      .option("--tenant <NAME>", "This tenant's (default: your own)");

  withAction(
    withFilter(
      remote(events, "list", "List recent events, with the tasks that each woke or started (the default)", true),
    )
      .option("--mismatched", "Only those that did not fit a schema")
      .option("--limit <N>", "How many at most", "50"),
    ["longhaul events list --type payment.received", "longhaul events list --mismatched --json"],
    async () => (await import("./events.ts")).listEvents,
  );
  withAction(
    remote(events, "send", "Send an event, and print its id")
      .argument("<type>")
      .option("--key <KEY>", "What it is about, such as an order's id")
      .option("--id <ID>", "Sending again with the same id changes nothing")
      .option("-d, --data <JSON>", "Its data: JSON, @FILE, or @- for standard input"),
    [`longhaul events send payment.received --key ORD-991 --data '{"amount":120}'`],
    async () => (await import("./events.ts")).sendEvent,
  );
  withAction(
    withFilter(remote(events, "delete", "Delete the events of a type, a key or both for good")).option(
      "--yes",
      "Confirm the deletion",
    ),
    ["longhaul events delete --key ORD-991 --yes"],
    async () => (await import("./events.ts")).deleteEvents,
  );
}

export function addUsage(program: Command): void {
  withAction(
    withScope(remote(program, "usage", "Total what tasks have used, such as tokens"))
      .option("--by <WHAT>", "agent, skill, model, caller, day or label.NAME", "agent")
      .option("--since <TIME>", "From this day on, in UTC: a day, or an age such as 30d")
      .option("--until <TIME>", "Before this day"),
    ["longhaul usage --by model --since 30d", "longhaul usage --by label.customer --agent refunds --json"],
    async () => (await import("./usage.ts")).showUsage,
  );
}

export function addAgents(program: Command): void {
  withAction(
    remote(program, "agents", "List the gateway's agents, and how many workers run each"),
    ["longhaul agents", "longhaul agents --url https://agents.example.com --json"],
    async () => (await import("./lists.ts")).listAgents,
  );
}
