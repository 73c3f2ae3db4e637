// A message of the compiler's or the debugger's, which was written for a terminal that is wider than most panes.

/** A row of a table, a line of a drawing, or a quoted line of source and the carets under it. */
const IS_ALIGNED = /\S {2,}\S|^[ \d]*\||[│─]/;

/** Sentences are wrapped. Lines whose columns must agree are not, and scroll sideways. */
export function Message({ text }: { text: string }) {
  const lines = text ? text.trimEnd().split("\n") : [];
  return (
    <>
      {lines.map((line, index) => (
        <span key={index} class={IS_ALIGNED.test(line) ? "aligned" : "sentence"}>
          {`${line}\n`}
        </span>
      ))}
    </>
  );
}
