// The arrows beside the stack: each display register at the frame that it points at, and the two chains.

import type { Link, StackView } from "../model";
import { ArrowHead } from "./drawing";
import { ROW, levelClass, middleOf } from "./StackRows";

const DYNAMIC_LANE = 14;
const FIRST_STATIC_LANE = 42;
const LANE_WIDTH = 10;
const STATIC_LANES = 3;

export function Display({ registers, left }: { registers: StackView["display"]; left: number }) {
  return registers.map(({ level, row, isStale, hasChanged }) => (
    <g key={level} class={`display ${levelClass(level)}`} transform={`translate(0 ${middleOf(row)})`}>
      <rect class={isStale ? "pill stale" : "pill"} x={5} y={-10} width={34} height={20} rx={10} />
      <text class={hasChanged ? "middle strong" : "middle"} x={22} y={5}>
        D{level}
      </text>
      <path class="line" d={`M39 0H${left - 6}`} />
      <ArrowHead x={left - 1} y={0} pointing="right" />
    </g>
  ));
}

/** Links to the same frame share a lane, and others take the innermost that is free. */
function lanes(links: Link[]): { to: number; from: number[]; lane: number }[] {
  const targets = [...new Set(links.map(([, to]) => to))].sort((one, other) => other - one);
  const lowest: number[] = [];
  return targets.map((to) => {
    const from = links.filter((link) => link[1] === to).map(([row]) => row);
    const free = lowest.findIndex((row) => row >= Math.max(...from));
    const lane = free < 0 ? lowest.length : free;
    lowest[lane] = to;
    return { to, from, lane: lane % STATIC_LANES };
  });
}

export function Chains({ stack, right }: { stack: StackView; right: number }) {
  const newest = Math.max(...stack.staticLinks.map(([from]) => from));
  return (
    <>
      {stack.dynamicLinks.map(([from, to]) => (
        <Arrow
          key={from}
          kind="dynamic"
          from={[from]}
          to={to}
          edge={right}
          lane={right + DYNAMIC_LANE}
          label="called by"
        />
      ))}
      {lanes(stack.staticLinks).map(({ from, to, lane }) => (
        <Arrow
          key={`to ${to}`}
          kind="static"
          {...{ from, to }}
          edge={right}
          lane={right + FIRST_STATIC_LANE + lane * LANE_WIDTH}
          label={from.includes(newest) ? "declared in" : ""}
        />
      ))}
    </>
  );
}

interface ArrowProps {
  kind: "dynamic" | "static";
  from: number[];
  to: number;
  edge: number;
  lane: number;
  label: string;
}

/** Four lines may meet one row, so each has its own height there. */
function Arrow({ kind, from, to, edge, lane, label }: ArrowProps) {
  const offset = kind === "dynamic" ? 8 : 2;
  const [starts, end] = [from.map((row) => middleOf(row) + offset), middleOf(to) - offset];
  const top = Math.min(...starts);
  const branches = starts.filter((y) => y !== top).map((y) => `M${edge} ${y}H${lane}`);
  const hasRoom = end - top > label.length * 6;
  return (
    <g class={`chain ${kind}`}>
      <path
        class="line"
        d={`M${edge} ${top}H${lane - 4}q4 0 4 4V${end - 4}q0 4 -4 4H${edge + 6}${branches.join("")}`}
      />
      <ArrowHead x={edge + 1} y={end} pointing="left" />
      {hasRoom && (
        <text
          class="label"
          transform={`translate(${lane + 4} ${Math.min((top + end) / 2, top + 2.5 * ROW)}) rotate(90)`}
        >
          {label}
        </text>
      )}
    </g>
  );
}
