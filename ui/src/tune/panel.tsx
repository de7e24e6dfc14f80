// Starts a search for edits that make the shader faster, and shows what it found.
import { useSignal } from "@preact/signals";
import type { TuneCandidate } from "../model/types.ts";
import { Messages } from "../outputs/figures.tsx";
import { SwitchField, TextField } from "../widgets/fields.tsx";
import { FindingsTable, Preview } from "./findings.tsx";
import {
  editsHeaders,
  findings,
  knobs,
  maxError,
  running,
  startSearch,
  stopSearch,
} from "./state.ts";

function SearchForm() {
  const progress = running.value;
  const submit = (event: Event) => {
    event.preventDefault();
    void startSearch();
  };
  if (progress) {
    return (
      <div class="search">
        <button
          disabled={progress.isStopping}
          title="End it with the best so far"
          onClick={stopSearch}
        >
          Stop
        </button>
        <progress aria-label="Search" value={progress.share} />
        <span class="clipped faint">{progress.activity && `Trying ${progress.activity}…`}</span>
      </div>
    );
  }
  return (
    <form class="search" onSubmit={submit}>
      <button class="primary">Search</button>
      <label class="limit">
        Largest error
        <TextField
          name="Largest error"
          placeholder="0.01"
          value={maxError.value}
          change={(text) => (maxError.value = text)}
        />
      </label>
      <label class="knobs">
        Vary
        <TextField
          name="Vary"
          placeholder="TAPS=4,8,16"
          value={knobs.value}
          change={(text) => (knobs.value = text)}
        />
      </label>
      <label>
        <SwitchField
          name="Edit headers"
          value={editsHeaders.value}
          change={(isOn) => (editsHeaders.value = isOn)}
        />
        Edit headers
      </label>
    </form>
  );
}

export function TunePanel() {
  const found = findings.value;
  const previewed = useSignal<TuneCandidate | undefined>(undefined);
  const { best, candidates = [] } = found?.tuning ?? {};
  const candidate = [best, ...candidates].find((each) => each && each === previewed.value);
  if (found && candidate) {
    return (
      <Preview
        searched={found.inputs}
        candidate={candidate}
        close={() => (previewed.value = undefined)}
      />
    );
  }
  return (
    <div class="scrolls padded tune">
      <SearchForm />
      {found?.tuning && (
        <FindingsTable tuning={found.tuning} preview={(each) => (previewed.value = each)} />
      )}
      {found ? (
        <Messages diagnostics={found.diagnostics} />
      ) : (
        <p class="faint">
          A search tries 16-bit types, other workgroups, hints, cheaper forms and your own knobs on
          the chosen cards, and runs each to see what it does to the output. Nothing changes until
          you apply it.
        </p>
      )}
    </div>
  );
}
