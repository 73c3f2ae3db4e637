// A row of tabs. As is usual, Tab enters the row once, and the arrow keys move along it.

interface Props<Name extends string> {
  label: string;
  names: readonly Name[];
  chosen: Name;
  choose: (name: Name) => void;
  caption?: (name: Name) => string;
}

const capitalised = (name: string) => name.charAt(0).toUpperCase() + name.slice(1);

export function Tabs<Name extends string>({ label, names, chosen, choose, caption = capitalised }: Props<Name>) {
  function move(event: KeyboardEvent, from: number) {
    const distance = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (!distance) return;
    const to = (from + distance + names.length) % names.length;
    choose(names[to] ?? chosen);
    ((event.target as Element).parentElement?.children[to] as HTMLElement | undefined)?.focus();
  }

  return (
    <div class="tabs" role="tablist" aria-label={label}>
      {names.map((name, index) => (
        <button
          key={name}
          role="tab"
          aria-selected={name === chosen}
          tabIndex={name === chosen ? 0 : -1}
          onClick={() => choose(name)}
          onKeyDown={(event) => move(event, index)}
        >
          {caption(name)}
        </button>
      ))}
    </div>
  );
}
