import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useId, useRef } from "react";
import { Problem } from "./feedback.tsx";

interface NoteDialogProps {
  /** What the button that opens it shows. */
  children: ReactNode;
  title: string;
  effect: string;
  confirm: string;
  danger?: boolean;
  disabled?: boolean;
  run(note: string): Promise<unknown>;
}

/** A button for an action, which first says what the action does and takes a note. */
export function NoteDialog({ children, title, effect, confirm, danger, disabled, run }: NoteDialogProps): ReactNode {
  const id = useId();
  const dialog = useRef<HTMLDialogElement>(null);
  const close = (): void => dialog.current?.close();
  const action = useMutation({ mutationFn: run, onSuccess: close });
  return (
    <>
      <button type="button" disabled={disabled} onClick={() => dialog.current?.showModal()}>
        {children}
      </button>
      <dialog ref={dialog} aria-labelledby={id} onClose={action.reset}>
        <form
          className="stack"
          onSubmit={(event) => {
            event.preventDefault();
            action.mutate(String(new FormData(event.currentTarget).get("note")));
          }}
        >
          <h2 id={id}>{title}</h2>
          <p className="muted">{effect}</p>
          <NoteField />
          <Problem error={action.error} />
          <div className="row end">
            <button type="button" onClick={close}>
              Back
            </button>
            <button type="submit" className={danger ? "danger" : "primary"} disabled={action.isPending}>
              {action.isPending ? "Working…" : confirm}
            </button>
          </div>
        </form>
      </dialog>
    </>
  );
}

export function NoteField(): ReactNode {
  return (
    <label className="field">
      <span>
        Note <small>optional</small>
      </span>
      <textarea name="note" rows={1} maxLength={10_000} />
    </label>
  );
}
