/** The types that the stages share. All are plain data, so that they can be sent to a worker thread. */

export type * from "./documents.ts";
export type * from "./identity.ts";
export type * from "./items.ts";
export type * from "./memory.ts";
export type * from "./patterns.ts";
export type { Mistake, Place } from "./place.ts";
export type * from "./scripts.ts";
export type * from "./search.ts";
export type * from "./state.ts";
export type * from "./table.ts";
