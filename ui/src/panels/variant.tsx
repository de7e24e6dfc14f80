// What the stage in view was compiled with.
import { stage } from "../state/view.ts";
import { Facts } from "../widgets/facts.tsx";
import type { PanelProperties } from "./panel.ts";

export function Variant({ result }: PanelProperties) {
  const input = result.inputs?.find((each) => each.stage === stage.value?.stage);
  const constants = Object.entries(result.constants ?? {}).map((pair) => pair.join("="));
  const facts = Object.entries({
    Defines: input?.defines,
    Flags: input?.flags,
    Constants: constants,
  });
  return (
    <Facts
      facts={facts.map(([name, words]) => [
        name,
        words?.length ? <code>{words.join(" ")}</code> : "",
      ])}
    />
  );
}
