// Porter's stemmer of 1980, as SQLite has it, so that a page matches the words that `lookup` matches.

const suffixes = (text) => text.split(" ").map((pair) => [...pair.split(">"), ""].slice(0, 2));
const DOUBLE_SUFFIXES = suffixes("ational>ate tional>tion enci>ence anci>ance izer>ize logi>log bli>ble alli>al entli>ent "
  + "eli>e ousli>ous ization>ize ation>ate ator>ate alism>al iveness>ive fulness>ful ousness>ous aliti>al iviti>ive biliti>ble");
const DERIVING_SUFFIXES = suffixes("icate>ic ative alize>al iciti>ic ical>ic ful ness");
const LAST_SUFFIXES = suffixes("al ance ence er ic able ible ant ement ment ent ion ou ism ate iti ous ive ize");

// Each letter as "v" for a vowel or "c" for a consonant. After a consonant, y is a vowel.
function shapeOf(word) {
  let shape = "";
  for (const letter of word) shape += "aeiou".includes(letter) || (letter === "y" && shape.endsWith("c")) ? "v" : "c";
  return shape;
}
const measureOf = (word) => shapeOf(word).split("vc").length - 1;
const hasVowel = (word) => shapeOf(word).includes("v");
const endsShort = (word) => shapeOf(word).endsWith("cvc") && !/[wxy]$/.test(word);

function withoutPlural(word) {
  if (/.(sses|ies)$/.test(word)) return word.slice(0, -2);
  return word.replace(/(?<!s)s$/, "");
}

function withoutTense(word) {
  if (/.eed$/.test(word)) return measureOf(word.slice(0, -3)) ? word.slice(0, -1) : word;
  const rest = word.replace(/(ed|ing)$/, "");
  if (rest === word || !hasVowel(rest)) return word;
  if (/.(at|bl|iz)$/.test(rest)) return `${rest}e`;
  if (/([^aeioulsz])\1$/.test(rest)) return rest.slice(0, -1);
  return measureOf(rest) === 1 && endsShort(rest) ? `${rest}e` : rest;
}

// The first suffix that the word has is replaced, if what stays is long enough.
function withoutSuffix(word, table, leastMeasure) {
  const [suffix, replacement] = table.find(([each]) => word.length > each.length && word.endsWith(each)) ?? [];
  const rest = suffix && word.slice(0, -suffix.length);
  if (!suffix || measureOf(rest) < leastMeasure || (suffix === "ion" && !/[st]$/.test(rest))) return word;
  return rest + replacement;
}

function stemOf(word) {
  if (word.length < 3) return word;
  let stem = withoutTense(withoutPlural(word));
  if (stem.endsWith("y") && hasVowel(stem.slice(0, -1))) stem = `${stem.slice(0, -1)}i`;
  stem = withoutSuffix(stem, DOUBLE_SUFFIXES, 1);
  stem = withoutSuffix(stem, DERIVING_SUFFIXES, 1);
  stem = withoutSuffix(stem, LAST_SUFFIXES, 2);
  const rest = stem.slice(0, -1);
  if (stem.endsWith("e") && measureOf(rest) > (endsShort(rest) ? 1 : 0)) stem = rest;
  return stem.endsWith("ll") && measureOf(stem) > 1 ? stem.slice(0, -1) : stem;
}
