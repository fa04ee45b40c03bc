"""Free translations as evidence on the sentences that they translate."""

import functools
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from .. import shipped, trees
from ..corpus import Sentence
from ..corpus.lexicon import Entry
from ..orthography import Orthography
from ..parsing import BatchedParser, Parser
from ..parsing.parser import Task
from ..projection import translations as aligning
from ..projection.text import Bitext
from ..support.progress import log
from .conventions import Conventions

OpenParser = Callable[[str], Parser]
# The cache of parsed translations holds about 100,000 words, which take 30 MB.
_REMEMBERED_CHARACTERS = 500_000
# The shares of a translation's weights on tags and labels that count for a parser that has learnt
# some trees. They were chosen on the tuning trees of the field set.
_TUNED_TAG_SHARE, _TUNED_LABEL_SHARE = 0.5, 0.8


class Translator:
    """Aligns sentences with their translations, and projects the parses of those.

    Args:
        dictionaries: as in `Description`. Each has the `names` that the user's files have for its
            language, the aligner's `counts`, and the `conventions` of any trees that were learnt.
        open_parser: gives the shipped parser of a language. It is called when one is first needed.
    """

    def __init__(
        self, dictionaries: Mapping[str, Any], orthography: Orthography, open_parser: OpenParser
    ) -> None:
        self._stored, self._orthography = dictionaries, orthography
        self._parser = functools.cache(open_parser)
        self._dictionary = functools.cache(
            lambda code: aligning.Dictionary.from_config(dictionaries[code]["counts"])
        )
        taught = [own["conventions"] for own in dictionaries.values() if "conventions" in own]
        self._conventions = Conventions.from_json(taught[0]) if taught else None

    def advise(self, parser: BatchedParser, trained: bool, tasks: list[Task]) -> list[Task]:
        """Adds the translations' evidence to the tasks.

        It counts less if the parser has been `trained` on translations already.
        """
        advised = list(tasks)
        for index, votes in self.votes(tasks, parser).items():
            sentence, evidence = tasks[index]
            added = aligning.as_evidence(votes, trained=trained and self._conventions is None)
            arcs, tags, labels = added.arc_weights, added.tag_weights, added.label_weights
            assert arcs is not None and tags is not None and labels is not None
            if conventions := self._conventions:
                arcs = conventions.head_agreement * arcs
                tags = _TUNED_TAG_SHARE * conventions.own_tags(tags)
                labels = _TUNED_LABEL_SHARE * conventions.own_labels(labels)
            advised[index] = sentence, evidence.with_weights(arcs, tags, labels)
        return advised

    def taught_by(
        self, checked: Sequence[Sentence], tasks: Sequence[Task], parser: BatchedParser
    ) -> dict[str, Any]:
        """Returns the dictionaries with the conventions in which the trees differ from the votes.

        Args:
            tasks: the sentences of the `checked` trees, without their analysis.
        """

        def usual(votes: aligning.SentenceVotes) -> dict[str, Any]:
            tags = (votes.tag_votes + votes.usual_tags) / 2
            labels = (votes.label_votes + votes.usual_labels) / 2
            return {"heads": votes.scores, "tags": tags, "labels": labels}

        voted = self.votes(tasks, parser).items()
        conventions = Conventions.learn((usual(votes), checked[index]) for index, votes in voted)
        taught = {"conventions": conventions.to_json()}
        return {code: {**stored, **taught} for code, stored in self._stored.items()}

    def votes(
        self, tasks: Sequence[Task], parser: BatchedParser | None
    ) -> dict[int, aligning.SentenceVotes]:
        """Gives the votes on each sentence that has a translation, by the sentence's index."""
        found = defaultdict(list)
        for code, stored in self._stored.items():
            pairs = self.pairs(tasks, code, stored["names"], parser)
            if pairs:
                cast = aligning.project_translations(list(pairs.values()), self._dictionary(code))
                for index, votes in zip(pairs, cast):
                    found[index].append(votes)
        return {index: aligning.combine_votes(votes) for index, votes in sorted(found.items())}

    def pairs(
        self, tasks: Sequence[Task], code: str, names: Sequence[str], parser: BatchedParser | None
    ) -> dict[int, aligning.TranslatedSentence]:
        """Pairs sentences with their parsed translations into one language, by index.

        `names` are the codes that the user's files have for that language.
        """
        texts = {
            index: text
            for index, (sentence, _) in enumerate(tasks)
            if (text := next(filter(None, map(sentence.translations().get, names)), None))
        }
        if not texts:
            return {}
        chosen = [tasks[index] for index in texts]
        parses = _parsed(list(texts.values()), self._parser(code))
        beliefs: list[Any] = [None] * len(chosen)
        if parser is not None:
            beliefs = [
                aligning.Beliefs(b.tags, trees.marginals(b.scores)) for b in parser.beliefs(chosen)
            ]
        known_form = self._orthography.known_form
        return {
            index: aligning.TranslatedSentence(
                list(map(known_form, s.words)), parse, s.glosses(), belief
            )
            for index, (s, _), parse, belief in zip(texts, chosen, parses, beliefs)
        }

    def learn(
        self,
        tasks: Sequence[Task],
        languages: Mapping[str, Sequence[str]],
        parser: BatchedParser | None,
        bitext_for: Callable[[str], Bitext | None] = lambda code: None,
        entries: Sequence[Entry] = (),
    ) -> dict[str, Any]:
        """Learns a dictionary for each of `languages`, and gives them with those already known.

        `languages` maps each language's code to the names that the user's files have for it.
        """
        dictionaries = dict(self._stored)
        for code, names in languages.items():
            pairs = self.pairs(tasks, code, names, parser)
            log.info("Aligning %d sentences with their translations (%s)", len(pairs), code)
            glosses = defaultdict(list)
            for entry in entries:
                for gloss in (
                    g for name in sorted({*names, "und"}) for g in entry.glosses.get(name, ())
                ):
                    glosses[self._orthography.known_form(entry.form)].append(gloss)
            learnt = aligning.learn_dictionary(list(pairs.values()), bitext_for(code), glosses)
            own = {"names": list(names), "counts": learnt.get_config()}
            dictionaries[code] = {**dictionaries.get(code, {}), **own}
        return dictionaries


def translation_languages(
    sentences: Sequence[Sentence], words_of: Callable[[str], frozenset[str]]
) -> dict[str, list[str]]:
    """Finds the source languages that the sentences have translations into, commonest first.

    Each comes with the names that the user's files have for it.

    Args:
        words_of: gives the frequent words of a shipped parser's language.
    """
    texts = defaultdict(list)
    for sentence in sentences:
        for name, text in sentence.translations().items():
            texts[name].append(text)
    counts: Counter[str] = Counter()
    names: dict[str, list[str]] = {}
    for name, own in texts.items():
        code = name if name in shipped.codes() else None
        if code or name == "und":
            # A project often leaves its tool's default language, whatever it translates into.
            candidates = {known: words_of(known) for known in shipped.codes()}
            code = aligning.detect_language(own, candidates) or code
        if code is None:
            log.warning("%d translations (%s) are in no source's language", len(own), name)
            continue
        counts[code] += len(own)
        names[code] = list(dict.fromkeys([*names.get(code, ()), name]))
    for code, own in names.items():
        own += [code] * (code not in texts)
    return {code: names[code] for code, _ in counts.most_common()}


@functools.cache
def _remembered(parser: Parser) -> dict[str, aligning.ParsedTranslation]:
    """Gives the cache of this parser's recent parses, which all `Translator`s share."""
    return {}


def _parsed(texts: Sequence[str], parser: Parser) -> list[aligning.ParsedTranslation]:
    """Parses the translations, and reuses any recent parses of them."""
    remembered = _remembered(parser)
    parses = {text: remembered.get(text) for text in texts}
    new = [text for text, parse in parses.items() if parse is None]
    made = dict(zip(new, aligning.parse_translations(new, parser)))
    if sum(map(len, [*remembered, *new])) > _REMEMBERED_CHARACTERS:
        remembered.clear()
    remembered.update(made)
    return [parses[text] or made[text] for text in texts]
