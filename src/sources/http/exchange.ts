import http, { type IncomingHttpHeaders, type IncomingMessage } from "node:http";
import { codeOf } from "../../base/errors.ts";
import { lazy } from "../../base/lazy.ts";
import { LIMITS, megabytes } from "../../model/limits.ts";
import { SourceError } from "../failures.ts";
import { decompress } from "./decompress.ts";
import { checkOutward, outwardLookup } from "./guard.ts";
import { LONGEST_HEAD, tidyNextHead } from "./head.ts";
import { fetchIssuer, LONGEST_CHAIN, noteCertificates, trustFor } from "./issuers.ts";
import { failureOnWay, ProxyRefusal, proxyFor } from "./proxy-setting.ts";

const https = lazy<typeof import("node:https")>("node:https");

export interface Question {
  url: URL;
  method: string;
  headers: Record<string, string>;
  body?: string | Buffer;
  /** The user wrote this host, so it may be anywhere. */
  isTrusted: boolean;
  /** Decides from the headers whether the body is worth downloading. */
  wants?: (headers: IncomingHttpHeaders) => boolean;
  signal?: AbortSignal;
  /** The source's `proxy`, which overrides the environment's. */
  proxy?: string;
}

export interface Answer {
  status: number;
  headers: IncomingHttpHeaders;
  body: Buffer;
}

/** One request and its whole, decompressed answer, within `milliseconds`. */
export async function exchange(
  question: Question,
  milliseconds = LIMITS.requestSeconds * 1000,
  tries = LONGEST_CHAIN,
): Promise<Answer> {
  const { url, isTrusted } = question;
  const proxy = question.proxy ?? proxyFor(url.href);
  try {
    if (!isTrusted) await checkOutward(url, proxy !== "");
    const { status, headers, body } = await send(question, await agentFor(url, proxy, isTrusted), milliseconds);
    if (proxy && status === 407) throw new ProxyRefusal(status);
    return { status, headers, body: await decompress(body, headers["content-encoding"]) };
  } catch (error) {
    if (codeOf(error) === "ERR_BUFFER_TOO_LARGE") throw tooLarge(url);
    const get = (address: string) => certificateAt(new URL(address), question, milliseconds);
    if (tries > 0 && (await fetchIssuer(url.host, error, get))) return exchange(question, milliseconds, tries - 1);
    throw failureOnWay(url.host, proxy, error, Boolean(question.proxy));
  }
}

/** The address of an issuer's certificate comes from the server, so it is guarded like any link. */
async function certificateAt(url: URL, { url: site, isTrusted, signal, proxy }: Question, milliseconds: number) {
  const question = { url, method: "GET", headers: {}, isTrusted: isTrusted && url.hostname === site.hostname };
  return (await exchange({ ...question, signal, proxy }, milliseconds)).body;
}

function tooLarge({ host }: URL): SourceError {
  return new SourceError(
    `${host} sent more than the limit of ${megabytes(LIMITS.responseBytes)} for a response. Use an address that gives less at once.`,
  );
}

function send(question: Question, agent: http.Agent, milliseconds: number): Promise<Answer> {
  const { url, method, headers, body, wants, signal } = question;
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const request = (url.protocol === "https:" ? https() : http).request(url, {
      method,
      headers,
      agent,
      maxHeaderSize: LONGEST_HEAD,
      ...{ secureContext: trustFor(url.host) },
    });
    request.on("socket", (socket) => {
      tidyNextHead(socket);
      if (url.protocol === "https:" && !request.reusedSocket) noteCertificates(socket, url.host);
    });
    let isFinished = false;
    const finish = (outcome: Answer | Promise<Answer> | Error, keepsSocket = false) => {
      isFinished = true;
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
      if (outcome instanceof Error) reject(outcome);
      else resolve(outcome);
      if (!keepsSocket) request.destroy();
    };
    const abort = () => finish(new SourceError("it was stopped."));
    const timer = setTimeout(() => finish(Object.assign(new Error(), { code: "REQUEST_TOO_SLOW" })), milliseconds);
    signal?.addEventListener("abort", abort);

    let answered: IncomingMessage | undefined;
    request.on("response", (response: IncomingMessage) => {
      answered = response;
      const chunks: Buffer[] = [];
      const { statusCode: status = 0, headers } = response;
      const answer = () => ({ status, headers, body: Buffer.concat(chunks) });
      let size = 0;
      response.on("error", finish).on("end", () => finish(answer(), true));
      response.on("data", (chunk: Buffer) => {
        size += chunk.length;
        if (size > LIMITS.responseBytes) finish(tooLarge(url));
        else chunks.push(chunk);
      });
      if (wants && !wants(headers)) finish(answer());
    });
    request.on("error", (error) => {
      // Stray bytes after a complete response are no failure.
      if (answered?.complete) return;
      // A server may close an idle connection just as it is taken up again.
      const wasStale = request.reusedSocket && !answered && codeOf(error) === "ECONNRESET" && !isFinished;
      finish(wasStale ? send(question, agent, milliseconds) : error);
    });
    request.end(body);
  });
}

const agents = new Map<string, http.Agent>();

/** Guarded and trusted requests never share a connection, since only new connections are checked. */
async function agentFor({ protocol }: URL, proxy: string, isTrusted: boolean): Promise<http.Agent> {
  const key = `${protocol} ${proxy || isTrusted}`;
  const isSecure = protocol === "https:";
  const proxies = proxy ? await import("./proxy.ts") : undefined;
  const agent =
    agents.get(key) ??
    proxies?.proxyAgent(proxy, isSecure) ??
    new (isSecure ? https() : http).Agent({
      keepAlive: true,
      timeout: 5000,
      lookup: isTrusted ? undefined : outwardLookup,
    });
  agents.set(key, agent);
  return agent;
}
