// The pane on the right, which shows one view of the machine.

import { useRef } from "preact/hooks";
import { isBusy, isCurrent, scene } from "../machine/session";
import { Icon } from "../page/Icon";
import { isViewEnlarged, view, viewNames } from "../page/layout";
import { Menu } from "../page/Menu";
import { Tabs } from "../page/Tabs";
import { DataPath } from "./DataPath";
import { savePng, saveSvg, standaloneSvg } from "./saving";
import { Stack } from "./Stack";
import { ProfileView, TraceView, flameGraph } from "./Studies";
import { SvgImage } from "./SvgImage";
import { WordCard } from "./WordCard";

export function ViewPane() {
  const pane = useRef<HTMLElement>(null);
  const name = view.value;

  function svg(): string | null {
    const drawing = pane.current?.querySelector<SVGSVGElement>("svg.drawing");
    if (drawing) return standaloneSvg(drawing);
    return name === "profile" ? flameGraph() : (scene.value?.picture ?? null);
  }
  function saveMenu() {
    const text = svg();
    if (!text) return <p class="hint">There is no picture here to save.</p>;
    return (
      <>
        <button onClick={() => saveSvg(name, text)}>Save the picture as SVG</button>
        <button onClick={() => void savePng(name, text)}>Save the picture as PNG</button>
      </>
    );
  }

  return (
    <section class="pane view" aria-label="The machine" ref={pane}>
      <div class="pane-bar">
        <Tabs label="Views" names={viewNames.value} chosen={name} choose={(next) => (view.value = next)} />
        <Menu label="Save" icon="save">
          {saveMenu}
        </Menu>
        <button
          class="quiet"
          aria-label="Enlarge"
          title="Give this pane the whole width"
          aria-pressed={isViewEnlarged.value}
          onClick={() => (isViewEnlarged.value = !isViewEnlarged.value)}
        >
          <Icon name="enlarge" />
        </button>
      </div>
      {name === "trace" ? <TraceView /> : name === "profile" ? <ProfileView /> : <Instant name={name} />}
    </section>
  );
}

function Instant({ name }: { name: string }) {
  const now = scene.value;
  if (!now) return <p class="empty">{isBusy.value ? "Starting the machine…" : "No machine is running."}</p>;
  if (!now.hasProgram && !now.entersMcp && now.hasHalted) {
    return <p class="empty">The program has ended, and its stack is gone. Press Back to see it again.</p>;
  }
  return (
    <div class={isCurrent.value && !now.isPartial ? "instant" : "instant outdated"}>
      {now.stack && <Stack stack={now.stack} />}
      {now.stack && now.word && <WordCard word={now.word} />}
      {now.dataPath && <DataPath path={now.dataPath} />}
      {now.picture && (
        <div class="scroller" tabIndex={0} role="group" aria-label={name}>
          <SvgImage svg={now.picture} label={`The ${name} picture at cycle ${now.cycle}`} />
        </div>
      )}
    </div>
  );
}
