// Runs two sides on the same inputs, and shows how what they write differs.
import { useSignal } from "@preact/signals";
import { server, type Inputs as Side } from "../state/server.ts";
import { useAnswer } from "../widgets/answer.ts";
import { Tabs } from "../widgets/tabs.tsx";
import { Inputs, Messages, OutputFigures, Ranges } from "./figures.tsx";
import { PictureViewer } from "./viewer.tsx";

/** The sides are asked for once, so other sides need another key. */
export function OutputsView({ sides }: { sides: () => Promise<[Side, Side]> }) {
  const reply = useAnswer(async (stop) => server.outputs(...(await sides()), stop), []);
  const chosen = useSignal("");
  if (reply === undefined) return <p class="empty">Running both sides…</p>;
  if (typeof reply === "string")
    return (
      <p class="empty lines error" role="alert">
        {reply}
      </p>
    );
  const { outputs, pictures } = reply;
  const shown =
    pictures.find(({ output }) => String(output) === chosen.value) ??
    pictures.find(({ output }) => !outputs[output]?.identical) ??
    pictures[0];
  const tabs = pictures.map(({ output }) => ({ id: String(output), label: outputs[output]?.name }));
  return (
    <div class="outputs">
      <div>
        <section class="scrolls padded figures" aria-label="Output figures">
          {outputs.map((output) => (
            <OutputFigures output={output} />
          ))}
          <Messages diagnostics={reply.diagnostics} />
          <p class="faint">{`On ${reply.device.name}, in ${reply.workload}.`}</p>
          <Inputs inputs={reply.inputs} />
          <Ranges ranges={reply.ranges} />
        </section>
        <div class="pane">
          {tabs.length > 1 && (
            <div class="bar files">
              <Tabs
                name="Pictures"
                tabs={tabs}
                selected={String(shown?.output)}
                select={(id) => (chosen.value = id)}
              />
            </div>
          )}
          {shown ? (
            <PictureViewer key={shown.output} run={reply.run} shown={shown} />
          ) : (
            <p class="empty">There is no picture to show.</p>
          )}
        </div>
      </div>
    </div>
  );
}
