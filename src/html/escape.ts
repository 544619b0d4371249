const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };
const entity = (character: string) => ENTITIES[character] ?? character;

/** Text, made safe for the content of an HTML or XML element. */
export function escapeText(text: string): string {
  // Most text needs nothing, and the test is several times quicker than a replacement that finds nothing.
  return /[&<>]/.test(text) ? text.replace(/[&<>]/g, entity) : text;
}

/** Text, made safe for a double-quoted attribute too. */
export function escapeAttribute(text: string): string {
  return /[&<>"]/.test(text) ? text.replace(/[&<>"]/g, entity) : text;
}

const NOT_XML = /[^\t\n\r\x20-\x7e\xa0-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

/** Without control characters, lone surrogates and whatever else XML cannot hold. */
export function xmlSafe(text: string): string {
  // Most text has nothing but ASCII, for which there is a quicker test.
  return /[^\n -~]/.test(text) ? text.replace(NOT_XML, "") : text;
}

/** HTML allows names that XML does not, such as `@click` and, without its namespace, `o:p`. */
export function xmlName(name: string): string {
  return name.replace(/^[^a-z_]|[^\w.-]/gi, "_");
}
