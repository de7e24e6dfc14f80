// How the time in view compares with the baseline's, and the menu that chooses the baseline.
import { changeText, timeText, verdictStyles, verdictWords } from "../model/time.ts";
import type { Estimate } from "../model/types.ts";
import { baselineLabel, baselineProblem, baselineShader, commitName } from "../state/baseline.ts";
import { compareWith, pinBaseline, sourceFolder, verdict } from "../state/baseline.ts";
import { attempt } from "../state/notices.ts";
import { draft } from "../state/project.ts";
import { server } from "../state/server.ts";
import { comparing } from "../state/view.ts";
import { ask } from "../widgets/dialog.tsx";
import { Menu, type MenuItem } from "../widgets/menu.tsx";

const offeredCommits = 50;

/** Gives its name, or nothing if the user cancels. */
export async function askForCommit(): Promise<string | undefined> {
  const folder = sourceFolder.peek();
  const { commits } = await server.commits(folder, "HEAD", offeredCommits);
  let name = "";
  const agreed = await ask({
    title: "Compare with a commit",
    action: "Compare",
    body: (
      <label class="stacked">
        A hash, a branch, a tag, or a name such as HEAD~2
        <input name="commit" list="commits" autocomplete="off" spellcheck={false} />
        <datalist id="commits">
          {commits.map(({ hash, subject }) => (
            <option value={hash.slice(0, 10)}>{subject}</option>
          ))}
        </datalist>
      </label>
    ),
    async accept(form) {
      name = (form.get("commit") as string).trim() || "HEAD";
      await server.commits(folder, name);
    },
  });
  return agreed ? name : undefined;
}

function baselineItems(): MenuItem[] {
  const now = draft.value.pin ? "pin" : (commitName.value ?? "saved");
  const hint = (name: string) => (now === name ? "in use" : undefined);
  const other = async () => {
    const name = await askForCommit();
    if (name !== undefined) compareWith(name);
  };
  return [
    "State the change against",
    { label: "The saved text", hint: hint("saved"), run: () => compareWith(undefined) },
    {
      label: "Pin the text as it is now",
      hint: now === "pin" ? "again" : undefined,
      run: pinBaseline,
    },
    { label: "Git's HEAD", hint: hint("HEAD"), run: () => compareWith("HEAD") },
    { label: "Another commit…", run: () => attempt("list the commits", other) },
    "Sources, code and figures",
    { label: "Compare side by side", run: () => (comparing.value = true) },
  ];
}

function Difference({ now }: { now: Estimate }) {
  const then = baselineShader.value?.estimate;
  if (baselineProblem.value) {
    return (
      <span class="caveat clipped" title={baselineProblem.value}>
        No comparison ({baselineProblem})
      </span>
    );
  }
  if (!then) return <span class="faint">Comparing…</span>;
  if (then.microseconds === now.microseconds) return <span class="faint">No change</span>;
  const judged = verdict.value;
  const title = judged?.settled_by ? `To find out, ${judged.settled_by}.` : undefined;
  return (
    <span class={verdictStyles[judged?.verdict ?? "same"]} title={title}>
      <b>{changeText(then.microseconds, now.microseconds)}</b>
      {` from ${timeText(then.microseconds)}${judged ? `, ${verdictWords[judged.verdict]}` : ""}`}
    </span>
  );
}

export function Change({ now }: { now: Estimate }) {
  return (
    <span class="change" role="status" aria-label="Change">
      <Difference now={now} />{" "}
      <Menu name="Baseline" label={`against ${baselineLabel.value}`} items={baselineItems} />
    </span>
  );
}
