export const AGENT = "chaos";
/** The same agent under another name. One caller sends to it, so that caller knows how many tasks it has. */
export const COUNTED_AGENT = "counted";
export const LONG_AGENT = "long";
export const HARMFUL_AGENT = "harmful";

export const HARMS = ["throwing", "exiting", "hogging", "hanging"] as const;
export type Harm = (typeof HARMS)[number];

/** One thing that the agent does. Its name is its place in the plan. */
export type Act =
  | { do: "step"; chunks: number; pauseMs: number; failsOnce?: boolean }
  /** Writes outside any step. */
  | { do: "note" }
  | { do: "ask" }
  /** With `changes`, the first run asks about another value than the later ones. */
  | { do: "approval"; changes?: boolean }
  | { do: "sleep"; ms: number }
  | { do: "call"; acts: Act[]; stream: boolean }
  /** A step that writes nothing, and runs until it is aborted. */
  | { do: "hold" }
  /** Makes passes from this one on, and restarts, until it is canceled. */
  | { do: "loop"; from: number }
  /** For the harmful agent. */
  | { do: "harm"; how: Harm };

/** What a task is sent, as JSON. No two tasks have the same label. */
export interface Plan {
  label: string;
  acts: Act[];
}

export const isBad = ({ acts }: Plan): boolean => acts.some((act) => act.do === "harm");

export const childOf = (label: string, index: number, { acts }: { acts: Act[] }): Plan => ({
  label: `${label}/${index}`,
  acts,
});

/** The plan, and those of all the tasks that it calls. */
export function withChildren(plan: Plan): Plan[] {
  const children = plan.acts.flatMap((act, index) => (act.do === "call" ? childOf(plan.label, index, act) : []));
  return [plan, ...children.flatMap(withChildren)];
}

export const questionOf = (label: string, index: number): string => `${label}#${index}`;
export const answerTo = (question: string): string => `answer to ${question}`;
export const approvalOf = (prompt: string): string => `approval of ${prompt}`;

/** Each chunk is signed by the run that wrote it, so that a reader can tell who owned the task. */
export const chunkOf = (index: number, chunk: number, run: string): string => `${index}.${chunk}@${run} `;
export const signersOf = (text: string): string[] => text.match(/(?<=@)\w+/g) ?? [];
export const unsigned = (text: string): string => text.replace(/@\w+/g, "");

/** The unsigned text of each artifact of a task that has completed. */
export function expectedArtifacts({ label, acts }: Plan): Record<string, string> {
  const texts: Record<string, string> = {};
  const add = (id: string, text: string): void => {
    texts[id] = (texts[id] ?? "") + text;
  };
  const results: string[] = [];
  for (const [index, act] of acts.entries()) {
    if (act.do === "step") for (let n = 0; n < act.chunks; n++) add("output", unsigned(chunkOf(index, n, "any")));
    if (act.do === "note") add("notes", `${index} `);
    if (act.do === "ask") results.push(answerTo(questionOf(label, index)));
    if (act.do === "approval") results.push(approvalOf(questionOf(label, index)));
    if (act.do === "call") {
      const child = expectedArtifacts(childOf(label, index, act));
      results.push(child.result ?? "");
      if (act.stream) for (const [id, text] of Object.entries(child)) add(`${index}/${id}`, text);
    }
  }
  return { ...texts, result: resultOf(results) };
}

export const resultOf = (results: string[]): string => `[${results.join(", ")}]`;
