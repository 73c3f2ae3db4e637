// The arrangement of the panes.

import { ConsolePane } from "../console/ConsolePane";
import { EditorPane } from "../editor/EditorPane";
import { isBusy } from "../machine/session";
import { Reader } from "../reading/Reader";
import { CodePane, MicrocodePane } from "../views/Listings";
import { LowerPane } from "../views/LowerPane";
import { ViewPane } from "../views/ViewPane";
import { hasOpened } from "./address";
import { Controls } from "./Controls";
import { DialogHost } from "./Dialog";
import { Header } from "./Header";
import { isViewEnlarged, reading, showsCode, showsConsole, showsMicrocode } from "./layout";
import { Machines } from "./Machines";
import { dismiss, notices } from "./notices";
import { StatusLine } from "./StatusLine";

export function Page() {
  return (
    <>
      <Header />
      <Notices />
      <main>
        {reading.value && <Reader {...reading.value} />}
        {hasOpened.value ? <Workbench /> : <p class="empty">Fetching the machine…</p>}
        <ConsolePane isShown={showsConsole.value} />
      </main>
      <DialogHost />
    </>
  );
}

function Workbench() {
  const hasListings = showsCode.value || showsMicrocode.value;
  return (
    <div class="workbench" hidden={showsConsole.value} data-busy={isBusy}>
      <Controls />
      <StatusLine />
      <Machines />
      <div class={`panes ${isViewEnlarged.value ? "enlarged" : hasListings ? "with-listings" : ""}`}>
        <EditorPane />
        <LowerPane />
        {hasListings && (
          <div class="listings">
            {showsCode.value && <CodePane />}
            {showsMicrocode.value && <MicrocodePane />}
          </div>
        )}
        <ViewPane />
      </div>
    </div>
  );
}

function Notices() {
  return (
    <div class="notices" role="alert">
      {notices.value.map(({ text, kind }) => (
        <p key={text} class={`notice ${kind}`}>
          <span>{text}</span>
          <button onClick={() => dismiss(text)}>Dismiss</button>
        </p>
      ))}
    </div>
  );
}
