import type { Document } from "../model/index.ts";
import type { Context, Task } from "../patterns/context.ts";
import { contentMasker } from "../secrets/mask.ts";
import { matchAuto } from "./auto.ts";
import { inferredFor } from "./item-fields.ts";
import { fieldsOfRecord } from "./xml.ts";

/** What patterns need to run on a document, with the detection and inference that they call. */
export function contextFor(task: Task, document: Document, language: string | undefined): Context {
  const guesses = { matchAuto, inferredFor, fieldsOfRecord };
  return { ...task, document, language, guesses, mask: contentMasker(task.secrets) };
}
