import type { Part } from "@longhaul/protocol";
import { useMutation } from "@tanstack/react-query";
import { SendHorizontal } from "lucide-react";
import type { ReactNode } from "react";
import { send } from "../api/actions.ts";
import { MessageFields, readMessage, sendOnControlEnter } from "../forms/message-fields.tsx";
import { Problem } from "../ui/feedback.tsx";
import type { Skill } from "./skills.ts";

interface ComposerProps {
  agent: string;
  skill: Skill;
  /** The context of the task that is shown, which the next one can join. */
  contextId: string | undefined;
  onSent(taskId: string): void;
}

export function Composer({ agent, skill, contextId, onSent }: ComposerProps): ReactNode {
  const { id, inputSchema, examples = [] } = skill;
  const label = inputSchema ? "Input" : "Message";
  const sending = useMutation({
    async mutationFn({ form, example }: { form: FormData; example: string | undefined }): Promise<void> {
      const files = form.getAll("files").filter((file): file is File => file instanceof File && file.name !== "");
      const first = example ? { text: example } : readMessage(inputSchema, label, form);
      const parts = [first, ...(await Promise.all(files.map(filePart)))];
      onSent(
        (await send(agent, { parts, metadata: { skill: id }, contextId: form.has("follows") ? contextId : undefined }))
          .id,
      );
    },
  });
  return (
    <form
      className="stack"
      onKeyDown={sendOnControlEnter}
      onSubmit={(event) => {
        event.preventDefault();
        const form = new FormData(event.currentTarget, event.nativeEvent.submitter);
        if (!sending.isPending) sending.mutate({ form, example: form.get("example")?.toString() });
      }}
    >
      <p className="muted">{skill.description}</p>
      <MessageFields schema={inputSchema} label={label} />
      <label className="field">
        <span>
          Files <small>optional</small>
        </span>
        <input type="file" name="files" multiple />
      </label>
      {contextId && (
        <label className="check">
          <input type="checkbox" name="follows" /> Continue the same conversation
        </label>
      )}
      <Problem error={sending.error} />
      <button type="submit" className="primary" disabled={sending.isPending}>
        <SendHorizontal /> Send
      </button>
      {examples.length > 0 && (
        <fieldset className="examples">
          <legend>Or send an example</legend>
          {[...new Set(examples)].map((example) => (
            <button key={example} type="submit" name="example" value={example} formNoValidate>
              {example}
            </button>
          ))}
        </fieldset>
      )}
    </form>
  );
}

function filePart(file: File): Promise<Part> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onerror = () => reject(new Error(`The file ${file.name} cannot be read.`));
    reader.onload = () =>
      resolve({
        raw: String(reader.result).split(",")[1] ?? "",
        filename: file.name,
        mediaType: file.type || undefined,
      });
    reader.readAsDataURL(file);
  });
}
