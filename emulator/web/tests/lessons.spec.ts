// The lessons are written for a terminal first. These tests follow each of them in the browser.

import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { Locator } from "@playwright/test";
import { expect, test } from "./site";

const LESSONS = join(import.meta.dirname, "../../../docs/lessons");

const singleSpaced = (text: string) => text.replace(/\s+/g, " ").trim();

/** The stretches of text that the page shows under a command, without the `...` that stand for what it leaves out. */
async function promisedBy(button: Locator): Promise<string[]> {
  const text = await button.evaluate((element) => {
    let text = "";
    for (let node = element.nextSibling; node instanceof Text; node = node.nextSibling) text += node.data;
    return text;
  });
  const [own = ""] = text.split(/^\$ /m);
  return own
    .split(/\n|\.\.\./)
    .map(singleSpaced)
    .filter(Boolean);
}

for (const lesson of readdirSync(LESSONS)) {
  test(`the commands of lesson ${lesson} give the replies that it shows`, async ({ site, page }) => {
    test.slow();
    await site.open(`#lesson=${lesson}`);
    const commands = page.locator(".language-console button");
    await expect(commands.first()).toBeVisible();
    const shown = readFileSync(join(LESSONS, lesson, "README.md"), "utf8").match(/^\(b6700\) /gm) ?? [];
    await expect(commands.filter({ hasText: "(b6700)" })).toHaveCount(shown.length);

    for (const button of await commands.all()) {
      const line = await button.innerText();
      if (/^\$ b6700 (check|trace|profile|build)/.test(line)) continue;
      await button.dispatchEvent("click");
      await site.settle();
      if (line.startsWith("$ b6700 debug")) continue;
      const reply = line.startsWith("$") ? site.output : page.locator(".exchange:last-child");
      const text = singleSpaced((await reply.textContent()) ?? "");
      const missing = (await promisedBy(button)).filter((part) => !text.includes(part));
      expect.soft(missing, `${line} gave: ${text}`).toEqual([]);
    }
  });
}

test("a long reply is shown from its start, and a drawing is shown whole", async ({ site, page }) => {
  await site.open("#lesson=01-stack");
  await site.stepBy("operator");
  await site.command("help");
  await expect(page.locator(".exchange:last-child b")).toBeInViewport({ ratio: 0.9 });
  const drawings = page.locator("pre:has(.language-text)");
  await expect(drawings.first()).toBeVisible();
  expect(await drawings.evaluateAll((all) => all.filter((one) => one.scrollWidth > one.clientWidth).length)).toBe(0);

  await site.press("Enlarge the reading pane");
  await expect(site.editor).toBeHidden();
  await site.press("$ b6700 run program.alg");
  await expect(site.output).toBeVisible();
  await expect(site.output).toHaveText("40");
});
