// Keys that work anywhere on the page. They avoid the function keys, which a Chromebook lacks.

import { run, step, stepBack } from "../machine/actions";
import { isRunning, stop } from "../machine/session";
import { showsConsole } from "./layout";

const WITH_CONTROL: Record<string, () => Promise<void>> = { Enter: run, ".": step, ",": stepBack };

export function listenForShortcuts() {
  const listen = (event: KeyboardEvent) => {
    if (showsConsole.value) return;
    if (event.key === "Escape" && isRunning.value) stop();
    const action = (event.ctrlKey || event.metaKey) && !event.altKey ? WITH_CONTROL[event.key] : undefined;
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    void action();
  };
  // The editor has its own use for Ctrl+Enter, so the key is caught on its way there.
  addEventListener("keydown", listen, { capture: true });
}
