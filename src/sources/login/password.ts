/** Where a password may go, and how to know it in a request or a message. */
import { MASK } from "../../secrets/mask.ts";
import { isSameOrigin } from "../http/client.ts";

export function isAtOrigin(written: string, address: string): boolean {
  return URL.canParse(address) && isSameOrigin(new URL(written), new URL(address));
}

function spellingsOf(password: string): string[] {
  const bytes = Buffer.from(password);
  // Base64 spells it in three ways, by what stands before it. The letters at either end depend on its neighbours.
  const base64 = [0, 1, 2].map((shift) =>
    Buffer.concat([Buffer.alloc(shift), bytes])
      .toString("base64")
      .slice(Math.ceil((shift * 4) / 3), Math.floor(((shift + bytes.length) * 4) / 3)),
  );
  return [
    password,
    JSON.stringify(password).slice(1, -1),
    encodeURIComponent(password),
    new URLSearchParams({ p: password }).toString().slice(2),
    ...base64.filter(({ length }) => length >= 6),
  ];
}

export function holdsPassword(text: string, password: string): boolean {
  const unescaped = (escaped: string) =>
    escaped.replace(/(?:%[\da-f]{2})+/gi, (run) => Buffer.from(run.replaceAll("%", ""), "hex").toString());
  const readings = [text, unescaped(text), unescaped(text.replaceAll("+", " "))];
  return spellingsOf(password).some((spelling) => readings.some((reading) => reading.includes(spelling)));
}

export function withoutPassword(text: string, password: string): string {
  return password ? spellingsOf(password).reduce((rest, spelling) => rest.replaceAll(spelling, MASK), text) : text;
}
