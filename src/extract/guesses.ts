import type { Guesses } from "../patterns/context.ts";
import { matchAuto } from "./auto.ts";
import { inferredFor } from "./inferred.ts";
import { fieldsOfRecord } from "./xml.ts";

export const GUESSES: Guesses = { matchAuto, inferredFor, fieldsOfRecord };
