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
