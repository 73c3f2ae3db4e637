// One or two sentences on where the machine is, and why it has stopped.

import { isBusy, isCurrent, isRestored, isRunning, rejection, scene, stopReason } from "../machine/session";
import { stepSize } from "./layout";

function status(): { reason?: string; sentence: string } {
  const now = scene.value;
  if (!now && isBusy.value) return { sentence: "Starting the machine…" };
  if (!now && rejection.value) return { reason: "The program has an error.", sentence: "Correct it, and press Run." };
  if (!now) return { sentence: "Press Run or Step to start the machine." };
  if (isRunning.value && now.isPartial) return { sentence: "Running…" };
  if (!isCurrent.value) return { sentence: "The files have changed. Run or Step starts the program again." };
  if (now.hasHalted)
    return {
      reason: now.hasFaulted ? "The program has ended with a fault." : "The program has finished.",
      sentence: "Press Back, or drag the timeline, to see how it got here.",
    };
  if (now.wantsInput && !isRunning.value && !isRestored.value)
    return { reason: "The program is waiting for input.", sentence: "Type a line under Output." };

  const given = stopReason.value === now.sentence ? "" : stopReason.value;
  const reason = given.replace(/^Interrupted\.$/, "Stopped.").replace(/[^.?]$/, "$&.");
  const line = now.source?.current;
  const within = now.routine ? `, in ${now.routine}` : "";
  // Someone who steps by lines is told of lines, unless a command has taken them into the middle of one.
  if (stepSize.value !== "line" || !line || (!reason && !now.isAtStatement)) return { reason, sentence: now.sentence };
  if (!reason) return { reason: `Line ${line} is next${within}.`, sentence: "" };
  if (reason.includes(`:${line} `)) return { reason, sentence: "" };
  const advice = reason.startsWith("Fault") ? " Press Run to go on to the report of it." : "";
  return { reason, sentence: `The machine is at line ${line}${within}.${advice}` };
}

export function StatusLine() {
  const { reason, sentence } = status();
  return (
    <p class="status" role="status" tabIndex={0}>
      {reason && <strong>{reason}</strong>} {sentence}
    </p>
  );
}
