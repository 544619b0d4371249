/** What a list's buttons say. Each is a whole label, without figures and signs, so "More options" is none of them. */

const THINGS =
  "(?:posts|articles|stories|news|results|items|entries|products|jobs|events|videos|episodes|listings|updates|topics|threads|releases)";

const MORE = [
  `(?:(?:show|see|view) )?(?:more|older|earlier|next)(?: ${THINGS})?|load (?:more|older|earlier|next)(?: \\p{L}+){0,2}`,
  "(?:mehr|weitere|ältere)(?: \\p{L}+)? (?:laden|anzeigen|zeigen)|mehr|(?:weitere|mehr) (?:artikel|beiträge|meldungen|ergebnisse)",
  "(?:en )?(?:voir|afficher|charger) (?:plus|davantage|la suite)(?: de? \\p{L}+)?|plus de? (?:articles|résultats|actualités)",
  "(?:ver|cargar|mostrar|carregar) (?:más|mais)(?: \\p{L}+)?|más (?:noticias|resultados)|mais (?:notícias|resultados)",
  "(?:carica|mostra|vedi) (?:altr[oie]|di più)(?: \\p{L}+)?",
  "meer(?: \\p{L}+)? (?:laden|tonen|weergeven)|(?:laad|toon|bekijk) meer(?: \\p{L}+)?",
  "(?:visa|ladda|vis|last|hent|indlæs)(?: inn?)? (?:fler|flere|mer|mere)(?: \\p{L}+)?|(?:näytä|lataa) lisää",
  "(?:pokaż|załaduj|wczytaj|zobacz) więcej|(?:načíst|zobrazit|načítať|zobraziť) (?:další|více|ďalšie|viac)",
  "(?:показать|загрузить) (?:ещ[её]|больше)|(?:показати|завантажити) (?:ще|більше)",
  "daha fazla(?:sını)?(?: (?:göster|yükle))?|(?:încarcă|vezi|arată) mai multe?|továbbiak(?: betöltése)?|(?:φόρτωση|δείτε) περισσότερ(?:α|ων)",
  "(?:muat|tampilkan) lebih banyak|(?:xem|tải) thêm|(?:โหลด|ดู)เพิ่มเติม|और (?:देखें|लोड करें)|(?:عرض|تحميل) المزيد|(?:טען|הצג) עוד",
  "(?:もっと|さらに)(?:見る|みる|表示(?:する)?|読み込む)|(?:加载|查看|显示|載入|顯示)更多|더 ?보기",
];

const NEXT = [
  "next(?: page)?|go to next page|older(?: posts| entries| articles)?|weiter|nächste(?: seite)?|ältere(?: beiträge)?",
  "(?:page )?suivante?|siguiente|próxima|seguinte|successiv[ao]|volgende|nästa|neste|næste|seuraava|następna|další",
  "далее|следующая|sonraki|次へ|次のページ|下一页|下一頁|다음",
];

export const LABELS = { more: `^(?:${MORE.join("|")})$`, next: `^(?:${NEXT.join("|")})$` };
