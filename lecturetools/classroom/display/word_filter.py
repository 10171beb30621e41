"""Masking English slurs and obscenities on their way to the screen."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import accumulate

import regex

from lecturelib._support.text import normalize

MASK, BLOT = "[masked]", "•"
_GAP = r"[\s_\p{Pd}]+"  # between the words of a phrase
_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")

# On glin-profanity's list, which is made for chat rooms, but anatomy, crime, names or everyday words here.
_ORDINARY = """
    anal anus ass autoerotic bareback bastardized bastinado bestiality bondage bs busty butt clitoris cock
    cocks cornhole cum cumming daterape dick domination ejaculation erotic erotism escort eunuch fecal
    fingering genitals grope hardcore hoe homoerotic hooker incest intercourse jackass kinky lolita lovemaking
    masturbate mf neonazi nipple nipples nude nudity nymphomania orgasm orgy paedophile panties panty
    pedophile pegging penis playboy poon porn pornography pubes rape raping rapist rectum sadism santorum scat
    semen sex sexy shrimping skeet smut snatch snowballing sodomize sodomy spunk strappado suck sucks swastika
    swinger threesome tit topless twinkie undressing vagina vibrator voyeur vulva xx xxx zoophilia
"""
# Not on that list. Many are lemmas that WordNet marks as a slur, disparagement or obscenity; those that are
# usually innocent (boy, spade, queen, Mick) are left out. An underscore matches a space or a hyphen too.
_ALSO = """
    abbo abo arse batty_boy battyboy blackamoor boche boong bumboy caffer caffre camel_jockey carpet_muncher
    chickenshit chinaman chinamen ching_chong chink chinky christ_killer coolie cooly curry_muncher dago
    darkey darky dickhead dogshit dyke eyetie fag faggy fagot ginzo gippo golliwog gook greaseball greaser
    gyppo half_breed half_caste heeb honkie honky horseshit hottentot hymie indian_giver injun irish_bull jap
    jungle_bunny kaffer kaffir kafir kraut krauthead kyke lesbo lezzer lezzie libtard minge mongoloid moonie
    mudslime mulatto muzzie negress negroid nig_nog niggaz niglet nigra nookie nooky oriental_person paleface
    papist picaninny piccaninny pickaninny piece_of_ass piece_of_tail pikey piss polack pommy poofta poofter
    poove porch_monkey red_indian red_man redskin sambo sandnigger sheeny shegetz shiksa shikse shitless
    shitted shitting shtup skank slant_eye sodomite spaz spazz spearchucker spick spik squaw street_arab taig
    tar_baby tard trannie uncle_tom wanker white_trash whitey whore whoreson wigga wigger wog wop yellow_man
    yellow_men yellow_woman yellow_women yid zipperhead
"""
_INNOCENT_PHRASES = """
    doo_wop honky_tonk kaffir_lime maine_coon pinus_nigra pussy_willow rio_negro spic_and_span spick_and_span
    substantia_nigra van_dyke
"""

_masking = True
_added: frozenset[str] = frozenset()


def use_word_filter(on: bool = True, *, also: Iterable[str] | None = None) -> None:
    """Mask slurs and obscenities in every later table, plot and demo (the default), or with False, stop.

    also: words or phrases of your own to mask, with their plurals. They replace any that you gave before.
    """
    global _masking, _added
    if not isinstance(on, bool):
        raise TypeError("Give True or False, as in use_word_filter(False).")
    if also is not None:
        words = [also] if isinstance(also, str) else list(also)
        if not all(isinstance(word, str) and _WORD.search(word) for word in words):
            raise ValueError('Give a list of words, as in use_word_filter(also=["one", "another"]).')
        _added = frozenset("_".join(_WORD.findall(normalize(word))) for word in words)
        _blocked.cache_clear()
        _words_and_phrases.cache_clear()
    _masking = on


def is_masking() -> bool:
    return _masking


@cache
def _blocked() -> frozenset[str]:
    from glin_profanity.data.dictionary import dictionary

    # Its phrases are search terms, such as "tied up", which are innocent in news and in definitions.
    listed = {word for word in dictionary.get_words("english") if word.isalnum()}
    words = (listed - set(_ORDINARY.split())) | set(_ALSO.split()) | _added
    plurals = {word + "s" for word in words} | {word[:-1] + "ies" for word in words if word.endswith("y")}
    return frozenset(words | plurals | {word + "es" for word in words if word.endswith(("s", "ch", "o"))})


@cache
def _words_and_phrases() -> regex.Pattern[str]:
    phrases = [
        *(word for word in [*sorted(_added), *_ALSO.split()] if "_" in word),
        *_INNOCENT_PHRASES.split(),
    ]
    spelt = "|".join(phrase.replace("_", _GAP) for phrase in phrases)
    return regex.compile(rf"(?:{spelt})s?(?![^\W_])|{_WORD.pattern}", regex.IGNORECASE)


def _replaced(text: str, mask: Callable[[regex.Match[str]], str]) -> str:
    def judged(found: regex.Match[str]) -> str:
        word = regex.sub(_GAP, "_", found[0].lower())
        if word in _blocked() or "fuck" in word:
            return mask(found)
        unspaced = [each for each in _added if regex.match(r"\p{Han}", each)]  # no space marks their start
        return regex.sub("|".join(unspaced), mask, found[0]) if unspaced else found[0]

    return _words_and_phrases().sub(judged, text) if _masking else text


def masked(text: str) -> str:
    """The text with MASK for each offensive word. Whole words are matched, so Scunthorpe is safe."""
    return _replaced(text, lambda _: MASK)


def blotted(parts: Sequence[str]) -> list[str]:
    """The parts of one line, judged as a whole. Each offensive letter becomes a dot, so nothing moves."""
    line = _replaced(" ".join(parts), lambda found: regex.sub(r"\w", BLOT, found[0]))
    starts = accumulate((len(part) + 1 for part in parts), initial=0)
    return [line[start : start + len(part)] for start, part in zip(starts, parts, strict=False)]
