import type { Signal } from "@preact/signals";
import { Menu, type MenuItem } from "../widgets/menu.tsx";
import type { CaptureCounter } from "../model/types.ts";

interface Properties {
  label: string;
  counters: CaptureCounter[];
  /** Indices of counters. */
  chosen: Signal<number[]>;
}

export function CounterMenu({ label, counters, chosen }: Properties) {
  const items = () =>
    counters.flatMap((counter, index): MenuItem[] => {
      const checked = chosen.value.includes(index);
      const item = {
        label: counter.name,
        hint: counter.description,
        checked,
        run: () =>
          (chosen.value = checked
            ? chosen.value.filter((each) => each !== index)
            : [...chosen.value, index]),
      };
      return counter.category === counters[index - 1]?.category ? [item] : [counter.category, item];
    });
  return counters.length > 0 ? <Menu label={label} items={items} /> : null;
}
