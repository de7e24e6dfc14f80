// The shaders and projects that are open.
import { computed } from "@preact/signals";
import { closeProject, hasEdits, showProject, titleOf } from "../state/opening.ts";
import { project, projects, session } from "../state/project.ts";
import { Tabs } from "../widgets/tabs.tsx";

export const hasProjectTabs = computed(
  () => projects.value.length > (session.value?.has_tree ? 0 : 1),
);

export function ProjectTabs() {
  if (!hasProjectTabs.value) return null;
  const tabs = projects.value.map((open) => ({
    id: open.identity,
    label: titleOf(open),
    title: open.home.folder,
    isEdited: hasEdits(open),
    close: () => void closeProject(open),
  }));
  return (
    <div class="bar">
      <Tabs
        name="Open shaders"
        tabs={tabs}
        selected={project.value?.identity}
        select={showProject}
      />
    </div>
  );
}
