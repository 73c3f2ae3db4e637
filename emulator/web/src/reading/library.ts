// The manual and the lessons, which the build takes from docs/. Paths here count from that folder.

import type { SourceFile } from "../model";
import { type Project, isFileName } from "../work/project";

const DOCS = "../../../../docs/";

const pages = import.meta.glob<string>(["../../../../docs/*.md", "../../../../README.md"], {
  query: "?raw",
  import: "default",
});
const lessonFiles = import.meta.glob<string>("../../../../docs/lessons/**/*", {
  query: "?raw",
  import: "default",
  eager: true,
});

const lessonFile = (lesson: string, name: string) => lessonFiles[`${DOCS}lessons/${lesson}/${name}`];

export const lessons = Object.entries(lessonFiles).flatMap(([path, text]) => {
  const name = /\/lessons\/([^/]+)\/README\.md$/.exec(path)?.[1];
  const title = text
    .slice(0, text.indexOf("\n"))
    .replace(/^# (Lesson )?/, "")
    .replace(":", ".");
  return name ? [{ name, title, page: `lessons/${name}/README.md` }] : [];
});

export const lessonPage = (name: string) => lessons.find((lesson) => lesson.name === name)?.page;

export async function readPage(path: string): Promise<string | undefined> {
  const key = path.startsWith("../") ? DOCS.replace("docs/", path.slice(3)) : DOCS + path;
  return lessonFiles[key] ?? pages[key]?.();
}

/** All of a lesson's files, with its specs and its solutions. */
export function filesOfLesson(lesson: string): SourceFile[] {
  const folder = `${DOCS}lessons/${lesson}/`;
  const all = Object.entries(lessonFiles).filter(([path]) => path.startsWith(folder));
  return all.map(([path, text]) => ({ name: path.slice(folder.length), text }));
}

/** The name of each spec, and of the starter that it checks, in the order in which the lesson's page comes to them. */
export function lessonExercises(lesson: string): { spec: string; starter: string }[] {
  const page = lessonFile(lesson, "README.md") ?? "";
  return filesOfLesson(lesson)
    .filter(({ name }) => name.endsWith(".toml"))
    .map(({ name, text }) => ({ spec: name, starter: /^starter\s*=\s*["']([^"']+)/m.exec(text)?.[1] ?? name }))
    .sort((one, other) => page.indexOf(one.spec) - page.indexOf(other.spec));
}

/** The commands of one of a lesson's scripts. */
export const lessonScript = (lesson: string, name: string) => lessonFile(lesson, name)?.split("\n");

const isSolution = (name: string) => /^(solutions\/|solution\.)/.test(name);

export const lessonSolution = (lesson: string, name: string) =>
  isSolution(name) ? lessonFile(lesson, name) : undefined;

/** A lesson's files as it ships them. Its id is always the same, so that a student comes back to their own work. */
export function lessonProject(name: string): Project {
  const lesson = lessons.find((one) => one.name === name);
  if (!lesson) throw new Error("There is no such lesson.");
  const files = filesOfLesson(name)
    .filter((file) => isFileName(file.name) && !isSolution(file.name) && !/\.(md|toml|dbg)$/.test(file.name))
    .sort((one, other) => Number(other.name.startsWith("program.")) - Number(one.name.startsWith("program.")));
  const main = files[0]?.name ?? "";
  return { id: `lesson-${name}`, title: `Lesson ${lesson.title}`, files, main, microcode: [], input: "", lesson: name };
}
