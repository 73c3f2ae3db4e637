// The operator's console. Its terminal is fetched and its machine is booted when it is first shown.

import { useEffect, useRef, useState } from "preact/hooks";
import { restoreSnapshot } from "../machine/actions";
import { messageOf } from "../machine/client";
import { textScale } from "../page/appearance";
import { reading, showsConsole } from "../page/layout";
import { Menu } from "../page/Menu";
import { notify } from "../page/notices";
import { upload } from "../work/transfer";
import type { Sitting } from "./sitting";

const FONT_PIXELS = 15;

const report = (error: unknown) => notify(messageOf(error), "problem");

export function ConsolePane({ isShown }: { isShown: boolean }) {
  const host = useRef<HTMLDivElement>(null);
  const hasStarted = useRef(false);
  const [sitting, setSitting] = useState<Sitting>();

  async function start(element: HTMLElement) {
    const created = new (await import("./sitting")).Sitting(element);
    created.boot();
    setSitting(created);
  }
  useEffect(() => {
    if (!isShown || !host.current) return;
    if (!hasStarted.current) start(host.current).catch(report);
    hasStarted.current = true;
    sitting?.teletype.show(FONT_PIXELS * textScale.value);
  }, [isShown, sitting, textScale.value, sitting?.isOn.value]);

  return (
    <section class="pane console" aria-label="Operator's console" hidden={!isShown}>
      <div class="pane-bar">
        <h2>
          Operator's console <small>Type help to see the commands.</small>
        </h2>
        <button class="quiet" onClick={() => (reading.value = { path: "operator.md", anchor: "commands" })}>
          Guide
        </button>
        {sitting && <Switches sitting={sitting} />}
      </div>
      <div class="terminal-frame">
        <div ref={host} />
      </div>
    </section>
  );
}

function Switches({ sitting }: { sitting: Sitting }) {
  const isOn = sitting.isOn.value;
  async function debug() {
    const snapshot = await sitting.snapshot();
    showsConsole.value = false;
    await restoreSnapshot("the console", snapshot);
  }
  return (
    <>
      <button class="quiet" title="Ctrl+C" disabled={!isOn} onClick={() => sitting.attention()}>
        Break
      </button>
      <button
        class="quiet"
        title="Open a copy of this machine in the debugger"
        disabled={!isOn}
        onClick={() => void debug().catch(report)}
      >
        Debug
      </button>
      <button class="quiet" onClick={() => (isOn ? void sitting.switchOff() : sitting.boot())}>
        {isOn ? "Switch off" : "Boot"}
      </button>
      <Menu label="Pack">
        {() => (
          <>
            <button onClick={() => void sitting.downloadPack()}>Download the pack</button>
            <button onClick={() => upload({ mostMegabytes: 257 }, (_, bytes) => sitting.mount(bytes))}>
              Boot with a pack from your computer…
            </button>
            <button onClick={() => void sitting.mountPrevious().catch(report)}>Go back to the previous pack</button>
          </>
        )}
      </Menu>
    </>
  );
}
