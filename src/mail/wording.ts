/** How newsletters speak of themselves, in English, German, French, Spanish, Dutch, Italian and Portuguese. */

import { anyOf, anywhere, exactly } from "../layout/phrases.ts";

export const MAIL =
  anyOf(`e-?mails?|mails?|mailings?|messages?|newsletters?|list|alerts?|digests?|notifications?|updates|issue|edition
  nachricht(?:en)?|courriels?|lettre|correos?|mensajes?|bolet[ií]n|nieuwsbrie(?:f|ven)|berichten|communications?`);
const SETTINGS = anyOf(
  `preferences?|subscriptions?|settings|profile|account|details|address|options|frequency|${MAIL}`,
);

const LEAVE =
  anyOf(`un-?subscrib\\w*|opt[- ]?out|abmelden|abzumelden|abmeldung|abbestell\\w+|abzubestellen|austragen|auszutragen
  d[ée]sabonn\\w+|d[ée]sinscri\\w+|d[ae]r?(?:se|te|me)? de baja|cancelar (?:la |tu |su |a )?(?:suscripci[oó]n|inscrição)|desuscrib\\w+
  afmelden|af te melden|uitschrijven|uit te schrijven|meld (?:je|u)(?: \\w+){0,2} af|schrijf (?:je|u)(?: \\w+){0,2} uit
  melden sie sich(?: \\w+){0,2} ab|disiscri\\w+|annulla(?:re)? l'iscrizione|descadastr\\w+`);

/** The whole label of a link that ends or changes a subscription, or signs its reader in. */
export const ACCOUNT_LABEL =
  exactly(`(?:(?:please|click|here|to|or|you can|one[- ]click|instantly|safely|safe|hier|se|me|vous|newsletter|vom|von) ?){0,4}${LEAVE}(?: (?:here|now|instantly|me|all|link|hier|ici|aquí|at any time|with one click|${MAIL}|(?:from|of|or|and|/|von|de|du|van|voor) .{1,70}))?
  un-?subscribe(?: \\S+){1,2}|(?:subscription|${MAIL}) (?:management|manager|cent(?:er|re))
  (?:manage|update|change|edit|adjust|customi[sz]e|modify|review|view|list|see|set|choose)(?: (?:all|of|your|my|the|this|or|and|delivery|contact|${SETTINGS})){0,6} ${SETTINGS}(?: here| or .{1,30})?
  (?:manage|update|change|edit) (?:all )?(?:of )?(?:your|my) .{1,40}(?:preferences|subscriptions?|newsletters)(?: here)?
  (?:(?:your|my|subscription|subscriber|privacy|${MAIL}) ){0,3}(?:preferences|preference cent(?:er|re)|subscriptions?)|(?:(?:your|my|account|subscription|${MAIL}) ){1,3}(?:settings|profile|account|options)
  (?:stop|cancel|pause|snooze|disable|turn off|mute|leave|delete)(?: (?:getting|receiving|all|this|these|the|our|my|your|future)){0,3} (?:${MAIL}|subscription)|remove me.{0,30}|take me off.{0,30}
  (?:log|sign)[ -]?in(?: (?:here|now|to (?:your |my )?\\S+(?: account)?))?|magic link|reset (?:your |my )?password
  (?:switch|change) to (?:an? |the |our )?(?:daily|weekly|monthly|digest)(?: ${MAIL})?(?: instead)?|(?:get|receive|send me) (?:fewer|less) ${MAIL}|no longer interested
  (?:add|listen) (?:to|in) (?:your |a )?podcast (?:app|player)|(?:(?:get|set up) )?(?:your|my) (?:private|personal) (?:rss |podcast )?feed
  why did i get this|why am i (?:getting|receiving) this.{0,12}|report (?:abuse|(?:as )?spam)|add us to your address book
  forward(?: (?:this|it|${MAIL})){0,2} to (?:a )?(?:friend|colleague)s?|send to a friend|(?:your |my )?referral (?:link|hub|dashboard)|track your referrals.{0,6}
  (?:(?:ihre?|deine?|meine?) )?(?:profil|\\S*daten|\\S*einstellungen|abo(?:nnement)?|newsletter|e-mail-adresse) (?:ändern|verwalten|bearbeiten|aktualisieren|kündigen)|einloggen
  (?:gérer|modifier|mettre à jour) (?:vos|mes|votre|mon) (?:préférences|abonnements?|profil|compte|newsletters|alertes).{0,30}|se connecter
  (?:gestionar|actualizar|modificar|cambiar) (?:tus?|sus?|mis?|las) (?:preferencias|suscripci\\S+|perfil|datos).{0,30}|iniciar sesión
  (?:(?:je|uw|mijn) )?(?:e-?mail)?(?:voorkeuren|gegevens|instellingen|profiel) (?:wijzigen|aanpassen|beheren)|(?:wijzig|beheer) (?:je|uw) .{1,30}|inloggen`);

/** In a sentence about such a link. */
export const ACCOUNT_PHRASE = anywhere(`${LEAVE}
  no longer (?:wish|want|like) to|(?:don't|do not|rather not|prefer not to) (?:want |wish )?(?:to )?(?:receive|get|hear)|don't want (?:these|this|our)|stop (?:receiving|getting|these|hearing)
  (?:removed?|taken off|take me off|yourself) (?:from )?(?:this|our|the|all|future) (?:\\w+ )?${MAIL}|(?:leave|get off) (?:this|our|the) (?:mailing )?list|(?:cancel|end|terminate) (?:your|this) (?:subscription|alert)
  (?:manage|update|change|edit|adjust|modify) (?:\\S+ ){0,2}your (?:\\S+ ){0,3}${SETTINGS}|(?:${MAIL}|your) (?:preferences|settings)|how (?:often )?you receive|(?:fewer|too many) ${MAIL}
  (?:log|sign)[ -]?in(?:to| to) (?:your|view|manage|read)|to (?:log|sign)[ -]?in|your (?:unique |personal |own )?referral|your (?:unique|personal) links?\\b|copy (?:and|&) paste (?:this|your) link to
  nicht mehr (?:erhalten|empfangen|bekommen)|keine (?:weiteren ${MAIL}|${MAIL} mehr)|ne (?:plus|souhaitez plus|voulez plus) recevoir|(?:vos|tes) préférences|dejar de recibir|no (?:deseas?|quieres?) (?:seguir )?recibi|(?:tus|sus) preferencias
  (?:niet|geen \\S+) (?:meer|langer) ontvangen|(?:je|uw) (?:voorkeuren|instellingen)|non (?:vuoi|desideri) più ricevere`);

const LINK = "(?:links?|url|liens?|enlaces?|v[ií]nculos?|collegament[oi]|ligação)(?![\\p{L}-])";
const YOUR = anyOf("your|(?:ihr|dein)(?:e[mnrs]?)?|votre|vos|ton|tes|tus?|sus?|je|jouw|uw|[ts]uo|[ts]eu");
const THIS = anyOf("this|these|that|diese[mnrs]?|ces?|est(?:e|os)|esse|deze|quest[oi]");
const PERSONAL =
  anyOf(`personal(?:i[sz]ed|e|i[sz]ado|izzato)?|unique|private|individual|secret|one-time|single-use|non-?transferable
  (?:persönlich|personalisiert|individuell|privat)(?:e[mnrs]?)?|personnel|personnalisé|privé|individuel
  [uú]nico|privad[oa]|privato|intransferible|pessoal|persoonlijke?|unieke?`);
const ONLY_YOURS =
  anyOf(`(?:just|only) for you|for you (?:only|alone)|(?:specific|tied|linked) to you|yours alone|for your (?:own |personal )?use
  nur für (?:sie|dich)|réservé|solo para (?:ti|usted)|alleen voor (?:jou|u)|solo per te|só para (?:si|você)`);
const DO_NOT = anyOf("do not|don't|never|not to|ne(?: pas)?|no|non|não");
const PASS_ON =
  anyOf(`share|forward|pass on|give out|teilen?|geben?|gib|leiten?|(?:partag|transf[eé]r|transmett)\\p{L}+|compart\\p{L}+|reenv\\p{L}+
  deel|stuur|condivid\\p{L}+|inoltr\\p{L}+|partilh\\p{L}+|encaminh\\p{L}+`);
/** With what it is for: "your access link", "Ihr Zugangslink". "Personal finance" is a subject. */
const KIND_OF_LINK = `(?!financ)(?:\\S{1,20} )?\\S{0,20}?${LINK}`;
const THE_LINK = `(?:${THIS}|${YOUR}|the|de[nr]?|le|el|il|o) ${KIND_OF_LINK}`;

/** Calls a link the reader's own, or asks not to pass it on. */
export const PERSONAL_LINK =
  anywhere(`(?:${YOUR}|${THIS}|(?:this|here) is an?) (?:own )?${PERSONAL},? ${KIND_OF_LINK}|${YOUR} ${LINK} (?:\\S+ \\S+ )?${PERSONAL}(?!\\p{L})
  ^\\P{L}{0,4}(?:${PERSONAL} ${LINK}|${LINK} ${PERSONAL}) ?:
  ${THE_LINK} (?:\\S+ )?(?:is|are|was|ist|sind|est|sont|es|son|zijn|è|é) (?:\\S+ ){0,2}(?:${PERSONAL}|${ONLY_YOURS})(?!\\p{L})
  ${DO_NOT} ${PASS_ON} (?:\\S+ ){0,2}${THE_LINK}|${PASS_ON} (?:sie )?${THE_LINK} (?:bitte )?(?:nicht|niet|mit niemand|met niemand)
  ${THE_LINK}[,:]? (?:\\S+ ){0,3}(?:(?:not|never) be (?:shared|forwarded)|${DO_NOT} (?:share|forward)|nicht (?:weiter|teil|geteilt)|niet (?:delen|door))`);

/** Proves nothing in an article, but is enough to doubt a link in the small print. */
export const ACCOUNT_WORD =
  anywhere(`${LEAVE}|pr[eé]f[eé]ren|prefs|subscription|settings|profil|perfil|account|manage(?!d)|frequency|remov[ea]
  \\S*einstellung|konto|abonnement|compte|cuenta|suscripci|voorkeur|\\S*instelling`);

/** The whole of a line that leads up to a row of icons or buttons. */
export const ROW_HEADING =
  exactly(`(?:follow|find|join|connect with|like) (?:us|me)(?: (?:on|at) .{1,30}| online| here)?|follow .{1,30} on social(?: media)?|stay (?:connected|in touch)|share (?:this|the) ${MAIL}
  folgen? (?:sie )?uns(?: auf .{1,30})?|(?:suivez|retrouvez)-nous(?: sur .{1,30})?|s[ií]gu[ea]nos(?: en .{1,30})?|volg ons(?: op .{1,30})?|seguici(?: su .{1,30})?`);

/** At the end of the words before a name. */
export const GREETING = anywhere(
  `(?:hi|hello|hey|dear|welcome(?: back)?|thanks|thank you|good (?:morning|afternoon|evening)|hallo|guten (?:morgen|tag)|bonjour|salut|hola|hoi|ciao|olá)$`,
);

const VIEW = anyOf("view|read|open|see|display|show");
const ONLINE = anyOf(
  "online|(?:in|on|with|as) (?:an? |the |your |our )?(?:web ?)?(?:browser|web|app|web ?page|website)",
);

/** The whole label of a link to the same mail on the web. */
export const ONLINE_LABEL =
  exactly(`(?:[^?]{1,50}\\? )?(?:click here to )?${VIEW}(?: (?:this(?: post)?|it|the|${MAIL})){0,2} ${ONLINE}(?: here)?|(?:view )?(?:the )?(?:web|online|browser)[- ]?(?:version|versie|ansicht|view)
  (?:\\S+ ){0,2}im (?:web)?browser(?: \\S+)?|online (?:ansehen|lesen|anzeigen|bekijken|lezen)|.{0,40}dans (?:votre|le|un|mon) navigateur|(?:voir |lire |consulter )?(?:la )?version (?:en ligne|web)|(?:voir|lire) en ligne
  (?:ver|abrir|leer).{0,25} (?:navegador|en línea|online)|versión web|(?:bekijk|lees|open).{0,30} (?:browser|online|webversie)|visualizza.{0,25} (?:browser|online)`);

export const ONLINE_PHRASE =
  anywhere(`(?:trouble|problems?|difficulty) (?:viewing|reading|seeing|displaying)|(?:can't|cannot|unable to) (?:see|read|view) (?:this|the|images)|not (?:displaying|displayed|rendering|showing|looking)(?: \\w+)? (?:correctly|properly|right)
  ${VIEW} (?:this|it)(?: ${MAIL})? (?:in|on) (?:a|the|your) (?:web )?browser|${VIEW} this (?:${MAIL}|post) ${ONLINE}
  nicht (?:richtig|korrekt) (?:dargestellt|angezeigt)|n'arrivez pas à (?:lire|voir|visualiser)|ne s'affiche pas|ne (?:visualisez|voyez) pas|no (?:puedes?|ves?|visualizas?) (?:ver|leer|correctamente|bien)|niet (?:goed )?(?:leesbaar|lezen|weergegeven)`);

/** A whole bar for those to whom the mail was passed on. */
export const INVITATION = exactly(
  `(?:(?:was|were) (?:this|you) )?(?:${MAIL} )?forwarded (?:this ${MAIL}|to you)\\? (?:subscribe|sign up).{0,25}`,
);

/** Tells a sentence about this mail from one about mail in general. */
export const THIS_MAIL = anywhere(
  `(?:this|these|our|future|such|diese[nmrs]?|unsere[nm]?|cette|ce|cet|ces|nos|notre|est[eoa]s?|nuestr[oa]s?|deze|dit|onze|quest[aeo]) (?:\\S+ ){0,2}${MAIL}|from (?:us|me)(?!\\p{L})`,
);

/** Buttons that only work for the subscriber, or in a mail program. */
export const BUTTON_LABEL =
  exactly(`(?:click to )?(?:share|tweet|post|pin|email|forward)(?: (?:this|it))?(?: (?:post|story|article|${MAIL}))?(?: (?:on|via|to) \\S+)?|like|comment|restack|\\+1|(?:more|less) like this
  flag as irrelevant|get the app|teilen|weiterleiten|partager|transférer|compartir|reenviar|delen|doorsturen`);

export const FOOTER_PHRASE =
  anywhere(`all rights reserved|(?:©|\\(c\\)|copyright)\\s?(?:© ?)?(?:19|20)\\d\\d|our mailing address
  you(?:'re| are| have|'ve)? (?:\\w+ )?(?:receiv|get|got)\\w* (?:this|these)|(?:this|the) ${MAIL} (?:was|is|has been) sent|you(?:'re| are) (?:currently )?subscribed
  alle rechte vorbehalten|sie erhalten diese|du erhältst diese|tous droits réservés|vous (?:recevez|avez reçu) ce|vous est envoyée?|derechos reservados|(?:recibes?|has? recibido) est|(?:je|u) ontvangt deze|verzonden naar|^sent to|gesendet an|envoyée? à|enviado a`);

export const CONFIRM = anywhere(
  `confirm|verif[yi]|activ(?:ate|er|ar)|opt[-_ ]?in|subscribe me|complete (?:your )?(?:sign|subscri)|bestätig|aktivier|bevestig|conferm|valide[rz]`,
);
export const CONFIRM_LABEL = exactly(
  `(?:yes\\W+)?(?:(?:re-?)?confirm (?:your |my )?subscription|keep me (?:subscribed|on the list)|stay subscribed)`,
);
/** Asks a reader of long standing. */
export const STAY = anywhere(
  `still (?:want (?:us|our|these|this|to (?:hear|get|receive))|interested|reading|with us)|(?:stay|remain) (?:subscribed|on (?:the|our) list)|(?:keep|continue) (?:getting|receiving|hearing)|re-?confirm`,
);
export const SUBSCRIPTION = anywhere(
  `subscri|newsletter|mailing list|sign(?:ed|ing)?[- ]?up|abonn|anmeldung|inscri|suscri|iscri|aanmelding|inschrijving|nieuwsbrief`,
);

/** Above a row of links of which each casts the reader's vote. */
export const POLL = anywhere(
  `(?:how|what)(?: did|'d| do| would) you (?:like|think|rate|find|feel)|what you (?:think|thought) of (?:this|today's)|(?:rate|how was) (?:this|today's|our)|(?:did you|do you) (?:enjoy|like) (?:this|today's)|was this \\S+ (?:useful|helpful)
  ^\\P{L}{0,4}(?:\\S+ )?(?:poll|umfrage|sondage|encuesta) ?(?::|$)|wie (?:hat (?:ihnen|dir)|fanden sie|fandest du)|qu'avez-vous pensé|qué te (?:ha parecido|pareció)|wat vond (?:je|u)`,
);
