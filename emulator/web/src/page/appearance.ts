// The theme and the size of text, which last between visits.

import { type Signal, computed, effect, signal } from "@preact/signals";

export const THEMES = ["automatic", "light", "dark"] as const;
export const TEXT_SIZES = ["normal", "large", "projector"] as const;
const SCALES = { normal: 1, large: 1.2, projector: 1.45 };

/** With no storage a choice lasts only for the visit, which is not worth a message. */
function remembered<Choice extends string>(key: string, choices: readonly [Choice, ...Choice[]]): Signal<Choice> {
  const choice = signal(choices[0]);
  try {
    choice.value = choices.find((one) => one === localStorage.getItem(key)) ?? choices[0];
  } catch {
    return choice;
  }
  effect(() => {
    try {
      localStorage.setItem(key, choice.value);
    } catch {
      // The storage is full.
    }
  });
  return choice;
}

export const theme = remembered("b6700.theme", THEMES);
export const textSize = remembered("b6700.text-size", TEXT_SIZES);
export const textScale = computed(() => SCALES[textSize.value]);

export function applyAppearance() {
  const darkness = matchMedia("(prefers-color-scheme: dark)");
  const prefersDark = signal(darkness.matches);
  darkness.addEventListener("change", () => (prefersDark.value = darkness.matches));
  effect(() => {
    const root = document.documentElement;
    root.dataset.theme = theme.value === "automatic" ? (prefersDark.value ? "dark" : "light") : theme.value;
    root.style.fontSize = `${100 * textScale.value}%`;
  });
}
