import { escapeText } from "../html/escape.ts";
import { type AttributeSpec, type ElementSpec, LANGUAGE, type ValueType } from "./language.ts";

const PATTERNS: Partial<Record<ValueType, string>> = {
  id: "[a-z0-9][a-z0-9\\-]*",
  number: "[0-9]+",
  port: "[0-9]+",
  flags: "[imsu]*(-[imsu]+)?",
};

/** The language as an XSD, with which XML editors complete and check a config file. */
export function schema(): string {
  const types = Object.entries(LANGUAGE).flatMap(([name, spec]) => typeOf(name, spec));
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    "<!-- Written by InfoScraper, for XML editors. -->",
    '<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema">',
    ...indent([elementLine("feeds"), ...types]),
    "</xs:schema>\n",
  ].join("\n");
}

const indent = (lines: string[]) => lines.map((line) => `  ${line}`);
const annotation = (doc: string) =>
  `<xs:annotation><xs:documentation>${escapeText(doc)}</xs:documentation></xs:annotation>`;
const elementLine = (name: string) =>
  `<xs:element name="${name}" type="${name}">${annotation(LANGUAGE[name]?.doc ?? "")}</xs:element>`;

function typeOf(name: string, { children, attributes, text, expands = false }: ElementSpec): string[] {
  const choice =
    children.length > 0
      ? ['<xs:choice minOccurs="0" maxOccurs="unbounded">', ...indent(children.map(elementLine)), "</xs:choice>"]
      : [];
  const attributeLines = Object.entries(attributes).map(([key, spec]) => attributeLine(key, spec, expands));
  // An element without children may still hold white space, which only a mixed or a filled type allows.
  const isMixed = text !== undefined || children.length === 0;
  return [
    `<xs:complexType name="${name}"${isMixed ? ' mixed="true"' : ""}>`,
    ...indent([
      ...choice,
      ...attributeLines,
      ...(name === "with" ? ['<xs:anyAttribute processContents="skip"/>'] : []),
    ]),
    "</xs:complexType>",
  ];
}

function attributeLine(name: string, { doc, type, required }: AttributeSpec, expands: boolean): string {
  const facets = facetsOf(type, expands);
  const restriction = facets
    ? `<xs:simpleType><xs:restriction base="xs:string">${facets}</xs:restriction></xs:simpleType>`
    : "";
  return `<xs:attribute name="${name}"${facets ? "" : ' type="xs:string"'}${required ? ' use="required"' : ""}>${annotation(doc)}${restriction}</xs:attribute>`;
}

function facetsOf(type: AttributeSpec["type"], expands: boolean): string {
  if (typeof type !== "string") return type.map((value) => `<xs:enumeration value="${value}"/>`).join("");
  const orVariable = expands ? "|.*$\\{.+\\}.*" : "";
  return PATTERNS[type] ? `<xs:pattern value="${PATTERNS[type]}${orVariable}|.*$.+$.*"/>` : "";
}
