// The page starts here. docs/browser.md has a map of these folders.

import "@fontsource-variable/inter/wght.css";
import "@fontsource-variable/jetbrains-mono/wght.css";
import "./styles/base.css";
import "./styles/page.css";
import "./styles/editor.css";
import "./styles/views.css";
import "./styles/drawings.css";
import "./styles/reading.css";

import { render } from "preact";
import { messageOf } from "./machine/client";
import { followLayout } from "./machine/session";
import { loadCatalogue } from "./machine/tools";
import { followAddress } from "./page/address";
import { applyAppearance } from "./page/appearance";
import { notify } from "./page/notices";
import { Page } from "./page/Page";
import { listenForShortcuts } from "./page/shortcuts";
import { followOtherTabs } from "./work/workspace";

applyAppearance();
followLayout();
followOtherTabs();
listenForShortcuts();
void followAddress();
loadCatalogue().catch((error) => notify(`The machine could not be loaded (${messageOf(error)}).`, "problem"));
render(<Page />, document.getElementById("page") ?? document.body);
