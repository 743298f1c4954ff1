"""Names for a legend, in which every run can be told from every other."""

from collections import Counter
from collections.abc import Sequence
from os.path import commonprefix

from engine.runs.exports import PlayedSpec
from engine.runs.spec import PlaySpec

from ..playback.naming import details_of, learners_of, title_of

LONGEST = 60  # characters, past which a label is shortened
HEAD, AROUND = 24, 14  # characters kept of its start, and on each side of a difference


def distinct_labels(runs: Sequence[tuple[str | None, PlayedSpec]]) -> list[str]:
    """Return each run's name or title, and what sets it apart from others that share it."""
    names = [name or title_of(spec) for name, spec in runs]
    facts = [_facts(spec) for _, spec in runs]
    texts = []
    for name, own, (_, spec) in zip(names, facts, runs, strict=True):
        alike = [other for other, its in zip(facts, names, strict=True) if its == name]
        apart = [fact for fact in own if not all(fact in other for other in alike)]
        if alike.count(own) > 1 and isinstance(spec, PlaySpec):
            domains = spec.game.domain_x, spec.game.domain_y
            apart += [
                domain.model_dump_json(exclude={"kind"}).replace('"', "") for domain in domains
            ]
        texts.append(", ".join([name, *apart]))
    labels, seen = [], Counter[str]()
    for text in shortened(texts):
        seen[text] += 1
        labels.append(text if seen[text] == 1 else f"{text} ({seen[text]})")
    return labels


def _facts(spec: PlayedSpec) -> list[str]:
    # Each curve of a comparison names its own learner.
    learners = [learners_of(spec)] * (spec.kind == "play")
    return [title_of(spec), *learners, *details_of(spec), f"{spec.rounds:,} rounds"]


def shortened(texts: Sequence[str]) -> list[str]:
    """Cut long texts down to their ends, and the places where each first differs from another.

    >>> shortened([f"{'a' * 50}{middle}{'b' * 50}" for middle in "12"])[1]
    'aaaaaaaaaaaaaaaaaaaaaaaa…aaaaaaaaaaaaaa2bbbbbbbbbbbbb…bbbbbbbbbbbbbb'
    """
    labels = []
    for text in texts:
        forks = sorted({len(commonprefix([text, other])) for other in texts})  # noqa: RUF071 (not paths)
        label, end = "", 0
        for start, stop in [(0, HEAD), *((fork - AROUND, fork + AROUND) for fork in forks)]:
            label += f"…{text[start:stop]}" if start > end + 1 else text[end:stop]
            end = max(end, stop)
        labels.append(text if len(text) <= LONGEST else label)
    return labels
