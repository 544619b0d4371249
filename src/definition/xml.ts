import { decodeXML } from "entities/decode";
import { messageOf } from "../base/errors.ts";
import { lazy } from "../base/lazy.ts";
import type { Mistake, Place } from "../model/index.ts";
import { isAmbiguous, maskAsTyped, unmask } from "./as-typed.ts";
import { locator, withPlainLineEnds } from "./lines.ts";
import { startTagOf } from "./loose.ts";

const fastXmlParser = lazy<typeof import("fast-xml-parser")>("fast-xml-parser");
const strictParser = lazy<typeof import("@rgrove/parse-xml")>("@rgrove/parse-xml");

export interface XmlElement {
  name: string;
  attributes: Record<string, string>;
  children: XmlElement[];
  text: string;
  place: Place;
  attributePlaces: Record<string, Place>;
  /** Offsets into the file's text. */
  start: number;
  end: number;
  /** Of a copy that an `<each>` has made: its `<with>`, the values that a source gives its items, and what went wrong. */
  row?: XmlElement;
  values?: Record<string, string>;
  problems?: string[];
}

/** What fast-xml-parser gives with `preserveOrder`: the name is the one key that is not ":@". */
type Parsed = Record<string | symbol, unknown>;

class Malformed extends Error {
  constructor(
    readonly offset: number,
    message: string,
  ) {
    super(message);
  }
}

/** The root element of a config file, or the place where it stops being XML. */
export type Tree = XmlElement | Mistake;

export function parseXml(written: string, file = ""): Tree {
  const text = withPlainLineEnds(written);
  // The text is decoded already. Blanking the declaration allows blank lines before it.
  const masked = maskAsTyped(text).replace(/<\?xml\s[^>]*\?>/, (declaration) => declaration.replace(/./g, " "));
  const placeOf = locator(text, file);
  try {
    checkWellFormed(masked);
    const nodes: Parsed[] = new (fastXmlParser().XMLParser)({
      preserveOrder: true,
      ignoreAttributes: true,
      ignorePiTags: true,
      parseTagValue: false,
      trimValues: false,
      processEntities: false,
      cdataPropName: "#cdata",
      captureMetaData: true,
    }).parse(masked);
    const [root] = toElements(nodes, masked, placeOf);
    if (!root) throw new Malformed(0, "This file has no <feeds> element.");
    return root;
  } catch (error) {
    return { place: placeOf(error instanceof Malformed ? error.offset : 0), message: messageOf(error) };
  }
}

const CURES: [RegExp, string][] = [
  [
    /entity/i,
    'XML knows only &amp;, &lt;, &gt;, &quot; and &apos;. Type the character itself, or write "&amp;" for the "&".',
  ],
  [/missing end tag/i, 'Close it, or end its start tag with "/>". Text that holds "<" goes in <![CDATA[…]]>.'],
  [/root element/i, "A config file is one <feeds>…</feeds> element."],
  [/extra content/i, "Everything must stand inside one <feeds>…</feeds> element."],
  [/duplicate/i, "Remove one of the two."],
  [
    /attribute|start tag/i,
    `Write attributes as name="value", with straight quotes. A value that holds " goes in 'single quotes'.`,
  ],
];

/** fast-xml-parser accepts, and misreads, much that is not XML. */
function checkWellFormed(xml: string): void {
  const damaged = xml.indexOf("\ufffd");
  if (damaged >= 0)
    throw new Malformed(damaged, "This file is not in UTF-8. Save it as UTF-8, or declare its encoding.");
  try {
    strictParser().parseXml(xml);
  } catch (error) {
    if (!(error instanceof strictParser().XmlError)) throw error;
    const problem = error.message.replace(/ \(line[\s\S]*/, "");
    const cure = CURES.find(([cause]) => cause.test(problem))?.[1] ?? "Mend the XML here.";
    // The parser counts code points, and offsets count UTF-16 units.
    throw new Malformed([...xml.slice(0, 2 * error.pos)].slice(0, error.pos).join("").length, `${problem}. ${cure}`);
  }
}

function toElements(nodes: Parsed[], xml: string, placeOf: (offset: number) => Place): XmlElement[] {
  return nodes.flatMap((node) => {
    const [name = "#"] = Object.keys(node);
    if (name.startsWith("#")) return [];
    const metaData = fastXmlParser().XMLParser.getMetaDataSymbol() as symbol;
    const { startIndex: start = 0, endIndex: end = start } = node[metaData] as Record<string, number>;
    const content = node[name] as Parsed[];
    const element: XmlElement = {
      name,
      attributes: {},
      children: toElements(content, xml, placeOf),
      text: textOf(content, start),
      place: placeOf(start),
      attributePlaces: {},
      start,
      end,
    };
    for (const { name, value, from } of startTagOf(xml, element).attributes) {
      element.attributes[name] = decode(value.replace(/\s*\n\s*/g, " "), from);
      element.attributePlaces[name] = placeOf(from);
    }
    return [element];
  });
}

/** An element's text, less the line breaks and indentation that only lay it out. */
function textOf(content: Parsed[], at: number): string {
  const hasCdata = content.some((node) => "#cdata" in node);
  const pieces = content.map((node) => {
    if ("#cdata" in node) return (node["#cdata"] as Parsed[]).map((inner) => inner["#text"]).join("");
    const text = String(node["#text"] ?? "");
    return hasCdata && !text.trim() ? "" : decode(text, at);
  });
  const text = pieces.join("");
  return text.includes("\n") ? text.trim() : text;
}

function decode(masked: string, at: number): string {
  if (!isAmbiguous(masked)) return unmask(decodeXML(masked));
  throw new Malformed(
    at,
    'This mixes a raw "<" with an escape such as "&amp;", which can be read in two ways. Write it just as it should match, in CDATA: <regex><![CDATA[…]]></regex>.',
  );
}
