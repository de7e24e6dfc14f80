// Modal questions. One is open at a time.
import { signal, useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

interface Question {
  title: string;
  body: ComponentChildren;
  /** The label of the button that agrees. Without one the dialog only informs. */
  action?: string;
  /** Runs on agreement. If it throws, the dialog stays open and shows why. */
  accept?: (form: FormData) => void | Promise<void>;
}

const open = signal<(Question & { answer: (agreed: boolean) => void }) | undefined>(undefined);

export function ask(question: Question): Promise<boolean> {
  if (open.value) return Promise.resolve(false);
  return new Promise((answer) => (open.value = { ...question, answer }));
}

export function confirm(title: string, message: string, action: string): Promise<boolean> {
  return ask({ title, body: <p class="lines">{message}</p>, action });
}

export function askName(question: {
  title: string;
  label: string;
  initial: string;
  action: string;
  /** The label of a switch that starts on. */
  option?: string;
  accept: (name: string, isOptionOn: boolean) => void | Promise<void>;
}): Promise<boolean> {
  const body = (
    <>
      <label class="stacked">
        {question.label}
        <input name="name" defaultValue={question.initial} autocomplete="off" spellcheck={false} />
      </label>
      {question.option && (
        <label>
          <input type="checkbox" name="option" defaultChecked /> {question.option}
        </label>
      )}
    </>
  );
  const accept = (form: FormData) => {
    const name = (form.get("name") as string).trim();
    if (name === "") throw new Error("Give a name.");
    return question.accept(name, form.has("option"));
  };
  return ask({ ...question, body, accept });
}

function OpenDialog({ question }: { question: NonNullable<typeof open.value> }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const problem = useSignal("");
  const busy = useSignal(false);
  useLayoutEffect(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector("input")?.select();
  }, []);

  const finish = (agreed: boolean) => {
    if (open.value !== question) return;
    dialog.current?.close();
    open.value = undefined;
    question.answer(agreed);
  };
  const submit = async (form: HTMLFormElement) => {
    if (busy.value) return;
    busy.value = true;
    try {
      await question.accept?.(new FormData(form));
      finish(true);
    } catch (error) {
      problem.value = error instanceof Error ? error.message : String(error);
    }
    busy.value = false;
  };
  // Escape sends `close` only with the next frame, and a key before that would find it still open.
  const dismiss = () => finish(false);
  return (
    <dialog ref={dialog} aria-label={question.title} onCancel={dismiss} onClose={dismiss}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          void submit(event.currentTarget);
        }}
      >
        <h2>{question.title}</h2>
        {question.body}
        {problem.value && (
          <p class="error lines" role="alert">
            {problem}
          </p>
        )}
        <footer>
          <button type="button" onClick={dismiss}>
            {question.action ? "Cancel" : "Close"}
          </button>
          {question.action && <button class="primary">{question.action}</button>}
        </footer>
      </form>
    </dialog>
  );
}

export function Dialog() {
  return open.value ? <OpenDialog key={open.value} question={open.value} /> : null;
}
