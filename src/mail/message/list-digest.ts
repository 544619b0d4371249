import { escapeText } from "../../html/escape.ts";
import { plainTextToHtml } from "../../html/plain-text.ts";
import { type Letter, plainTextOf } from "./letter.ts";

/** A list's digest is a mail of mails. Each is set below the body, under the header lines that a text digest has. */
export function withEnclosed(letter: Letter, enclosed: Letter[]): Letter {
  const all = [letter, ...enclosed];
  const needsHtml = letter.html !== undefined || enclosed.some(({ html, text }) => html && !text);
  return {
    ...letter,
    text: [plainTextOf(letter), ...enclosed.map(textEntry)].join("\n\n"),
    html: needsHtml ? htmlOf(letter) + enclosed.map(htmlEntry).join("") : undefined,
    parts: all.flatMap(({ parts }) => parts),
    unsubscribe: all.flatMap(({ unsubscribe }) => unsubscribe),
  };
}

const htmlOf = ({ html, text = "" }: Letter) => html ?? plainTextToHtml(text);

function textEntry(mail: Letter): string {
  return `${"-".repeat(30)}\n\nSubject: ${mail.subject}\nFrom: ${authorOf(mail)}\n\n${plainTextOf(mail)}`;
}

function htmlEntry(mail: Letter): string {
  return `<hr><h1>${escapeText(mail.subject)}</h1><p>${escapeText(authorOf(mail))}</p>${htmlOf(mail)}`;
}

function authorOf({ sender: { name, address } }: Letter): string {
  return name && address ? `${name} <${address}>` : name || address;
}
