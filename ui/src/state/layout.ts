// Which of the two layouts the page has, and which panel is in front in each dock.
import { batch, computed, signal } from "@preact/signals";
import { preference } from "./preferences.ts";

const chosenLayout = preference("layout", "overview");
/** A link has led to the machine code, which does not change the user's choice. */
const isLedToCode = signal(false);

export const showsCode = computed(() => chosenLayout.value === "code" || isLedToCode.value);

const treeInOverview = preference("tree", true);
/** A small window has no room for the tree beside the machine code. */
const treeWithCode = preference("tree-with-code", innerWidth >= 1600);
const treeChoice = () => (showsCode.value ? treeWithCode : treeInOverview);

export const showsTree = computed(() => treeChoice().value);

export function toggleTree(): void {
  treeChoice().value = !showsTree.value;
}

/** The panels beside the source while the machine code is away. */
export const overviewPanels = [
  "overview",
  "hot-spots",
  "time",
  "workload",
  "targets",
  "profile",
  "tune",
  "errors",
];

const chosenPanels = preference<Record<string, string>>("panels", {});
const askedPanels = signal<Record<string, string>>({});

export const frontPanels = computed(() => ({ ...chosenPanels.value, ...askedPanels.value }));

export function chooseLayout(withCode: boolean): void {
  batch(() => {
    chosenLayout.value = withCode ? "code" : "overview";
    isLedToCode.value = false;
  });
}

export function showPanel(dock: string, id: string): void {
  const staysCalm = !showsCode.peek() && overviewPanels.includes(id);
  batch(() => {
    askedPanels.value = { ...askedPanels.peek(), [staysCalm ? "overview" : dock]: id };
    isLedToCode.value ||= !staysCalm;
  });
}

/** As showPanel(), and the next page starts with it too. */
export function choosePanel(dock: string, id: string): void {
  batch(() => {
    chosenPanels.value = { ...chosenPanels.peek(), [dock]: id };
    showPanel(dock, id);
  });
}
