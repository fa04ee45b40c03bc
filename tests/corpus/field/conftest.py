"""All the samples in these tests are model-written, in an invented language."""

import io
from dataclasses import replace
from xml.sax.saxutils import escape

import pytest
from udtools.validator import Validator

from tlstm_keras.corpus import format_conllu, read_sentences
from tlstm_keras.corpus.layout import Layout

messages = io.StringIO()
validator = Validator(lang="und", level=2, output=messages)


def assert_valid(sentences):
    """Fills in what a parser would, and asks UD's validator for level 2."""
    parsed = [
        replace(
            s,
            tags=["X" if tag == "_" else tag for tag in s.tags or "_" * len(s)],
            heads=range(len(s)),
            labels=["root"] + ["dep"] * (len(s) - 1),
        )
        for s in sentences
    ]
    messages.truncate(messages.seek(0))
    state = validator.validate_file_handle(io.StringIO("".join(map(format_conllu, parsed))))
    assert state.passed(), messages.getvalue()


@pytest.fixture(scope="session")
def valid():
    return assert_valid


@pytest.fixture
def read(tmp_path):
    """Reads a text from a file, checks that it is valid UD, and gives the sentences."""

    def run(content, name="story.txt", **tiers):
        (tmp_path / name).write_bytes(content.encode())
        sentences = list(read_sentences(tmp_path / name, layout=Layout(tiers)))
        assert_valid(sentences)
        return sentences

    return run


@pytest.fixture(scope="session")
def eaf():
    """Writes ELAN tiers, given as (name, parent, annotations) and optionally more attributes.

    An annotation is (value, start, end) or (value, index of its parent). A time that is a string
    is an unaligned slot.
    """

    def write(*tiers):
        slots, lines = {}, []
        for name, parent, annotations, *attributes in tiers:
            parent_ref = f'PARENT_REF="{parent}"' if parent else ""
            attributes = " ".join(attributes)
            kind = "" if "LINGUISTIC" in attributes else 'LINGUISTIC_TYPE_REF="default-lt"'
            lines.append(f'<TIER TIER_ID="{name}" {parent_ref} {kind} {attributes}>')
            items = []
            for at, (value, *place) in enumerate(annotations):
                if len(place) == 2:
                    slots.update(dict.fromkeys(place))
                    tag = "ALIGNABLE_ANNOTATION"
                    links = f'TIME_SLOT_REF1="ts{place[0]}" TIME_SLOT_REF2="ts{place[1]}"'
                else:
                    tag, links = "REF_ANNOTATION", f'ANNOTATION_REF="{parent}{place[0]}"'
                    if at and annotations[at - 1][1] == place[0]:
                        links += f' PREVIOUS_ANNOTATION="{name}{at - 1}"'
                items.append(
                    f'<ANNOTATION><{tag} ANNOTATION_ID="{name}{at}" {links}><ANNOTATION_VALUE>'
                    f"{escape(value)}</ANNOTATION_VALUE></{tag}></ANNOTATION>"
                )
            # Only the links and the times may tell the order.
            lines += [*items[:1], *reversed(items[1:]), "</TIER>"]
        values = {slot: "" if isinstance(slot, str) else f'TIME_VALUE="{slot}"' for slot in slots}
        times = [f'<TIME_SLOT TIME_SLOT_ID="ts{slot}" {value}/>' for slot, value in values.items()]
        head = ['<?xml version="1.0" encoding="UTF-8"?>', "<ANNOTATION_DOCUMENT>"]
        order = f"<TIME_ORDER>{''.join(times)}</TIME_ORDER>"
        return "\n".join([*head, order, *lines, "</ANNOTATION_DOCUMENT>"])

    return write
