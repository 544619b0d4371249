/** Pictures of these widths stay in their line of text. */
const ICONS = [12, 14, 16, 18, 20, 24, 32].map((width) => `[width="${width}"]`).join();

/** Inline, so that a page needs no second file; its hash is the only style that the pages' policy allows. */
export const STYLE = `
:root{color-scheme:light dark;--paper:#fbfaf8;--ink:#22211f;--faint:#68655f;--rule:#e3e0da;--well:#f1efea;--link:#1d5c9b;--good:#2b7a4b;--bad:#b3261e;--mark:#fdeaa0;--warn:#a8730f}
@media(prefers-color-scheme:dark){:root{--paper:#191a1c;--ink:#e4e2de;--faint:#a09e99;--rule:#323438;--well:#232528;--link:#8ab8ea;--good:#6cc490;--bad:#f2938c;--mark:#5c4d12;--warn:#d9ab52}img{background:#ebe9e4;color:#22211f;border-radius:2px}}
*{box-sizing:border-box}
body{max-width:44rem;margin:0 auto;padding:2rem 1.1rem 4rem;background:var(--paper);color:var(--ink);font:1.0625rem/1.6 system-ui,sans-serif;overflow-wrap:break-word}
a{color:var(--link);text-underline-offset:.15em}
h1,h2,h3,h4{line-height:1.25}
body>header{margin-bottom:1.5rem}
body>header h1{margin:.3rem 0 .4rem;font-size:1.75rem}
body>header p{margin:.5rem 0}
article{padding:1.25rem 0;border-top:1px solid var(--rule)}
main{padding-top:.5rem;border-top:1px solid var(--rule)}
article>h2{margin:0 0 .2rem;font-size:1.2rem}
article>h2 a{color:inherit;text-decoration:none}
article>h2 a:hover{color:var(--link);text-decoration:underline}
article>p{margin:.3rem 0 0}
.note{color:var(--faint);font-size:.9rem}
.good,.bad{font-weight:600}.good{color:var(--good)}.bad{color:var(--bad)}
body .error{margin:.75rem 0;padding:.5rem .75rem;border-left:3px solid var(--bad);background:var(--well);font-size:.9rem;white-space:pre-wrap}
time{white-space:nowrap}.text time{white-space:inherit}
.fact{display:inline-block;max-width:100%}
.address{font:.85rem/1.5 ui-monospace,monospace;overflow-wrap:anywhere}
article .address:not(:hover){text-decoration:none}
.text>:first-child{margin-top:.6rem}.text>:last-child{margin-bottom:0}
.text h1,.text h2{font-size:1.3rem;margin:1.6em 0 .5em}.text h3,.text h4{font-size:1.1rem;margin:1.4em 0 .4em}
article .text :is(h1,h2,h3,h4){font-size:1rem;margin:1em 0 .4em}
img,video{max-width:100%;height:auto}audio{width:100%}
article img:not([width]){max-height:32rem}
.text img:not(${ICONS}){display:block;margin-block:.6rem}
h1 a{color:inherit}main+footer{margin-top:2rem}
.text span[id]{scroll-margin-top:2rem}.text :has(>span:target){background:var(--mark);box-shadow:-.5rem 0 var(--mark),.5rem 0 var(--mark)}
figure{margin:1rem 0}figcaption{color:var(--faint);font-size:.9rem}
blockquote{margin:1rem 0;padding-inline-start:1rem;border-inline-start:3px solid var(--rule)}
ul,ol{padding-inline-start:1.4rem}li+li{margin-top:.4rem}
pre{padding:.75rem;background:var(--well);overflow-x:auto;font-size:.85rem}
table{display:block;overflow-x:auto;border-collapse:collapse}td,th{padding:.3rem .6rem;border:1px solid var(--rule);text-align:start}
hr{border:0;border-top:1px solid var(--rule);margin:1.5rem 0}
mark{background:var(--mark);color:inherit}
ins{color:var(--good);background:#2da44e22;text-decoration:none}del{color:var(--bad);background:#e5534b22}
summary{color:var(--link);cursor:pointer}
body>footer{padding-top:1.25rem;border-top:1px solid var(--rule)}

form{display:flex;gap:.5rem;margin:1rem 0 0}
form :is(input,button){min-height:2.75rem;padding:0 .8rem;border:1px solid color-mix(in srgb,var(--faint) 60%,var(--paper));border-radius:6px;color:inherit;font:inherit;font-size:1rem}
form input{flex:1;min-width:0;background:none;appearance:none;text-overflow:ellipsis}
form button{background:var(--well);cursor:pointer}
form.choices{flex-wrap:wrap}form button:hover{border-color:var(--link)}
::placeholder{color:var(--faint)}
:focus-visible{outline:2px solid var(--link);outline-offset:1px}

.issue{padding:1rem 0}
.issue>h2 a{color:var(--link)}
.issue>:is(p:not(.note),ul,details){font-size:1rem;line-height:1.45}
.issue ul{margin:.4rem 0 0}
.issue li a{color:inherit;text-decoration-color:color-mix(in srgb,var(--faint) 45%,transparent)}
.issue li a:hover{color:var(--link)}
.issue summary{padding:.4rem 0 0;font-size:.9rem}

section{margin-top:1.75rem}
section>h2{margin:0 0 .5rem;color:var(--faint);font-size:.8rem;letter-spacing:.06em;text-transform:uppercase}
section>p{margin:.5rem 0;font-size:1rem}
section h3{margin:0;font-size:1rem}
section[id],.trouble,.notice,.feeds tr{scroll-margin-top:1rem}
.lines .note.fact{margin-inline-start:.3rem}
.lines{margin:0;padding:0;list-style:none;font-size:1rem;line-height:1.4}
:is(.lines,.feeds,.trouble) a:not(:hover){text-decoration:none}
.trouble{display:grid;grid-template-columns:minmax(0,1fr) auto;align-items:baseline;margin:.5rem 0;padding:.6rem .75rem;border:0;border-left:3px solid var(--warn);background:var(--well);font-size:.9rem;line-height:1.45}
.trouble.failing{border-color:var(--bad)}
.trouble>:is(p,details){grid-column:1/-1;margin-top:.2rem}
.trouble .note{font-size:.85rem;font-weight:400}
.rss{display:inline-block;margin:-.7rem -.5rem;padding:.7rem .5rem .7rem 1rem;font-size:.8rem;font-weight:600}
.feeds{display:table;width:100%;font-size:1rem;line-height:1.35}
.feeds :is(th,td){padding:.6rem 0;border:0;border-top:1px solid var(--rule);font-weight:400;vertical-align:baseline}
.feeds :is(td,thead th){color:var(--faint);font-size:.85rem;font-variant-numeric:tabular-nums;white-space:nowrap}
.feeds tr>*+:is(th,td){padding-left:1.1rem}
.feeds tr>:last-child:not([colspan]){padding-left:.25rem}
.feeds thead :is(th,td){padding-block:0 .3rem;border:0}
.feeds tbody th{width:100%;overflow-wrap:anywhere}
.feeds .number{text-align:end}
.feeds p{margin:.1rem 0 0;font-size:.85rem}
.feeds p a{color:inherit}.feeds p a::before{content:"";display:inline-block;width:.55em;height:.55em;margin-inline-end:.4em;border-radius:50%;background:var(--warn)}
.feeds .parts td{padding-top:0;border:0;white-space:normal}
:is(.parts,.trouble) ul{margin:.3rem 0 0;padding-inline-start:1rem;font-size:.95rem}
:is(.parts,.trouble) li{display:flex;align-items:baseline;gap:.6rem;margin:0;padding:.4rem 0;overflow-wrap:anywhere}
:is(.parts,.trouble) li .note{flex:none;margin-inline-start:auto;font-size:.85rem}
:is(.parts,.trouble) li .rss{flex:none}
.notice{padding:.8rem 0;font-size:.95rem;line-height:1.5}
.notice>.note{margin:0;font-size:.85rem}
.notice pre{margin:.5rem 0 0;white-space:pre-wrap}
:is(.notice,.feeds tr):target{background:var(--well);box-shadow:-.6rem 0 var(--well),.6rem 0 var(--well)}
.trouble:target{outline:2px solid var(--link)}
@media(max-width:40rem){body{padding-top:1.25rem}.feeds :is(.wide,.clock){display:none}}
`;
