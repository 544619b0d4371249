/** The words that the stages share. All of it is plain data, so that it can cross to a worker thread. */

export type * from "./documents.ts";
export type * from "./identity.ts";
export type * from "./items.ts";
export type * from "./patterns.ts";
export type { Mistake, Place } from "./place.ts";
export type * from "./scripts.ts";
export type * from "./search.ts";
export type * from "./state.ts";
export type * from "./table.ts";
