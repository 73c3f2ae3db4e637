// A page of the manual as elements.

import DOMPurify from "dompurify";
import { marked } from "marked";

/** As GitHub makes them, since that is what the manual's own links expect. */
const anchorOf = (heading: string) =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, "")
    .replaceAll(" ", "-");

export function renderPage(markdown: string): DocumentFragment {
  const html = marked.parse(markdown, { async: false });
  const page = DOMPurify.sanitize(html, { RETURN_DOM_FRAGMENT: true, FORBID_TAGS: ["img"] }) ?? new DocumentFragment();
  for (const heading of page.querySelectorAll<HTMLElement>("h1, h2, h3, h4")) {
    heading.dataset.anchor = anchorOf(heading.textContent);
  }
  // These may scroll sideways, which must be possible from the keyboard.
  for (const wide of page.querySelectorAll<HTMLElement>("pre, table")) wide.tabIndex = 0;
  // The style sheet shrinks the type of a wide block, so that a drawing is seen whole.
  for (const block of page.querySelectorAll("pre")) {
    const widths = block.textContent.split("\n").map((line) => (line.startsWith("$ ") ? 0 : line.length));
    block.style.setProperty("--columns", String(Math.max(1, ...widths)));
  }
  for (const link of page.querySelectorAll<HTMLAnchorElement>("a[href^='http']")) {
    Object.assign(link, { target: "_blank", rel: "noreferrer" });
  }
  foldSolutions(page);
  return page;
}

function foldSolutions(page: DocumentFragment) {
  const heading = page.querySelector("h2[data-anchor='solutions']");
  if (!heading) return;
  const [details, summary] = [document.createElement("details"), document.createElement("summary")];
  summary.textContent = "Show the solutions";
  details.append(summary);
  while (heading.nextSibling && heading.nextSibling.nodeName !== "H2") details.append(heading.nextSibling);
  heading.after(details);
}
