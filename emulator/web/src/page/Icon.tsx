// The icons, as strokes on a grid of 16. Each stands beside words or under a label, so none is announced.

const PATHS = {
  run: "M4.5 2.5v11l9-5.5z",
  stop: "M3.5 3.5h9v9h-9z",
  step: "M3.5 3l7 5-7 5zM13 3v10",
  back: "M12.5 3l-7 5 7 5zM3 3v10",
  restart: "M2.5 8a5.5 5.5 0 1 0 1.8-4.1M4 1.5v3h3",
  open: "M4 6l4 4 4-4",
  close: "M4 4l8 8M12 4l-8 8",
  enlarge: "M9.5 2.5h4v4M13.5 2.5L9 7M6.5 13.5h-4v-4M2.5 13.5L7 9",
  save: "M8 2v8M4.5 7L8 10.5 11.5 7M3 13.5h10",
};

export function Icon({ name }: { name: keyof typeof PATHS }) {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
