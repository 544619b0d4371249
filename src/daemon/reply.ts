/** Any answer of the server but a file. */
export interface Reply {
  status: number;
  headers: Record<string, string>;
  body: string;
}

export function htmlReply(status: number, body: string): Reply {
  return { status, headers: { "content-type": "text/html; charset=utf-8" }, body };
}

export function textReply(status: number, line: string): Reply {
  return { status, headers: { "content-type": "text/plain; charset=utf-8" }, body: `${line}\n` };
}

export const NOT_FOUND = textReply(404, "Not found.");
