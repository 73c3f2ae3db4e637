// The tower of encapsulated machines, and choosing how deep the program runs.

import { command } from "../machine/actions";
import { scene } from "../machine/session";
import { change, project } from "../work/workspace";
import { closeDialog } from "./Dialog";

const DEPTHS = ["On the real machine", "Inside one other MCP", "Inside two others", "Inside three others"];

/** Each button has every view show one machine. There are none while the real machine is the only one. */
export function Machines() {
  const machines = scene.value?.machines ?? [];
  if (machines.length < 2) return null;
  return (
    <div class="machines" role="group" aria-label="Machines">
      {machines.map(({ id, state, running, selected, base, words }) => (
        <button
          key={id}
          class="quiet"
          aria-pressed={selected}
          title={`${words.toLocaleString("en")} words, from address ${base.toLocaleString("en")}`}
          onClick={() => void command(`machine ${id}`)}
        >
          Machine {id} {running ? <strong>{state}</strong> : <small>{state}</small>}
        </button>
      ))}
    </div>
  );
}

export function DepthChooser() {
  function choose(encapsulate: number) {
    change({ encapsulate });
    closeDialog();
  }
  return (
    <div class="choices">
      {DEPTHS.map((text, depth) => (
        <button key={text} aria-pressed={depth === (project.value.encapsulate ?? 0)} onClick={() => choose(depth)}>
          {text}
        </button>
      ))}
    </div>
  );
}
