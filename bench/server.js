/**
 * Serves /<site> in a process of its own. The parent says which post is the newest, or gives files to serve in place of
 * generated pages. With ?unreliable, a site moves on and often fails. With ?links=N, it links to N sites from itself on.
 * It also serves the documents of documents.js by name, with ?members only after a login, and takes pushes at /hook.
 */
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { DOCUMENTS } from "./documents.js";
import { links, listing } from "./pages.js";

const served = { newest: 1000, files: undefined };
let turn = 0;

const FAULTS = [
  (_request, response) => response.writeHead(500).end(),
  (request) => request.socket.destroy(),
  (_request, response) => response.writeHead(302, { location: "/unreliable" }).end(),
  (_request, response) => response.writeHead(200, { "content-encoding": "gzip" }).end("cut short"),
  (_request, response) => response.end("<p>Nothing here.</p>"),
];

function pageOf(site, added) {
  const { files, newest } = served;
  return files ? files[site] && readFileSync(files[site]) : listing(site || 0, newest + added);
}

const FORM = '<form method="post"><input name="user"><input type="password" name="password"></form>';

function serveFeature(name, searchParams, request, response) {
  if (name === "hook") return response.end("ok");
  if (name === "login")
    return request.method === "GET"
      ? response.writeHead(200, { "content-type": "text/html" }).end(FORM)
      : response.writeHead(200, { "set-cookie": "member=1" }).end("Welcome");
  if (!DOCUMENTS[name]) return response.writeHead(404).end();
  if (searchParams.has("members") && !request.headers.cookie) return response.writeHead(403).end();
  const [type, text] = DOCUMENTS[name](Number(searchParams.get("scale")), served.newest);
  response.writeHead(200, { "content-type": type }).end(text);
}

const server = createServer((request, response) => {
  // It is also the proxy for every other host, so that no saved page leads to its real site.
  if (!request.url.startsWith("/")) return response.writeHead(403).end();
  const { pathname, searchParams } = new URL(request.url, "http://bench");
  if (/^\/[a-z]/.test(pathname) && pathname !== "/unreliable")
    return serveFeature(pathname.slice(1), searchParams, request, response);
  const isUnreliable = searchParams.has("unreliable");
  if (isUnreliable && ++turn % 7 === 0) return FAULTS[turn % FAULTS.length](request, response);
  const site = Number(pathname.slice(1));
  const page = searchParams.has("links")
    ? links(site, Number(searchParams.get("links")))
    : pageOf(site, isUnreliable ? Math.floor(turn / 100) : 0);
  response.writeHead(page ? 200 : 404, { "content-type": "text/html; charset=utf-8" }).end(page);
});
server.listen(0, "127.0.0.1", () => process.send(server.address().port));

process.on("disconnect", () => process.exit());
process.on("message", (change) => {
  Object.assign(served, change);
  process.send("set");
});
