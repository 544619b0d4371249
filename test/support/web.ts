import { createServer } from "node:http";
import { onTestFinished } from "vitest";
import { listen } from "./ports.ts";

/**
 * A web server on loopback, for one test. `pages` maps a path to its HTML, or to a handler; change it at any time.
 * `requests` records what was asked.
 */
export async function startSite(pages = {}, { host = "127.0.0.1", create = createServer, scheme = "http" } = {}) {
  const requests = [];
  const server = create(async (request, response) => {
    const body = Buffer.concat(await request.toArray()).toString();
    requests.push({ path: request.url, method: request.method, headers: request.headers, body });
    const page = pages[request.url] ?? pages[request.url.split("?")[0]] ?? pages["*"];
    if (typeof page === "function") page(request, response, body);
    else response.writeHead(page === undefined ? 404 : 200, { "content-type": "text/html; charset=utf-8" }).end(page);
  });
  const port = await listen(server, host);
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  const url = `${scheme}://${host}:${port}`;
  return { url, pages, requests, server, close, paths: () => requests.map(({ path }) => path) };
}

export const answer =
  (status, headers = {}, body: string | Buffer = "") =>
  (_request, response) =>
    response.writeHead(status, headers).end(body);

/** A list page. A post is a title, which gives its link too, or `{ title, link, date, text }`. */
export function listOf(...posts) {
  const items = posts.flat().map((post) => {
    const { title, link = `/posts/${title}`, date, text = "", id } = typeof post === "string" ? { title: post } : post;
    const heading = link ? `<a href="${link}">${title}</a>` : title;
    return `<li${id ? ` data-id="${id}"` : ""}><h2>${heading}</h2>${date ? `<time>${date}</time>` : ""}<p>${text}</p></li>`;
  });
  return `<!doctype html><html lang="en"><title>A site</title><ul>${items.join("\n")}</ul>`;
}
