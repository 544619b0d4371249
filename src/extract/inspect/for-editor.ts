/** What the editor asks about an untrusted page. It runs in a worker, under a deadline. */
export { correctMail, countItems, splitMail } from "./correct-mail.ts";
export { correctPage } from "./correct-page.ts";
export { fieldSelector } from "./field-selector.ts";
export { frameOf } from "./frame.ts";
export { listsOf } from "./lists.ts";
export { watchedPart } from "./watched-part.ts";
