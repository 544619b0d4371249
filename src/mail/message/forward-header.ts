/** The From, Date and Subject lines that a mail program writes above a message that it forwards inline. */
export interface ForwardHeader {
  /** The indexes of its first line, and of the line after its last. */
  start: number;
  end: number;
  from: string;
  subject?: string;
  date?: string;
  /** Its To and Cc. */
  to: string;
  /** The names of its attachments, which some programs list. */
  files: string;
}

const MOST_LINES = 40;
const LABELS = {
  from: /^(?:from|von|de|van|da|från|fra|od|от)$/i,
  subject: /^(?:subject|betreff|objet|sujet|asunto|onderwerp|oggetto|assunto|ämne|emne|temat|тема)$/i,
  date: /^(?:date|sent|datum|gesendet|envoyé|fecha|enviado(?: el)?|verzonden|data|inviato|skickat|sendt|dato|дата)$/i,
  to: /^(?:to|b?cc|an|kopie|à|a|pour|para|aan|till|til|do|кому|resent-\w+)$/i,
  other: /^(?:reply[- ]to|antwort an|répondre à|responder a|antwoord aan|importance|organi[sz]ation)$/i,
  files: /^(?:attachments?|anlagen|anhänge|pièces jointes|adjuntos|bijlagen)$/i,
};
type Label = keyof typeof LABELS;

function labelled(line: string): [Label, string] | undefined {
  const [, name = "", value = ""] = /^[>\s]{0,20}\*?([\p{L} -]{1,14}?)\s?:\*?(.*)$/u.exec(line) ?? [];
  const label = (Object.keys(LABELS) as Label[]).find((key) => LABELS[key].test(name.trim()));
  return label && [label, value.trim()];
}

const isBlank = (line = "") => /^[>\s]*$/.test(line);

/** The first such header among the lines. */
export function findForwardHeader(lines: string[]): ForwardHeader | undefined {
  for (let start = 0; start < lines.length; start++) {
    if (!labelled(lines[start] ?? "")) continue;
    const values: Partial<Record<Label, string>> = {};
    let label: Label = "other";
    let end = start;
    for (; end < Math.min(lines.length, start + MOST_LINES); end++) {
      const line = lines[end] ?? "";
      const field = labelled(line);
      if (!field && !continues(values[label] ?? "", line, lines[end + 1])) break;
      label = field?.[0] ?? label;
      values[label] = `${values[label] ?? ""} ${field?.[1] ?? line.replace(/^[>\s]+/, "")}`.trim();
    }
    const { from, subject, date, to = "", files = "" } = values;
    if (from && (subject !== undefined || date)) return { start, end, from, subject, date, to, files };
    start = end;
  }
  return undefined;
}

/** A long value wraps; the body, which may follow with no blank line, does not belong to it. */
function continues(value: string, line: string, next = ""): boolean {
  if (isBlank(line)) return false;
  return /[<,]$/.test(value) || /^[>\s]{0,20}<?[^\s<>@]+@[^\s<>]+$/.test(line) || labelled(next) !== undefined;
}
