// Opening whatever the address names after its `#`: `work=ID`, `example=NAME`, `lesson=NAME`, `link=DATA` or `new`.

import { batch, signal } from "@preact/signals";
import { begin } from "../machine/actions";
import { messageOf } from "../machine/client";
import { loadCatalogue } from "../machine/tools";
import { lessonPage, lessonProject } from "../reading/library";
import { type Shared, decodeLink } from "../work/link";
import { type Project, newId, newProject } from "../work/project";
import { starterFor } from "../work/starters";
import { allStored, readStored } from "../work/store";
import { openProject, unsaved, welcomeProject } from "../work/workspace";
import { chooseStepSize, isReaderEnlarged, reading, showsConsole, view, viewNames } from "./layout";
import { notify } from "./notices";

type Destination = { project: Project; shared?: Shared };

function ownWork(id: string): Project | undefined {
  const stored = readStored(id);
  if (stored && "unreadable" in stored) {
    throw new Error("That work is damaged, or was saved by a later release. Its text can be downloaded from My work.");
  }
  return unsaved.get(id) ?? stored?.project;
}

function latestWork(): Project {
  const stored = allStored();
  if (stored.some((one) => "unreadable" in one)) {
    notify("Some saved work cannot be read. It has been left as it is, under My work.", "problem");
  }
  return stored.find((one) => "project" in one)?.project ?? welcomeProject();
}

async function destination(kind: string, name: string): Promise<Destination> {
  switch (kind) {
    case "":
      return { project: latestWork() };
    case "welcome":
      return { project: welcomeProject() };
    case "new":
      return { project: newProject("Untitled", [{ name: "program.alg", text: starterFor("program.alg") }]) };
    case "work": {
      const project = ownWork(name);
      if (!project) throw new Error("That work is not in this browser. Its author can send it with Share.");
      return { project };
    }
    case "example": {
      const [first, ...others] = (await loadCatalogue()).examples.find((one) => one.name === name)?.files ?? [];
      if (!first) throw new Error("There is no such example.");
      return { project: newProject(name, [first, ...others]) };
    }
    case "lesson": {
      const fresh = lessonProject(name);
      return { project: ownWork(fresh.id) ?? fresh };
    }
    case "link": {
      const shared = await decodeLink(name);
      await loadCatalogue();
      return { project: { ...shared.contents, id: newId() }, shared };
    }
    default:
      throw new Error("This link is damaged or incomplete.");
  }
}

/** Until then there is no editor, since whatever was typed in it would be swept aside. */
export const hasOpened = signal(false);

let visits = 0;

async function openAddress() {
  const [kind = "", name = ""] = location.hash.slice(1).split("=");
  const visit = ++visits;
  const { project, shared } = await destination(kind, name).catch((error): Destination => {
    notify(`${messageOf(error)} Nothing of yours has been changed.`, "problem");
    return { project: latestWork() };
  });
  // A later address may have been opened while this one was being unpacked.
  if (visit !== visits) return;
  batch(() => {
    openProject(project);
    hasOpened.value = true;
    showsConsole.value = isReaderEnlarged.value = false;
    const page = project.lesson && lessonPage(project.lesson);
    if (page || reading.value?.path.startsWith("lessons/")) reading.value = page ? { path: page } : null;
    if (shared) {
      chooseStepSize(shared.stepSize);
      view.value = viewNames.value.includes(shared.view) ? shared.view : "stack";
    }
  });
  await begin(shared?.instant);
}

export function followAddress(): Promise<void> {
  addEventListener("hashchange", () => void openAddress());
  return openAddress();
}
