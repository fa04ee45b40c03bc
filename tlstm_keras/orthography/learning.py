"""Learning a respelling: letters that the Bible lacks, then letter sequences, then whole words."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import regex

from ..corpus.spelling import normalise
from .alphabet import Alphabet, letters_of
from .drafts import Drafter
from .near_misses import NearMisses
from .punctuation import Punctuation
from .respelling import Respelling
from .rule_learning import LENIENT, STRICT, RuleLearner
from .rules import Rule
from .variants import Draft
from .word_model import WordModel, folded

# The thresholds were chosen on the texts of nine languages, of which three are spelt otherwise
# than their Bibles.

# A letter, sign or word counts as a habit of the writers if it makes up this share of the running
# words, and has at least this many uses.
_HABIT_SHARE, _LEAST_USES = 0.002, 5
# A replacement for a letter must make this many different words known, and this share of them.
_LEAST_SUCCESSES, _LEAST_SUCCESS_RATE = 3, 0.25
# It must do this much better than the letter's plainer form, which needs no rule.
_BETTER_THAN_PLAIN = 1.5
_WORDS_TRIED, _REPLACEMENTS_TRIED = 300, 5
# A text counts as spelt differently if the strict rules make this share of its words known. They
# gain under 1% in the six languages that are spelt alike, and 5% or more in the others.
_TELLING_GAIN = 0.03
# A common word's respelling is plausible if its rate in the Bible is at least this share of the
# word's rate in the text.
_PLAUSIBLE_FREQUENCY = 0.05
# Otherwise it is taken for a similar word of the Bible, if the text has fewer uses of that word
# than expected, by at least this share of its own uses.
_LEAST_SHORTAGE = 0.5

_PAUSE = ","
_TRANSCRIPTION_SIGN = regex.compile(r"[|<>/&+=^~#{}]+[a-z]?")
# A Bible lacks many of these characters only because there are thousands, so they get no rules.
_WHOLE_SYLLABLE = regex.compile(r"[\p{Han}\p{Hangul}]")


def learn_respelling(
    text: Counter[str],
    bible_words: Counter[str],
    alphabet: Alphabet,
    punctuation: Punctuation,
    given: Sequence[Rule],
) -> Respelling:
    """Learns a respelling from counts of normalised words. Texts spelt alike give no rules."""
    bible = _word_model(bible_words, alphabet)
    near_misses = NearMisses(bible.counts)
    whole_words = _pauses(text, bible, punctuation)
    words = Counter({w: n for w, n in text.items() if has_letters(w) and w not in whole_words})
    letters = _letter_rules(words, Drafter(alphabet, given, {}), bible, near_misses)
    drafter = Drafter(alphabet, given, letters)

    drafts: Counter[Draft] = Counter()
    known_as_written = 0
    for word, count in words.items():
        is_known = folded(word) in bible.counts
        drafts[Draft(folded(word)) if is_known else drafter.draft(word)] += count
        known_as_written += count * is_known
    learner = RuleLearner(drafts, bible, near_misses)
    learner.learn(STRICT)
    known = sum(count for draft, count in drafts.items() if learner.respelt(draft) in bible.counts)
    if known - known_as_written > _TELLING_GAIN * words.total():
        learner.learn(LENIENT)
        whole_words |= _word_rules(drafts, learner, bible)

    restores_marks = _differ_in_marks(drafts, learner, bible)
    if not (learner.costs or restores_marks):
        at_risk = {folded(w) for w in bible_words if drafter.draft(w).letters != folded(w)}
        bible = WordModel({word: n for word, n in bible.counts.items() if word in at_risk})
    return Respelling(drafter, bible, learner.costs, whole_words, restores_marks)


def has_letters(word: str) -> bool:
    """Tells a word from a number or a punctuation mark."""
    return any(map(str.isalpha, word))


def _is_habit(uses: int, running_words: int) -> bool:
    return uses >= max(_LEAST_USES, _HABIT_SHARE * running_words)


def _word_model(words: Counter[str], alphabet: Alphabet) -> WordModel:
    """Counts each of the Bible's words both as it is written and as the model knows it."""
    counts: Counter[str] = Counter()
    for word, count in words.items():
        for form in {folded(word), folded(alphabet.plain(word))} - {""}:
            counts[form] += count
    # Rounded down to powers of two, the counts take little room in a model's file.
    return WordModel({word: 1 << (n.bit_length() - 1) for word, n in sorted(counts.items())})


def _pauses(text: Counter[str], bible: WordModel, punctuation: Punctuation) -> dict[str, str]:
    """Finds the signs, such as `<` or `|c`, that transcribers of speech put between phrases."""
    total = text.total()
    return {
        word: _PAUSE
        for word, count in text.items()
        if _is_habit(count, total)
        and _TRANSCRIPTION_SIGN.fullmatch(word)
        and word not in bible.counts
        and not punctuation.can_place(word)
    }


def _letter_rules(
    words: Counter[str], drafter: Drafter, bible: WordModel, near_misses: NearMisses
) -> dict[str, str]:
    """Finds what the Bible writes for the letters of the text that it lacks, commonest first."""
    words_with: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for word, count in words.most_common():
        pieces = drafter.pieces(word)
        whole = "".join(piece for piece, _ in pieces)
        free = "".join(piece for piece, is_fixed in pieces if not is_fixed)
        for letter in dict.fromkeys(letters_of(free)):
            words_with[letter][whole] += count
    rules = {}
    for letter, counts in sorted(words_with.items(), key=lambda item: -item[1].total()):
        if drafter.alphabet.knows(letter) or _WHOLE_SYLLABLE.match(letter):
            continue
        best = _replacement(letter, list(counts)[:_WORDS_TRIED], drafter, bible, near_misses)
        # The alphabet simplifies a letter without any rule. A common case gets a rule all the same,
        # so that the user is told of it.
        is_news = best != drafter.in_bible_letters(letter)
        if best is not None and (is_news or _is_habit(counts.total(), words.total())):
            rules[letter] = best
    return rules


def _replacement(
    letter: str, words: list[str], drafter: Drafter, bible: WordModel, near_misses: NearMisses
) -> str | None:
    """Finds the letter's replacement that makes the most words known, or None if too few are."""
    parted = [[folded(drafter.in_bible_letters(p)) for p in w.split(letter)] for w in words]
    plain = folded(drafter.in_bible_letters(letter))
    suggested: Counter[str] = Counter()
    for first, *rest in parted:
        suggested.update(near_misses.fillers(first, plain.join(rest)))

    def successes(replacement: str) -> int:
        return sum(replacement.join(parts) in bible.counts for parts in parted)

    best = max([plain, *dict(suggested.most_common(_REPLACEMENTS_TRIED))], key=successes)
    if successes(best) < _BETTER_THAN_PLAIN * successes(plain):
        best = plain
    enough = max(_LEAST_SUCCESSES, _LEAST_SUCCESS_RATE * len(words))
    return normalise(best) if successes(best) >= enough else None


def _differ_in_marks(drafts: Counter[Draft], learner: RuleLearner, bible: WordModel) -> bool:
    """Tells whether many words are still unknown only for their marks.

    Rules seldom mend that where the Bible marks a tone or a vowel on every syllable.
    """
    restored = 0
    for draft, count in drafts.items():
        respelt = learner.respelt(draft)
        if respelt not in bible.counts and bible.with_other_marks(respelt):
            restored += count
    return restored > _TELLING_GAIN * drafts.total()


def _word_rules(drafts: Counter[Draft], learner: RuleLearner, bible: WordModel) -> dict[str, str]:
    """Pairs each very common unknown word with a similar Bible word that is too rare in the text.

    Such words are mostly grammatical ones, which have short forms that follow no rule.
    """
    total = drafts.total()
    scale = total / max(sum(bible.counts.values()), 1)
    seen: Counter[str] = Counter()
    for draft, count in drafts.items():
        seen[learner.respelt(draft)] += count
    rules = {}
    for draft, count in drafts.most_common():
        if not _is_habit(count, total):
            break
        respelt = learner.respelt(draft)
        is_plausible = bible.counts.get(respelt, 0) * scale >= _PLAUSIBLE_FREQUENCY * count
        if is_plausible or draft.fixed or draft.letters in bible.counts:
            continue
        shortages = {}
        for word, changes in learner.neighbours(draft).items():
            distance = min(change.size for change in changes)
            if 2 * distance <= max(len(word), len(draft.letters)):
                shortages[word] = (bible.counts[word] * scale - seen[word]) / distance
        best = max(shortages, key=shortages.__getitem__, default=respelt)
        if best != respelt and shortages[best] >= _LEAST_SHORTAGE * count:
            rules[draft.letters] = best
            seen[best] += count
    return rules
