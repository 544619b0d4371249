/** What the editor asks about a stranger's page. It runs in a worker, under a deadline. */
export { fieldSelector } from "./field-selector.ts";
export { frameOf } from "./frame.ts";
export { listAround, listsOf } from "./lists.ts";
