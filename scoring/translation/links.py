"""Addresses that open a text on Google Translate's site. Making one sends nothing."""

from urllib.parse import urlencode

import langcodes

# The site takes 5,000 characters, and a byte takes up to three in an address.
_LINK_BYTES = 5000
# The regions and scripts that Google tells apart from their language.
_FORMS = ("pt-PT", "fr-CA", "ms-Arab", "pa-Arab")
# For these languages Google uses another code than the standard one, or only that of the wider language.
_SPELLINGS = {"nb": "no", "fil": "tl", "mni": "mni-Mtei", "kok": "gom", "lah": "pa-Arab", "pbt": "ps", "quy": "qu"}


def google_code(lang: str) -> str:
    """Google's spelling of a code such as `deu`, `de_DE` or `zho_Hant`; empty if it is no code."""
    if not langcodes.tag_is_valid(lang.strip()):
        return ""
    language = langcodes.Language.get(langcodes.standardize_tag(lang.strip(), macro=True))
    if language.language == "zh":
        return "zh-TW" if language.maximize().script == "Hant" else "zh-CN"
    plain = language.language or ""
    forms = (f"{plain}-{subtag}" for subtag in (language.script, language.territory))
    return next((form for form in forms if form in _FORMS), _SPELLINGS.get(plain, plain))


def translation_link(text: str, source_lang: str = "", lang: str = "") -> str:
    """Google guesses a language that is not given."""
    shown = text.encode()[:_LINK_BYTES].decode(errors="ignore")
    query = {"sl": google_code(source_lang) or "auto", "tl": google_code(lang), "text": shown}
    return "https://translate.google.com/?" + urlencode({name: value for name, value in query.items() if value})
