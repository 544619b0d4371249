export interface WrittenAttribute {
  name: string;
  /** As it stands between its quotes. */
  value: string;
  /** Offsets: of the white space before it, of its name, and past its closing quote. */
  space: number;
  from: number;
  to: number;
}

/** An element's attributes, and where the last one ends. The XML parser gives no offsets for them. */
export function startTagOf(
  xml: string,
  element: { name: string; start: number },
): { attributes: WrittenAttribute[]; end: number } {
  const attributes: WrittenAttribute[] = [];
  const attribute = /(\s+)([^\s=<>/]+)\s*=\s*("[^"]*"|'[^']*')/y;
  let end = element.start + "<".length + element.name.length;
  attribute.lastIndex = end;
  for (let match = attribute.exec(xml); match; match = attribute.exec(xml)) {
    const [, space = "", name = "", quoted = ""] = match;
    attributes.push({
      name,
      value: quoted.slice(1, -1),
      space: end,
      from: end + space.length,
      to: attribute.lastIndex,
    });
    end = attribute.lastIndex;
  }
  return { attributes, end };
}
