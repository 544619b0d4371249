import { readdirSync, statSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { closeBrowser } from "../../src/sources/browser/chromium.ts";
import { makeHome, setClock } from "../support/home.ts";
import { lacks } from "../support/tools.ts";
import { ITEM } from "../support/watched-site.ts";
import { answer, listOf, startSite } from "../support/web.ts";

const PASSWORD = "pä&ss w0rd";
const FORM = `<form action="/find"><input name="q"></form>
  <form method="post" action="/register"><input name="mail"><input type="password" name="p1"><input type="password" name="p2"></form>
  <form method="post" action="ACTION"><input type="hidden" name="token" value="t0k"><input name="who"><input name="user2" style="display:none">
  <input type="password" name="secret"><input type="checkbox" name="remember"><input type="checkbox" name="news">
  <button name="go" value="1">Log in</button><button name="forgot" value="1">Forgot</button></form>`;
const STRANGER = {
  "a redirect": answer(302, { location: "/login" }),
  "a 403": answer(403),
  "the form": (_, response) => response.end(FORM),
  "a public list": (_, response) => response.end(`<a href="/login">Members</a>${listOf("Public")}`),
};

async function club({
  stranger = STRANGER["a redirect"],
  action = "/session",
  password = PASSWORD,
  feeds = ["f"],
  age = "",
} = {}) {
  const state = { ticket: 0, posts: ["A"] };
  const form = (error = "") => `<p class="error">${error}</p>${FORM.replace("ACTION", action)}`;
  const site = await startSite({
    "/login": answer(200, { "content-type": "text/html", "set-cookie": "csrf=c" }, form()),
    "/session"(request, response, body) {
      const sent = new URLSearchParams(body);
      if (sent.get("secret") !== PASSWORD || request.headers.cookie !== "csrf=c")
        return response
          .writeHead(200, { "content-type": "text/html" })
          .end(form(`No such pair as ${sent.get("secret")}`));
      response.writeHead(303, { location: "/nowhere", "set-cookie": `ticket=${++state.ticket}; HttpOnly${age}` }).end();
    },
    "*"(request, response) {
      if (request.url === "/nowhere") return response.writeHead(404).end();
      if (!request.headers.cookie?.includes(`ticket=${state.ticket}`)) return stranger(request, response);
      response.end(request.url.startsWith("/posts/") ? "<p>Inside</p>" : listOf(state.posts));
    },
  });
  const login = `<login url="${site.url}/login" user="me" password="\${WORD}"/>`;
  const item = '<item css="li"><follow><field name="description" css="p"/></follow></item>';
  const home = makeHome(
    feeds.map((id) => `<feed id="${id}"><web url="${site.url}/${id}">${login}</web>${item}</feed>`).join(""),
    {
      "config/.env": `WORD=${password}`,
    },
  );
  return { site, home, state, sent: () => site.requests.filter(({ method }) => method === "POST") };
}

test("the form is filled in once for all feeds and runs, and only its owner can read the cookies", async () => {
  const { home, sent } = await club({ feeds: ["f", "g"] });
  for (const run of [() => home.cli("run"), () => home.program("run"), () => home.cli("preview f")])
    expect((await run()).status).toBe(0);
  expect([home.items(), home.items("g")]).toMatchObject(Array(2).fill([{ title: "A", description: "<p>Inside</p>" }]));
  expect(sent().map(({ body }) => Object.fromEntries(new URLSearchParams(body)))).toEqual([
    { token: "t0k", who: "me", user2: "", secret: PASSWORD, remember: "on", go: "1" },
  ]);
  const [file] = readdirSync(`${home.data}/logins`);
  expect(statSync(`${home.data}/logins/${file}`).mode & 0o077).toBe(0);
});

test.each(Object.entries(STRANGER))("it logs in again when the site answers with %s", async (_, stranger) => {
  const { home, state, sent } = await club({ stranger });
  await home.refresh();
  Object.assign(state, { ticket: 7, posts: ["B", "A"] });
  await home.refresh();
  expect([home.titles(), sent().length]).toEqual([["B", "A"], 2]);
});

test("and when its cookie has run out, whatever the page shows", async () => {
  setClock("2030-01-01");
  const { home, state } = await club({
    stranger: (_, response) => response.end(listOf("Public")),
    age: "; Expires=Wed, 02 Jan 2030 00:00:00 GMT",
  });
  await home.refresh();
  setClock("2030-01-03");
  await home.refresh();
  expect(state.ticket).toBe(2);
});

test("a wrong password is reported without being repeated, and rests until it is edited", async () => {
  const { home, sent } = await club({ password: "hunter2" });
  for (const run of [() => home.cli("run"), () => home.program("run"), () => home.cli("preview f")])
    expect((await run()).stderr).toMatch(/refused the login: "No such pair as \*\*\*".*rests until/);
  expect([sent().length, home.state().nextRun > Date.now() + 50 * 60_000]).toEqual([1, true]);
  home.write("config/.env", `WORD=${PASSWORD}`);
  await home.cli("run");
  expect(home.titles()).toEqual(["A"]);
});

test("the password goes to no other origin, by a form's action or by a redirect", async () => {
  const other = await startSite({ "*": FORM.replace("ACTION", "/session") });
  const posted = await club({ action: `${other.url}/session` });
  expect(await posted.home.refresh()).toContain("the password goes only to");
  const passedOn = await club();
  passedOn.site.pages["/session"] = answer(307, { location: `${other.url}/session` });
  expect(await passedOn.home.refresh()).toContain("redirects the request's body");
  passedOn.site.pages["/login"] = answer(302, { location: `${other.url}/login` });
  expect(await passedOn.home.refresh()).toContain("the password goes only to");
  expect(other.requests.map(({ method }) => method)).toEqual(["GET"]);
});

test.skipIf(lacks("chromium"))("a rendered source logs in through Chromium, once", async () => {
  const { home, sent } = await club();
  home.write(
    "config/feeds.xml",
    home
      .read("config/feeds.xml")
      .replace("<web ", '<web render="true" wait="li" ')
      .replace(/<follow>.*<\/follow>/, ""),
  );
  onTestFinished(closeBrowser);
  for (const news of ["1 new", "0 new"]) expect(await home.refresh()).toContain(news);
  expect([home.titles(), sent().length]).toEqual([["A"], 1]);
});

test("a form that only scripts can send is named", async () => {
  const site = await startSite({ "/login": '<form><input name="u"><input type="password" name="p"></form>' });
  const home = makeHome(
    `<feed id="f"><web url="${site.url}/"><login url="${site.url}/login" user="u" password="p"/></web>${ITEM}</feed>`,
  );
  expect(await home.refresh()).toContain('render="true"');
  expect(site.paths()).toEqual(["/login"]);
});

/** Its list is public. `article` gives a status and a page, for a title and whether the reader is logged in. */
async function paper(article) {
  const made = await club();
  const { site, state, home } = made;
  site.pages["*"] = (request, response) => {
    if (!request.url.startsWith("/posts/")) return response.end(listOf(state.posts));
    const [status, text] = article(request.url.slice(7), request.headers.cookie?.includes(`ticket=${state.ticket}`));
    // A stranger is given a ticket too, which must not replace that of a login made meanwhile.
    response.writeHead(status, text.includes("Teaser") ? { "set-cookie": "ticket=none; Path=/" } : {}).end(text);
  };
  const publish = (...titles) => {
    state.posts.unshift(...titles);
    return home.refresh();
  };
  const textOf = (name) => home.items().find(({ title }) => title === name)?.description;
  await home.refresh();
  return { publish, textOf, ...made };
}
const [LOG_IN, LOG_OUT] = ['<a href="/login">Log in</a>', '<a href="/logout">Log out</a>'];

test.each([
  ["a teaser", "", [200, `${LOG_IN}<p>Teaser</p>`]],
  ["a 403", "", [403, ""]],
  ["no way to log out", LOG_IN + LOG_OUT, [200, `${LOG_IN}<p>Teaser</p>`]],
])("articles that give %s lead to one new login", async (_, header, stranger) => {
  const { state, publish, textOf, sent } = await paper((_, isIn) =>
    isIn ? [200, `${header}<p>Inside</p>`] : stranger,
  );
  state.ticket = 7;
  const titles = [..."BCDEFGHIJ"];
  await publish(...titles);
  expect([titles.map(textOf), sent().length]).toEqual([titles.map(() => "<p>Inside</p>"), 2]);
});

test("articles that always show a login link cause no login", async () => {
  setClock("2030-01-01");
  const { publish, sent } = await paper(() => [200, `${LOG_IN}<p>Inside</p>`]);
  for (const day of [2, 4, 6]) {
    setClock(`2030-01-0${day}`);
    await publish(`B${day}`);
  }
  expect(sent()).toHaveLength(1);
});

test.each([200, 403])("articles that the account may not read (%i) cause one login a day", async (status) => {
  setClock("2030-01-01");
  const { state, publish, textOf, sent } = await paper((title, isIn) =>
    isIn && !title.startsWith("Extra") ? [200, "<p>Inside</p>"] : [status, `${LOG_IN}<p>Pay more</p>`],
  );
  for (const number of [1, 2, 3]) await publish(`Extra${number}`, `B${number}`);
  expect(sent()).toHaveLength(2);
  state.ticket = 7;
  setClock("2030-01-02");
  await publish("C");
  expect([textOf("C"), sent().length]).toEqual(["<p>Inside</p>", 3]);
});

test.each([
  [401, /failed: .*refused the login/],
  [500, /9 links could not be followed/],
])("a login that answers %i is tried once for all articles, which wait", async (status, line) => {
  const { site, home, state, publish, sent } = await paper((_, isIn) => [200, isIn ? "<p>Inside</p>" : LOG_IN]);
  state.ticket = 7;
  site.pages["/session"] = answer(status);
  expect(await publish(..."BCDEFGHIJ")).toMatch(line);
  expect([home.titles(), sent().length]).toEqual([["A"], 2]);
});

test.each([
  ["windows-1252", "", "é€ +日", "%E9%80+%2B%26%2326085%3B"],
  ["Shift_JIS", "", "日本é", "%93%FA%96%7B%26%23233%3B"],
  ["utf-8", "unknown ISO-8859-1", "é", "%E9"],
  ["windows-1252", "utf-16", "é", "%C3%A9"],
])("a form on a %s page that accepts '%s' sends %s as a browser does", async (charset, accepted, password, sent) => {
  const form = `<meta charset="${charset}"><form method="post" action="/in" accept-charset="${accepted}"><input name="u"><input type="password" name="p"></form>`;
  const site = await startSite({ "/login": answer(200, {}, form), "*": listOf("A") });
  const login = `<login url="${site.url}/login" user="me" password="${password}"/>`;
  await makeHome(`<feed id="f"><web url="${site.url}/">${login}</web>${ITEM}</feed>`).refresh();
  expect(site.requests[1].body).toBe(`u=me&p=${sent}`);
});

test("a session that the site writes into its pages is in no file and no push, and a new one repeats nothing", async () => {
  const tickets = [];
  const posts = ["Ferry"];
  const site = await startSite({
    "/login": FORM.replace("ACTION", "/session"),
    "/push": "ok",
    "/session"(_, response) {
      tickets.unshift(`k${tickets.length}f3a9c27be41`);
      response.writeHead(303, { location: "/", "set-cookie": [`ticket=${tickets[0]}`, "role=subscriber"] }).end();
    },
    "*"(request, response) {
      const [ticket] = tickets;
      if (!request.headers.cookie?.includes(ticket)) return response.writeHead(403).end();
      if (request.url.includes("/posts/"))
        return response.end(`<p>For a subscriber: <a href="/more?t=${ticket}">more</a></p>`);
      response.end(listOf(posts.map((title) => ({ title, link: `/(${ticket})/posts/${title}` }))));
    },
  });
  const home =
    makeHome(`<feed id="f"><web url="${site.url}/"><login url="${site.url}/login" user="me" password="p"/></web>
    <item css="li"><follow><field name="description" css="p"/></follow></item><notify url="${site.url}/push"/></feed>`);
  await home.refresh();
  tickets.unshift("ended");
  posts.unshift("Bridge");
  await home.refresh();
  const pushes = site.requests.filter(({ path }) => path === "/push").map(({ body }) => body);
  expect(home.titles()).toEqual(["Bridge", "Ferry"]);
  expect(pushes).toEqual([expect.stringContaining("For a subscriber")]);
  expect(home.published() + pushes).not.toContain("f3a9c27be41");
});
