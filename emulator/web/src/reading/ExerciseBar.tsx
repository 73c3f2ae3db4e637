// The button that checks a lesson's exercise, and its verdicts.

import type { Verdict } from "../model";
import { project } from "../work/workspace";
import { checkExercise, checkedProject, exerciseJob } from "./lessonActions";
import { lessonExercise } from "./library";

export function ExerciseBar({ lesson }: { lesson: string }) {
  const exercise = lessonExercise(lesson);
  if (!exercise) return null;
  const state = checkedProject.value === project.value.id ? exerciseJob.state.value : undefined;
  return (
    <section class="exercise" aria-label="Exercise">
      {state?.phase === "running" ? (
        <button onClick={() => exerciseJob.stop()}>Stop checking</button>
      ) : (
        <button onClick={() => checkExercise(lesson)}>
          Check {exercise.submission === "mcp" ? "my MCP" : exercise.submission}
        </button>
      )}
      {exercise.submission === "mcp" && <p class="hint">To change it, choose Files ▸ Edit a file of the MCP.</p>}
      <div role="status">
        {state?.phase === "failed" && <p class="error">{state.message}</p>}
        {state?.phase === "done" && <Verdicts verdicts={state.result} />}
      </div>
    </section>
  );
}

function Verdicts({ verdicts }: { verdicts: Verdict[] }) {
  const passed = verdicts.filter(({ problem }) => problem === null).length;
  return (
    <>
      <p class={passed === verdicts.length ? "passed" : "error"}>
        <b>
          {passed} of {verdicts.length} passed.
        </b>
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
