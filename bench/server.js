/**
 * Serves /<site> in a process of its own. The parent says which post is the newest, or gives files to serve in place of
 * generated pages. With ?unreliable, a site moves on and often fails. With ?links=N, it links to N sites from itself on.
 */
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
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

const server = createServer((request, response) => {
  // It is also the proxy for every other host, so that no saved page leads to its real site.
  if (!request.url.startsWith("/")) return response.writeHead(403).end();
  const { pathname, searchParams } = new URL(request.url, "http://bench");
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
