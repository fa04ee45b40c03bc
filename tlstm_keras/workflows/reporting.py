"""Gathering what the report of a transfer says."""

from collections import Counter
from pathlib import Path

from ..corpus import Sentence
from ..description import Description
from ..evaluation.advice import Material
from ..evaluation.familiarity import familiarity
from ..evaluation.report import licence_notices, transfer_report
from ..orthography import Orthography
from ..parsing import BatchedParser
from ..support.progress import log
from ..support.storage import atomic_path
from .adapting import FirstPass
from .field_work import FieldWork
from .learning import Learned

_SAMPLE_TREES, _SAMPLE_WORDS = 8, 12


def write_report(path: Path, first: FirstPass, work: FieldWork, learned: Learned) -> None:
    """Writes the page, and logs what the licences forbid."""
    parser = learned.parser
    sentences = work.sentences or [Sentence(example.words) for example in first.examples]
    usual = sorted(sentences, key=lambda sentence: abs(len(sentence) - _SAMPLE_WORDS))
    samples = parser.parse(usual[:_SAMPLE_TREES])
    description = parser.description if isinstance(parser, BatchedParser) else Description()
    material = material_of(first, work, description)
    page = transfer_report(first.summary, parser.manifest, material, learned.history, samples)
    with atomic_path(path) as scratch:
        scratch.write_text(page, "utf-8")
    log.info("Wrote %s", path)
    for notice in licence_notices(parser.manifest.trained_on):
        log.warning("%s", notice)


def material_of(first: FirstPass, work: FieldWork, description: Description) -> Material:
    """Counts what the user has brought, and how much of it the parser could use."""
    words, bible_words = work.words, first.bible_words
    comparable = bool(words and bible_words)
    used_names = {
        name: code for code, stored in description.dictionaries.items() for name in stored["names"]
    }
    languages = [
        {used_names.get(name, "") for name in sentence.translations()}
        for sentence in work.sentences
    ]
    lexicon = description.lexicon
    lettered = [word for word in words if any(map(str.isalpha, word))]
    tagged = (
        sum(bool((r := lexicon.look_up(word)) and r.tags) for word in lettered) if lexicon else 0
    )
    encoders = [item.name for item in description.manifest.trained_on if item.role == "encoder"]
    return Material(
        familiarity=max(familiarity(bible_words), familiarity(words)),
        encoder=encoders[0] if encoders else "",
        bible_words=len(bible_words),
        had_bible=any(item.role == "bible" for item in description.manifest.trained_on),
        quality=max((s["quality"] for s in (first.summary or {}).get("sources", ())), default=None),
        sentences=len(work.sentences),
        words=len(words),
        known_as_written=Orthography().known_share(words, bible_words) if comparable else None,
        known=description.orthography.known_share(words, bible_words) if comparable else None,
        rules=list(map(str, description.orthography.rules)),
        translated=sum(bool(codes - {""}) for codes in languages),
        languages=dict(Counter(code for codes in languages for code in sorted(codes - {""}))),
        unusable_translations=sum(codes == {""} for codes in languages),
        glossed=sum(sentence.glosses() is not None for sentence in work.sentences),
        listed_words=len(lexicon.tables["words"]) if lexicon else 0,
        tagged_share=tagged / len(lettered) if lettered else None,
    )
