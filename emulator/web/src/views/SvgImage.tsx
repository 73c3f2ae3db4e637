// A picture that the machine's module has drawn. It is shown as an image, in which nothing can run.

import { textScale } from "../page/appearance";

export const svgAddress = (svg: string) => `data:image/svg+xml,${encodeURIComponent(svg)}`;

export function SvgImage({ svg, label }: { svg: string; label: string }) {
  const width = Number(/<svg[^>]*?\swidth="(\d+)"/.exec(svg)?.[1] ?? 600) * textScale.value;
  // A wide picture shrinks to fit, but only so far, and then scrolls.
  const style = { width: `${width * 1.1}px`, minWidth: `${width * 0.65}px` };
  return <img class="picture" src={svgAddress(svg)} alt={label} style={style} />;
}
