// Keys that work anywhere on the page. They avoid the function keys, which a Chromebook lacks.

import { command, run, step, stepBack } from "../machine/actions";
import { isRunning, stop } from "../machine/session";
import { catalogue } from "../machine/tools";
import { lowerTab, showsConsole } from "./layout";

const WITH_CONTROL: Record<string, () => Promise<void>> = { Enter: run, ".": step, ",": stepBack };

/** The lessons speak of the terminal's keys, so those work too wherever they would not be typing. */
function pressPlainKey(event: KeyboardEvent) {
  const isTyping = (event.target as Element).closest("input:not([type=range]), textarea, select, .cm-editor, dialog");
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  const line = catalogue.value.keys[event.key];
  if (line) void command(line);
  if (event.key !== ":") return;
  event.preventDefault();
  lowerTab.value = "commands";
  requestAnimationFrame(() => document.querySelector<HTMLElement>(".prompt input")?.focus());
}

export function listenForShortcuts() {
  const listen = (event: KeyboardEvent) => {
    if (showsConsole.value) return;
    if (event.key === "Escape" && isRunning.value) stop();
    const action = (event.ctrlKey || event.metaKey) && !event.altKey ? WITH_CONTROL[event.key] : undefined;
    if (!action) return pressPlainKey(event);
    event.preventDefault();
    event.stopPropagation();
    void action();
  };
  // The editor has its own use for Ctrl+Enter, so the key is caught on its way there.
  addEventListener("keydown", listen, { capture: true });
}
