// Rank the book's sections for a query. chapters/_ext/site_search.py writes each edition's table.
//
//   Ranking.of("정규분포는")   { words: ["정규", "분포"], unknown: [], hits: [{ url, term, score }, …] }
//
// The course notes mix English and Korean, so each edition is searched by the words of both.
window.Ranking = (() => {
  const tables = Object.values(searchTables);
  const { terms, places } = searchTables[document.documentElement.lang];
  const TOKEN = /[가-힣]+|\d+(?:\.\d+)*|[^\P{L}가-힣]+/gu;
  // What a word counts for in each place. Its occurrences in the text count for up to IN_TEXT together.
  const [IN_TITLE, IN_NAME, IN_MEANING, IN_TEXT, BESIDE_NEXT, WHOLE_NAME] = [1.5, 1, 1, 2, 2, 8];
  const LATER_LINK = 0.8; // An entry's first link is the section that teaches it.
  const NOT_CORE = 0.5;
  const LONGEST = 100; // Characters of a query. A pasted page would stop the browser.

  const isKorean = (word) => /^[가-힣]/.test(word);
  const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

  // Case, accents, signs and plurals do not tell two words apart.
  const plain = (text) => text.normalize("NFKD").replace(/\p{M}|['’]s\b|(?<=\d),(?=\d{3})/gu, "").normalize()
    .toLowerCase().replace(/(?<=[a-z]{2}[a-rt-z])s\b/g, "");
  const tokens = (text) => plain(text).match(TOKEN) ?? [];

  const entries = terms.map((term) => {
    const editions = tables.map((table) => table.terms.find(({ id }) => id === term.id));
    return { term, names: editions.flatMap(({ names }) => names), meaning: editions.map(({ meaning }) => meaning).join(" ") };
  });
  for (const entry of entries) entry.keys = entry.names.map((name) => tokens(name).join(""));
  const technical = new Set(entries.flatMap(({ names }) => names.flatMap(tokens)));
  const keys = new Set(entries.flatMap((entry) => entry.keys));

  // The word and its starts, longest first. An ending may take all but two syllables, or a third of a Latin word.
  function starts(word) {
    const least = isKorean(word) ? 2 : /^\d/.test(word) ? word.length : Math.max(4, (2 * word.length) / 3);
    return [...word].map((_letter, cut) => word.slice(0, word.length - cut)).filter((start) => start === word || start.length >= least);
  }
  const technicalStart = (word) => starts(word).find((start) => technical.has(start));

  // Korean may leave out its spaces. So a word is parted if it is some known words and then a term, as 커널추정량 is.
  function parted(word, known = technical) {
    for (let cut = 2; isKorean(word) && cut < word.length - 1; cut++) {
      if (!known.has(word.slice(0, cut))) continue;
      const rest = parted(word.slice(cut), known);
      if (technicalStart(rest.at(-1))) return [word.slice(0, cut), ...rest];
    }
    return [word];
  }

  // Hangul that is attached to a Latin word is its ending, as in bin의, unless it is a term, as in t분포.
  function wordsOf(text, known) {
    const isEnding = ({ 0: word, index, input }) =>
      isKorean(word) && /[\p{L}\d)\]]/u.test(input[index - 1] ?? "") && !(word.length > 1 && technicalStart(word));
    return [...plain(text).matchAll(TOKEN)].filter((match) => !isEnding(match)).flatMap(([word]) => parted(word, known));
  }

  const spaced = (text) => ` ${wordsOf(text).join(" ")} `;
  const sections = Object.keys(places).filter((url) => "text" in places[url]).map((url) => {
    const inEditions = (field) => spaced([...new Set(tables.map((table) => table.places[url]?.[field]))].join(" "));
    const taught = entries.filter(({ term }) => term.links.includes(url));
    const [names, meanings] = ["names", "meaning"].map((field) => spaced(taught.flatMap((entry) => entry[field]).join(" ")));
    return { url, taught, names, meanings, title: inEditions("title"), text: inEditions("text") };
  });
  for (const section of sections) section.all = section.title + section.names + section.meanings + section.text;
  const vocabulary = new Set(sections.flatMap(({ all }) => all.split(" ")));
  const meanLength = sum(sections.map(({ text }) => text.length)) / sections.length;

  // A word is found with any ending, unless it is as short as "t", "bin" or "3".
  const needle = (word) => (isKorean(word) || word.length > 3 ? ` ${word}` : ` ${word} `);
  const having = (word) => sections.filter(({ all }) => all.includes(needle(word)));

  // One letter is wrong, missing or extra, or two have changed places.
  function oneSlipApart(a, b) {
    let same = 0;
    while (same < a.length && a[same] === b[same]) same += 1;
    const [x, y] = [a.slice(same), b.slice(same)];
    return x.slice(1) === y.slice(1) || x.slice(1) === y || x === y.slice(1) || x === y[1] + y[0] + y.slice(2);
  }

  // A Korean stem, such as 모양, starts several of the book's words. With its particle, it starts one or two.
  const isStem = (start) => [...vocabulary].filter((word) => word.startsWith(start)).length > 2;

  // What to look for: a word of the glossary, or else the longest start that finds something.
  function sought(word) {
    const found = starts(word).filter((start) => having(start).length);
    if (isKorean(word)) return technicalStart(word) ?? found.find(isStem) ?? found[0];
    if (keys.has(word) || found[0] === word) return word;
    const meant = /^[a-z]{6}/.test(word) && [...technical].find((right) => oneSlipApart(word, right));
    return meant || found[0];
  }

  // Each run of words that is a name in the glossary, whatever its spaces, and is no part of a longer one.
  function namesIn(words) {
    const runs = words.flatMap((_word, from) => words.slice(from).map((_last, i) => ({ from, to: from + i + 1 })));
    const named = runs.map((run) => ({ ...run, key: words.slice(run.from, run.to).join("") })).filter(({ key }) => keys.has(key));
    return named.filter((run) => !named.some((other) => other !== run && other.from <= run.from && run.to <= other.to));
  }

  function wordScore({ title, names, meanings, text, all }, word, next) {
    const count = text.split(needle(word)).length - 1;
    return IN_TITLE * title.includes(needle(word)) + IN_NAME * names.includes(needle(word)) + IN_MEANING * meanings.includes(needle(word))
      + (IN_TEXT * count) / (count + 0.5 + (0.5 * text.length) / meanLength)
      + BESIDE_NEXT * Boolean(next && new RegExp(` ${word}\\S*${needle(next)}`).test(all));
  }

  function of(query) {
    const typed = wordsOf(query.slice(0, LONGEST), vocabulary);
    const found = typed.map(sought);
    const words = found.filter(Boolean);
    // A rare word says more about what is wanted.
    const rarities = words.map((word) => Math.log(1 + sections.length / (1 + having(word).length)));
    const shares = rarities.map((rarity) => rarity / sum(rarities));
    const named = namesIn(words).map(({ from, to, key }) => ({ key, share: sum(shares.slice(from, to)) }));

    const hits = sections.flatMap((section) => {
      const { url, taught } = section;
      const linked = named.flatMap(({ key, share }) => taught.filter((entry) => entry.keys.includes(key)).slice(0, 1)
        .map(({ term }) => ({ term, share, worth: share ** 2 * (term.links[0] === url ? 1 : LATER_LINK) })));
      const scores = words.map((word, i) => wordScore(section, word, words[i + 1]));
      const covered = Math.max(sum(shares.filter((_share, i) => scores[i])), sum(linked.map(({ share }) => share)));
      const score = covered * sum(scores.map((one, i) => one * shares[i])) + WHOLE_NAME * sum(linked.map(({ worth }) => worth));
      const term = linked.sort((a, b) => b.worth - a.worth)[0]?.term;
      return covered > 0.5 || term ? [{ url, term, score: places[url].core ? score : NOT_CORE * score }] : [];
    });
    return { words, unknown: typed.filter((_word, i) => !found[i]), hits: hits.sort((a, b) => b.score - a.score) };
  }

  function firstIn(text, words) {
    const own = spaced(text);
    return words.find((word) => own.includes(needle(word)));
  }

  return { of, firstIn };
})();
