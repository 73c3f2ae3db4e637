// The buttons that check a lesson's exercises, and the verdicts of the last.

import type { Verdict } from "../model";
import { Icon } from "../page/Icon";
import { project } from "../work/workspace";
import { checkExercise, checked, exerciseJob } from "./lessonActions";
import { lessonExercises } from "./library";

export function ExerciseBar({ lesson }: { lesson: string }) {
  const exercises = lessonExercises(lesson);
  if (exercises.length === 0) return null;
  const state = checked.value.project === project.value.id ? exerciseJob.state.value : undefined;
  // Exercises that change the same thing, as those on the MCP do, are told apart by their specs.
  const subject = (spec: string, starter: string) => {
    if (exercises.filter((other) => other.starter === starter).length > 1) return spec;
    return starter === "mcp" ? "my MCP" : starter;
  };
  return (
    <section class="exercise" aria-label="Exercise">
      {state?.phase === "running" ? (
        <button onClick={() => exerciseJob.stop()}>Stop checking</button>
      ) : (
        <div class="checks">
          {exercises.map(({ spec, starter }) => (
            <button key={spec} onClick={() => checkExercise(lesson, spec)}>
              Check {subject(spec, starter)}
            </button>
          ))}
        </div>
      )}
      {exercises.some(({ starter }) => starter === "mcp") && (
        <p class="hint">To change the MCP, choose Files ▸ Edit a file of the MCP.</p>
      )}
      <div role="status">
        {state?.phase === "failed" && <p class="error">{state.message}</p>}
        {state?.phase === "done" && <Verdicts spec={checked.value.spec} verdicts={state.result} />}
      </div>
    </section>
  );
}

function Verdicts({ spec, verdicts }: { spec: string; verdicts: Verdict[] }) {
  const passed = verdicts.filter(({ problem }) => problem === null).length;
  const isOutdated = checked.value.files !== JSON.stringify(project.value.files);
  return (
    <>
      <p class="summary">
        <span>
          <b class={passed === verdicts.length ? "passed" : "error"}>
            {spec}: {passed} of {verdicts.length} passed.
          </b>
          {isOutdated && " The files have changed since."}
        </span>
        <button class="quiet" aria-label="Close the verdicts" onClick={() => exerciseJob.stop()}>
          <Icon name="close" />
        </button>
      </p>
      <ul tabIndex={0}>
        {verdicts.map(({ name, problem }) => (
          <li key={name}>
            <span class={problem === null ? "passed" : "error"}>{problem === null ? "✓" : "✗"}</span> {name}
            {problem && <pre>{problem}</pre>}
          </li>
        ))}
      </ul>
    </>
  );
}
