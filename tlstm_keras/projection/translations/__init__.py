"""Carrying the parse of a free translation over to the sentence that it translates.

translations = parse_translations(texts, source_parser)
sentences = [TranslatedSentence(w, t) for w, t in zip(words, translations)]
dictionary = learn_dictionary(sentences, bible)
evidence = map(as_evidence, project_translations(sentences, dictionary))
"""

from .dictionary import Dictionary
from .evidence import as_evidence
from .languages import detect_language, frequent_words
from .learning import learn_dictionary
from .sentences import Beliefs, ParsedTranslation, TranslatedSentence, parse_translations
from .votes import SentenceVotes, combine_votes, project_translations

__all__ = [
    "Beliefs",
    "Dictionary",
    "ParsedTranslation",
    "SentenceVotes",
    "TranslatedSentence",
    "as_evidence",
    "combine_votes",
    "detect_language",
    "frequent_words",
    "learn_dictionary",
    "parse_translations",
    "project_translations",
]
