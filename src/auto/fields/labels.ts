import { textOf } from "../../html/text.ts";
import { childElements, closest, type Element, firstElement } from "../../html/tree.ts";

/** The text of a link that leads to an item without naming it. */
export const READ_MORE =
  /^\W{0,3}(?:(?:read|learn|see|view|show|find out) (?:more|details|full|all|article|post|the)\b.{0,12}|continue reading.*|more(?: info)?|details|permalink|view|weiterlesen|mehr(?: erfahren)?|lire la suite|en savoir plus|leer más|leia mais|leggi tutto|lees meer|подробнее|читать далее|阅读全文|続きを読む)[\s\p{P}\p{S}]{0,4}$/iu;
/** The text of any other link that names nothing. */
export const NAMELESS =
  /^\W{0,3}(?:(?:click )?here|link|apply(?: now)?|(?:download|pdf|html|docx?)(?: pdf)?(?:\W{1,3}[\d.,]+ ?[km]b)?)[ -/:-@[-`]{0,4}$|^(?:https?:\/\/|www\.)\S+$/i;

const anyOf = (words: string) => `(?:${words.trim().split(/\s+/).join("|").replaceAll("_", "[ -]?")})`;

/** Verbs that ask for a click. Many are nouns too, or open a name. */
const VERB = anyOf(`buy add shop order pre_order choose select pick customi[sz]e notify sign log register subscribe join
  enrol+ book reserve get apply share tweet pin e_mail print save compare listen watch play reply quote report follow view
  see show read send contact call visit go check learn discover explore find request donate bid try start enquire preview
  kaufen bestellen buchen teilen merken vergleichen anmelden bewerben antworten ansehen anhören
  acheter ajouter commander choisir réserver partager comparer postuler répondre voir découvrir écouter regarder envoyer
  comprar añadir agregar adicionar elegir seleccionar reservar compartir compartilhar comparar guardar responder ver
  escuchar enviar acquista aggiungi scegli prenota condividi confronta rispondi scopri vedi ascolta
  koop bestel bekijk deel vergelijk kup dodaj zobacz купить заказать добавить выбрать сравнить поделиться ответить смотреть`);
/** What follows such a verb only in a call. */
const URGING = anyOf(`now today here online up in me us it this more it_(?:now|out) for_(?:later|free) this_\\p{L}+
  (?:up|in)_(?:now|here|today|to_\\p{L}+) me_when_\\p{L}+ (?:on|via)_(?:facebook|twitter|x|linkedin|pinterest|whatsapp|e_mail)
  to_(?:my_)?(?:cart|bag|basket|trolley|wish_list|list|favou?rites|compare|calendar|quote)
  (?:(?:an?|the|your|all|full|private)_)?(?:options?|size|colou?r|tickets?|details|profile|message|product|item|event|job|offer|deal|quote|demo|web_site|story|episode|availability|directions|seller|started)
  maintenant au_panier aux_favoris (?:le|les|des|un)_(?:profil|produit|options|détails?|messages?) ahora agora más mais
  al_carrito a_la_cesta ao_carrinho opciones entradas detalles detalhes perfil mensaje ora al_carrello di_più nu do_koszyka
  в_(?:корзину|избранное)`);
const WHOLE_CALL =
  anyOf(`share compare reply apply subscribe teilen merken vergleichen antworten partager comparer répondre
  compartir compartilhar comparar responder condividi поделиться сравнить ответить
  quick_(?:view|shop|look|add|buy) rsvp full_story jetzt_\\p{L}+en in_den_warenkorb
  auf_(?:die|den)_(?:merk|wunsch)\\p{L}+ zum_(?:produkt|angebot|artikel) mehr_lesen schnellansicht aperçu_rapide vista_rápida
  (?:profil|details|optionen|ausführung|tickets|nachricht)_(?:anzeigen|ansehen|wählen|kaufen|senden) s['’]inscrire
  in_winkelwagen do_koszyka в_корзину быстрый_просмотр カートに(?:入れる|追加) 詳細を見る 加入购物车 立即购买 查看详情 장바구니_담기`);
const MARKS = String.raw`[\s!.…+»›>→()[\]]{0,4}`;

/** A few words that may ask for a click, as "Book a table" does and "Book Reviews" does not. */
export const IMPERATIVE = new RegExp(`^${MARKS}(?:${VERB}(?: \\S+){0,4}|${WHOLE_CALL})${MARKS}$`, "iu");
/** Those that can hardly mean anything else. */
export const CALL_TO_ACTION = new RegExp(`^${MARKS}(?:${VERB} ${URGING}|${WHOLE_CALL})${MARKS}$`, "iu");

/** What a date is the date of. One of the `future` never dates an item; a `revision` does where nothing else will. */
export type Occasion = "publication" | "revision" | "future";

const label = (words: string) => new RegExp(String.raw`(?:${words})\W*(?:(?:on|at|by|date|am|le|el)\W*)?$`, "i");
const OCCASIONS: [Occasion, RegExp][] = [
  [
    "future",
    label(
      String.raw`deadline|\bclos(?:es|ing)|expir(?:es|y)|\bends|until|\bdue|\bapply (?:by|before)|delivery|arrives|get it|opens|joined|frist|date limite|截止(?:日期|时间)?`,
    ),
  ],
  [
    "revision",
    label(String.raw`updated?|modified|edited|last \w+|aktualisiert|mis à jour|actualizado|обновлено|更新(?:日|时间)?`),
  ],
  [
    "publication",
    label(
      "published|publication|posted|released|created|veröffentlicht|publié|publicado|опубликовано|发布(?:日期|时间)?",
    ),
  ],
];

/** What the words just before a date say of it. */
export function occasionIn(words: string): Occasion | undefined {
  const tail = words.slice(-30);
  return tail ? OCCASIONS.find(([, pattern]) => pattern.test(tail))?.[0] : undefined;
}

/** The header of a column that names its rows. */
export const TITLE_HEADER =
  /\b(?:title|subject|topic|name|caption|headline|parties|titel|betreff|thema|titre|objet|t[ií]tulo|asunto|titolo|oggetto)\b|тема|название|标题|名称|件名|タイトル|제목/i;

/** The text of the header above the cell that the element is in. */
export function columnHeader(element: Element): string {
  const cell = closest(element, ({ name }) => name === "td");
  const table = cell && closest(cell, ({ name }) => name === "table");
  const top = table && firstElement(table.children, ({ name }) => name === "tr");
  if (!cell?.parent || !top || top === cell.parent) return "";
  const header = childElements(top)[childElements(cell.parent).indexOf(cell)];
  return header ? textOf([header]) : "";
}

/** The text of a link to an item's discussion. */
export const COMMENTS =
  /^\W{0,2}(?:(?:\d[\d.,]*k?|no|leave a|add a) ?)?(?:comments?|repl(?:y|ies)|responses?|discuss|kommentare?|commentaires?|comentarios?|comentários?|comment[io]|reacties?|комментари\S{1,2}|条?评论|コメント|댓글)[\s\d():]{0,8}$/i;
