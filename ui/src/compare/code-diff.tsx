// The old and the new machine code in two columns.
import { useMemo } from "preact/hooks";
import { rowHeight } from "../disassembly/rows.ts";
import type { InstructionChange, ShaderDiff } from "../model/types.ts";
import { useVisibleRows } from "../widgets/visible-rows.ts";

interface Pair {
  left?: InstructionChange;
  right?: InstructionChange;
}

const signs = { same: " ", removed: "−", added: "+", moved: "↕" };

/** What was added goes beside what was removed just before it. */
function pairUp(changes: InstructionChange[]): Pair[] {
  const pairs: Pair[] = [];
  let firstUnpaired = 0;
  for (const change of changes) {
    if (change.edit === "removed") {
      pairs.push({ left: change });
    } else if (change.edit === "same") {
      const left = { ...change, text: change.old_text ?? change.text, place: "" };
      firstUnpaired = pairs.push({ left, right: change });
    } else {
      pairs[firstUnpaired] = { ...pairs[firstUnpaired], right: change };
      firstUnpaired++;
    }
  }
  return pairs;
}

function side(change: InstructionChange | undefined) {
  if (!change) return <div class="cell absent" />;
  return (
    <div class={`cell ${change.edit}`} title={change.text}>
      <span class="text clipped">{`${signs[change.edit]} ${change.text}`}</span>
      <span class="origin faint">{change.place}</span>
    </div>
  );
}

export function CodeDiff({ diff }: { diff: ShaderDiff }) {
  const pairs = useMemo(() => pairUp(diff.instructions), [diff]);
  const { scroller, first, end } = useVisibleRows(pairs.length, rowHeight);
  const count = (edit: InstructionChange["edit"]) =>
    `${signs[edit]} ${diff.instructions.filter((each) => each.edit === edit).length} ${edit}`;
  const summary = useMemo(() => (["removed", "added", "moved"] as const).map(count), [diff]);

  const goToNextChange = () => {
    const element = scroller.current;
    if (!element) return;
    const differs = (index: number) => index >= 0 && pairs[index]?.right?.edit !== "same";
    const starts = pairs.flatMap((_, index) =>
      differs(index) && !differs(index - 1) ? index : [],
    );
    const before = element.scrollTop;
    const top = (index = 0) => (index - 2) * rowHeight;
    element.scrollTop = top(starts.find((index) => top(index) > before + 1) ?? starts[0]);
    if (element.scrollTop === before) element.scrollTop = top(starts[0]);
  };
  return (
    <>
      <div class="bar tools">
        <span>{diff.same_code ? "The machine code is the same." : summary.join("  ·  ")}</span>
        <span class="spacer" />
        <button class="quiet" disabled={diff.same_code} onClick={goToNextChange}>
          Next change
        </button>
      </div>
      <div class="listing code-diff" ref={scroller} tabIndex={0} aria-label="Old and new code">
        <div class="rows" style={{ height: `${pairs.length * rowHeight}px` }}>
          {pairs.slice(first, end).map(({ left, right }, offset) => (
            <div
              key={first + offset}
              class="row"
              style={{ top: `${(first + offset) * rowHeight}px` }}
            >
              {side(left)}
              {side(right)}
            </div>
          ))}
        </div>
      </div>
    </>
  );
}
