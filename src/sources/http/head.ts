/** Browsers read headers that Node's parser refuses. They are corrected before it sees them. */
import type { Socket } from "node:net";

export const LONGEST_HEAD = 256 * 1024;
const HEADER = /^([\w!#$%&'*+.^`|~-]+)[ \t]*:(.*)$/s;

/** Corrects the status line and headers of the next response on the socket. */
export function tidyNextHead(socket: Socket): void {
  const pass = (Object.getPrototypeOf(socket) as Socket).push.bind(socket);
  let held = "";
  socket.push = (chunk: Buffer | null) => {
    held += chunk?.toString("latin1") ?? "";
    const mayBeHead = "HTTP/".startsWith(held.trimStart().slice(0, 5));
    const [head = ""] = (mayBeHead && /^\s*HTTP.*?\n\r?\n/s.exec(held)) || [];
    if (chunk && mayBeHead && !head && held.length <= LONGEST_HEAD) return true;
    socket.push = pass;
    const isOpen = !head || pass(Buffer.from(tidied(head), "latin1"));
    // An interim answer, such as Early Hints, is followed by the real one.
    if (/^\s*\S+ 1\d\d/.test(head)) tidyNextHead(socket);
    const rest = held.slice(head.length);
    const isStillOpen = rest ? socket.push(Buffer.from(rest, "latin1")) : isOpen;
    return chunk ? isStillOpen : socket.push(null);
  };
}

function tidied(head: string): string {
  const [status = "", ...lines] = head
    .trim()
    .replace(/\r?\n[ \t]+/g, " ")
    .split(/\r?\n/)
    .map((line) => line.replace(/[^\t -~\x80-\xff]/g, " "));
  const headers = lines.flatMap((line) => {
    const [, name, value = ""] = HEADER.exec(line) ?? [];
    return name ? { name: name.toLowerCase(), value: value.trim() } : [];
  });
  const isLength = ({ name }: { name: string }) => name === "content-length";
  // Two that differ are still refused: nobody can tell where such a body ends.
  const lengths = new Set(headers.filter(isLength).flatMap(({ value }) => value.split(/\s*,\s*/)));
  const isChunked = headers.some(({ name }) => name === "transfer-encoding");
  return [
    status,
    ...headers.filter((header) => !isLength(header)).map(({ name, value }) => `${name}: ${value}`),
    ...[...(isChunked ? [] : lengths)].map((length) => `content-length: ${length}`),
    "\r\n",
  ].join("\r\n");
}
