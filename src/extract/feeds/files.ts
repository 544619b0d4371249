/** The files that come with a feed's entry. RSS has room for one, and a picture. */
import { escapeAttribute, escapeText } from "../../html/escape.ts";
import { percentDecoded, resolveUrl } from "../../html/url.ts";
import { isPlayable, mediaTypeOf } from "../../model/enclosures.ts";
import type { Fields } from "../../model/index.ts";

export interface File {
  url?: string;
  type?: string;
  /** Media RSS's word for its kind: "image", "audio" and so on. */
  medium?: string;
  length?: number;
  /** In seconds. */
  duration?: number;
  title?: string;
}

const kindOf = ({ url = "", type, medium }: File) => (type || !medium ? mediaTypeOf(url, type) : `${medium}/`);
export const isPicture = (file: File) => kindOf(file).startsWith("image/");
export const isRecording = (file: File) => isPlayable(kindOf(file));

/** With absolute addresses, and each of them once. */
export function distinctFiles(files: readonly File[], base: string | undefined): File[] {
  const byUrl = new Map<string, File>();
  for (const file of files) {
    const url = file.url && (resolveUrl(file.url, base) ?? file.url);
    if (url && !byUrl.has(url)) byUrl.set(url, { ...file, url });
  }
  return [...byUrl.values()];
}

/** A recording goes before a transcript or the like, wherever it stands. */
export function mainFile(files: readonly File[]): File | undefined {
  return files.find(isRecording) ?? files.find((file) => !isPicture(file));
}

export function enclosureFields({ url, type, length, duration }: File = {}): Fields {
  return {
    enclosure: url,
    "enclosure-type": type,
    "enclosure-length": length?.toString(),
    duration: duration ? `${Math.round(duration)}` : undefined,
  };
}

/** HTML that links the files which the description does not. */
export function linksTo(files: readonly File[], description: string): string {
  const links = files.flatMap(({ url = "", title }) => {
    if (description.includes(url) || description.includes(escapeAttribute(url))) return [];
    return `<li><a href="${escapeAttribute(url)}">${escapeText(title ?? fileNameIn(url))}</a></li>`;
  });
  return links.length > 0 ? `<ul>${links.join("")}</ul>` : "";
}

function fileNameIn(url: string): string {
  const name = URL.parse(url)?.pathname.split("/").at(-1) || url;
  return percentDecoded(name) ?? name;
}
