const HOLE = /\$\$|\$([A-Za-z_][\w-]*)\$/g;

export type Piece = string | { hole: string };

/** A text with `$name$` holes, as its literal pieces and holes in order. `$$` is a dollar. */
export function splitHoles(template: string): Piece[] {
  const pieces: Piece[] = [];
  let literal = "";
  let from = 0;
  for (const match of template.matchAll(HOLE)) {
    literal += template.slice(from, match.index);
    from = match.index + match[0].length;
    if (match[1]) {
      pieces.push(literal, { hole: match[1] });
      literal = "";
    } else literal += "$";
  }
  return [...pieces, literal + template.slice(from)].filter((piece) => piece !== "");
}

export function holeNames(template: string): string[] {
  return splitHoles(template).flatMap((piece) => (typeof piece === "string" ? [] : [piece.hole]));
}

export const isJsonBody = (body: string) => /^\s*[{[]/.test(body);

export const typeOfBody = (body: string) =>
  isJsonBody(body) ? "application/json" : "application/x-www-form-urlencoded";

/** A value for its place in a request's body: in a string of JSON, or else in a form. */
export function escapeInBody(value: string, body: string): string {
  return isJsonBody(body) ? JSON.stringify(value).slice(1, -1) : encodeURIComponent(value.toWellFormed());
}

/** `$today$`, with an offset in days and a format. */
export const TODAY = /\$today([-+]\d{1,5})?(?::([^$]+))?\$/g;
