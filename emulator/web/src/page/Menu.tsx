// A button that opens a list. It is the browser's own popover, which closes on Escape or on a click elsewhere.

import type { ComponentChildren } from "preact";
import { useId, useRef, useState } from "preact/hooks";
import { Icon } from "./Icon";

const MARGIN = 8;

/** The children are a function, so that a list is made only when it is opened, and is then up to date. */
export function Menu({ label, icon, children }: { label: string; icon?: "save"; children: () => ComponentChildren }) {
  const id = useId();
  const button = useRef<HTMLButtonElement>(null);
  const [place, setPlace] = useState<Partial<Record<string, string>> | null>(null);

  function open() {
    const { left, right, bottom } = button.current?.getBoundingClientRect() ?? new DOMRect();
    const side = left < innerWidth / 3 ? { left: `${left}px` } : { right: `${innerWidth - right}px` };
    const room = left < innerWidth / 3 ? innerWidth - left : right;
    const limits = { maxHeight: `${innerHeight - bottom - 2 * MARGIN}px`, maxWidth: `min(28rem, ${room - MARGIN}px)` };
    setPlace({ top: `${bottom + 4}px`, ...side, ...limits });
  }

  function moveFocus(event: KeyboardEvent) {
    const distance = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!distance || !place || event.target instanceof HTMLSelectElement) return;
    const items = [
      ...(document.getElementById(id)?.querySelectorAll<HTMLElement>("a, button:enabled, input, select") ?? []),
    ];
    items.at((items.indexOf(event.target as HTMLElement) + distance) % items.length)?.focus();
    event.preventDefault();
  }

  return (
    <span class="menu" onKeyDown={moveFocus}>
      <button ref={button} class="quiet" popovertarget={id} aria-label={icon && label} title={icon && label}>
        {icon ? (
          <Icon name={icon} />
        ) : (
          <>
            {label} <Icon name="open" />
          </>
        )}
      </button>
      <div
        id={id}
        popover="auto"
        style={place ?? { visibility: "hidden" }}
        onToggle={(event) => (event.newState === "open" ? open() : setPlace(null))}
        onClick={(event) => (event.target as Element).closest("a, button") && event.currentTarget.hidePopover()}
      >
        {place && children()}
      </div>
    </span>
  );
}
