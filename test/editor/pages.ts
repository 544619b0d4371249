export const POSTS = ["Mending a stone wall", "The orchard in March", "Bees at the door", "A year of compost", "Frost"];

/** A blog whose items have a second heading, link and date that only a click can choose. */
export function blog(more = "") {
  const posts = POSTS.map(
    (title, index) => `<article class="post post-${100 + index}">
  <h2><a href="/posts/${index}">${title}</a></h2>
  ${index === 1 ? '<span class="badge">New</span>' : ""}<span class="kicker">Part ${index + 1} of the diary</span>
  <p>Notes from the garden on what grew, what did not, and what to try next time, number ${index}.</p>
  <time datetime="2024-03-1${index}">1${index} March 2024</time> <span class="revised">2${index} April 2024</span>
  <a class="print" href="/print/${index}">Print</a>
</article>`,
  );
  const tools = ["Spade", "Rake", "Trowel", "Shears"].map(
    (name) => `<li><a href="/tools/${name}">${name} for sale</a></li>`,
  );
  return `<!doctype html><html lang="en"><title>The garden</title>${more}
<main>${posts.join("\n")}</main><aside><ul class="tools">${tools.join("")}</ul></aside>`;
}

export const THREADS = [
  "Which valve for a 1962 radio?",
  "Restringing a tuning dial",
  "Hum after a new capacitor",
  "A cabinet in walnut veneer",
  "Long wave reception at night",
  "Where to find speaker cloth",
];
export const NOTICES = ["Please read before posting", "Rules of the swap corner"];
export const MEETINGS = [
  "Spring fair in the town hall",
  "Repair evening at the library",
  "Summer picnic with portables",
];

/** A forum as sites are built: a sticky header with a menu, a consent box over all of it, and notices among its threads. */
export function forum() {
  const row = (kind) => (title, index) =>
    `<li class="thread${kind}"><h2><a href="/t/${title.length}-${index}">${title}</a></h2>
  <p>${["Any advice is welcome before I order the parts.", "Pictures and a few notes from the bench."][index % 2]}</p>
  <footer><span class="by">${["Ada", "Ben", "Cleo"][index % 3]}</span> <time datetime="2024-05-2${8 - index}">2${8 - index} May 2024</time>
  <span class="replies">${index + 2} replies</span>${index === 1 ? ' <em class="solved">Solved</em>' : ""} <a class="help" href="/help">Help</a></footer></li>`;
  const links = (names) => names.map((name) => `<li><a href="/${name.split(" ")[0]}">${name}</a></li>`).join("");
  return `<!doctype html><html lang="en"><title>The Wireless Club</title><meta name="viewport" content="width=device-width">
<link rel="stylesheet" href="/forum.css"><body class="locked">
<header><b>The Wireless Club</b><nav><ul>${links(["Forum", "Library", "Members", "About"])}</ul></nav></header>
<div class="page" inert><main><h1>Workshop</h1><ul class="threads">${NOTICES.map(row(" pinned")).join("")}${THREADS.map(row("")).join("")}</ul></main>
<aside><h3>Meetings</h3><ul class="meetings">${links(MEETINGS)}</ul></aside></div>
<div class="backdrop"></div><div class="consent"><p>We value your privacy</p><button>Accept all</button></div>`;
}

export const FORUM_CSS = `
body { margin: 0; font: 15px/1.45 Georgia, serif; color: #2b2622; background: #faf6ef } .locked { overflow: hidden; height: 100vh }
header { position: sticky; top: 0; z-index: 5; display: flex; flex-wrap: wrap; gap: 4px 24px; padding: 14px 20px; background: #27413c; color: #fff }
ul { margin: 0; padding: 0; list-style: none } nav ul { display: flex; gap: 14px } a { color: inherit; text-decoration: none }
.page { display: flex; flex-wrap: wrap; gap: 20px; padding: 0 20px 20px } main { flex: 3 1 320px } aside { flex: 1 1 120px; font-size: 13px }
h1 { font-size: 22px } aside h3 { margin-top: 24px } aside li { margin-bottom: 8px }
.thread { margin-bottom: 10px; padding: 10px 14px; border-radius: 6px; background: #fff } .pinned { background: #eef3ee }
.thread h2 { margin: 0; font-size: 17px } .thread p { margin: 2px 0; font-size: 14px } footer { display: flex; gap: 10px; font: 12px sans-serif; color: #776 }
.backdrop { position: fixed; inset: 0; z-index: 8; background: #0009 }
.consent { position: fixed; inset: 30% 15%; z-index: 9; padding: 20px; background: #fff }`;

export const STORIES = [
  "Ferry timetable changes in spring",
  "A new roof for the fish market",
  "Seals return to the outer bank",
];
export const PLUG = "Come and work with our crew";
const GREETING = "Good morning, and welcome aboard. It has been a windy week, and there is plenty to tell you about.";
const TEXTS = [
  "Boats will leave the north pier every hour from April, and the last crossing moves to ten at night.",
  "Builders start on Monday, while traders move their stalls into the old net loft for about six weeks.",
  "Wardens counted forty animals at low tide, which is more than in any winter since records began.",
  "We have two desks free above the chandlery, and would like to hear from writers who know the coast.",
];

/** A newsletter's body: contents, three stories, and a fourth block that only looks like one. */
export function digest(kind: "html" | "text") {
  const blocks = [...STORIES, PLUG].map((title, index) => ({
    title,
    text: TEXTS[index],
    url: `https://harbour.example/${index}`,
  }));
  if (kind === "text")
    return `${GREETING}\n\n${blocks.map(({ title, text, url }) => `== ${title} ==\n\n${text.replace(", ", ",\n")}\n\n${url}\n`).join("\n")}`;
  const stories = blocks.map(
    ({ title, text, url }) => `<h2>${title}</h2><p><b>In short:</b> ${text}</p><p><a href="${url}">Read more</a></p>`,
  );
  return `<div style="display:none">${STORIES[1]}</div><table><tr><td><p>${GREETING}</p>${stories.join("")}</td></tr></table>`;
}
