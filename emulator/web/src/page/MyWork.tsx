// The menu of the projects that this browser holds.

import { type Stored, allStored, removeStored } from "../work/store";
import { download } from "../work/transfer";
import { change, project, unsaved } from "../work/workspace";
import { askName, confirmThen } from "./Dialog";
import { Icon } from "./Icon";

const savedAt = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

function rename() {
  askName("Rename this project", {
    initial: project.value.title,
    objection: (title) => (title ? undefined : "A project needs a name."),
    accept: (title) => change({ title }),
  });
}

function remove(id: string, title: string) {
  confirmThen(`Delete “${title}”?`, "Its files will be removed from this browser for good.", "Delete", () => {
    removeStored(id);
    unsaved.delete(id);
    if (project.value.id !== id) return;
    // A lesson starts afresh. Its address may be the present one, so the change is announced by hand.
    history.replaceState(null, "", project.value.lesson ? `#lesson=${project.value.lesson}` : "#welcome");
    dispatchEvent(new HashChangeEvent("hashchange"));
  });
}

export function MyWork() {
  const inMemory = [...unsaved.values()].map((one): Stored => ({ id: one.id, savedAt: 0, project: one }));
  const entries = [...inMemory, ...allStored().filter(({ id }) => !unsaved.has(id))];
  return (
    <>
      <a href="#new">New project</a>
      <button onClick={rename}>Rename this project…</button>
      <h2>Saved in this browser</h2>
      {entries.length === 0 && <p class="hint">Whatever you edit is saved here as you type.</p>}
      {entries.map((entry) => {
        const title = "project" in entry ? entry.project.title : "Unreadable work";
        return (
          <div key={entry.id} class="entry">
            {"project" in entry ? (
              <a href={`#work=${entry.id}`}>
                {title} <small>{entry.savedAt ? savedAt.format(entry.savedAt) : "not saved"}</small>
              </a>
            ) : (
              <button onClick={() => download(`${entry.id}.txt`, entry.unreadable)}>
                {title} <small>Download its text</small>
              </button>
            )}
            <button aria-label={`Delete ${title}`} onClick={() => remove(entry.id, title)}>
              <Icon name="close" />
            </button>
          </div>
        );
      })}
    </>
  );
}
