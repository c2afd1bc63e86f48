"""Find a credential by where it stands in a command line, a setting or an address. Any word could be its value."""

import re

from gxsmith.feedback.redaction.lists import listed, one_of
from gxsmith.feedback.redaction.mentions import is_state
from gxsmith.feedback.redaction.numbers import HASH, VERSION
from gxsmith.feedback.redaction.text import parts_of
from gxsmith.patterns import lazy_regex

__all__ = ["gives_credential"]

_NAME = lazy_regex(r"(?<![\w$])-{0,2}[A-Za-z]\w*+(?:[.-]\w++)*+")  # --db-pass, params.token, DB_PASS
_VALUE = r"""(?P<quote>[\[("'`\u201c\u2018]{0,3}+)(?P<value>[^\s"'`,;)\]}]++)"""
_ASSIGNED = lazy_regex(
    r"""(?: ["'`\]*]{0,2}\s{0,40}+(?::=|=>|->|==?|(?P<colon>:))(?:\s*+[|>-](?=\s))?     # pass: x, "pass" => x
          | ["']?,?\s{1,40}+"?value"?\ ?[=:] | "\ ?, | >                              # name="pass" value="x", <pass>x
        )\s*+"""
    + _VALUE,
    re.VERBOSE,
)
_FOLLOWING = lazy_regex(r"(?:`(?= [`\"']))?(?:\s|\\\n)++" + _VALUE)  # --pass x, also over a continued line
_IN_PATH = lazy_regex("/" + _VALUE)  # /token/x
_TOLD = lazy_regex(  # the --pass option was set to x
    rf"`? (?:{one_of('kinds of option')} )?(?:(?:is |was )?set to|is|was|of) " + _VALUE
)
_PLACEHOLDER = lazy_regex(r"\$[{(A-Z_]|\$[a-z_]+$|<[\w-]+(?:>|$)|</|\{\{|%\w+%|\W+$")  # $TOKEN, <token>, ***
_SMALL_NUMBER = lazy_regex(r"\d{1,2}\W?|0\.\d+")
_PORTS = lazy_regex(r"\d{2,5}:\d{2,5}")  # 8080:80
_WORD_BEFORE = lazy_regex(r"(?<![\w-])(-?\w+) [`\"']?$")
_SETTER_BEFORE = lazy_regex(r"(?i)\b(?:set|setenv|setx|env|export|user \S+) $")  # set PASS x, user kim pass x
_COMMAND_END = lazy_regex(r"`|&&|\s\|\s|;\s")
_SHORT_OPTION = lazy_regex(r"(?<!\S)[-/](?P<letter>[A-Za-z])(?:[=:]|\s++)?" + _VALUE)  # -p x, -px, /p:x
_ACCOUNT_OR_SERVER = lazy_regex(  # -u kim, --user=kim, https://
    r"(?<!\S)(?:-[uU]|--?(?:user(?:-?name)?|account|e?mail|host|server|url))[ =][\"']?[\w$<]|://|\blocalhost\b"
)
_WITH_ACCOUNT = lazy_regex(
    r"""(?<![^\s`])(?:-[uU]\ ?|--[\w-]{0,20}user[\ =])["']?[\w.@-]++[:%][^\s$<]          # -u kim:x, -U kim%x
        | \blftp\ -u\ ?[\w.@-]++,[^\s$<] | \bhttps?\ -a\ [\w.@-]++:[^\s$<] | /user:\S++\ \w
        | (?<![\w.-])[\w.-]++:(?!//)[^\s@:/$<]++@(?!sha256|v?\d+\.\d+\b(?!\.\d+\.))\w    # kim:x@host
        | (?i:\buser(?:name)?\ ?[/:]\ ?pass\b\W{1,3}\w++\ ?[/:]\ ?\w)                    # user/pass kim/x
        | (?i:\bidentified\ by\ ["']) | \bchpasswd\b                                     # IDENTIFIED BY 'x'
        | (?i:(?:galaxyinstance|toolshedinstance|connect|auth|ftp)\([^(),]{1,200}+,\ ?["']\w)  # connect("kim", "x")
        | (?<=[?&])(?:code|[pk])=[^\s$<{]                                                # ?code=x
    """,
    re.VERBOSE,
)
_SERVICE = lazy_regex(rf"(?i)\b{one_of('sign-in services')}\b")
_AFTER_USER_NAME = lazy_regex(
    rf"""(?: `{one_of("sign-in services")}\ (?:-u\ )?\w[\w.@-]*+\ \w++`                  # `ftp kim x`
           | \b(?:curl|wget)\ (?:-u|--user)\ \w++\ \w++(?![:/]|\.\w)                    # curl -u kim x
           | \b(?:with|ran)\ {one_of("sign-in services")}\ {one_of("user names")}\ \w   # with ftp test x
           | \bas\ [`"']?{one_of("user names")}[`"']?\ ?/\ ?[`"']?\w                    # as test / x
        )""",
    re.VERBOSE,
)
_PAIR = lazy_regex(  # used test and x
    rf"""\b(?:as|with|used|using|took|accepts|accepted) [`"']?{one_of("user names")}[`"']?(?: ?/ ?| and | with |, )\S"""
)
_LETTERS_OF_SECRETS = "pPwak"
"""The short options that give a password or a key, in a command that names an account or a server."""
_REACH = 40
"""How many characters before a name are read."""


def gives_credential(sentence: str) -> bool:
    """Whether a sentence gives a value to an option, a setting or a part of an address that holds a secret."""
    if _WITH_ACCOUNT.search(sentence) or any(map(_has_short_option, _COMMAND_END.split(sentence))):
        return True
    if _AFTER_USER_NAME.search(sentence) or (_PAIR.search(sentence) and _SERVICE.search(sentence)):
        return True
    in_code, position = False, 0
    for name in _NAME.finditer(sentence):
        in_code ^= sentence.count("`", position, name.start()) % 2 == 1
        position = name.start()
        if _is_given(name, in_code):
            return True
    return False


def _is_given(name: re.Match[str], in_code: bool) -> bool:
    """Whether a name is that of a secret, and a value follows it."""
    qualifier, word = _secret_in(name[0])
    if not word or name[0].endswith("dbkey"):  # Galaxy's name for a genome build
        return False
    before = name.string[max(name.start() - _REACH, 0) : name.start()]
    previous = found[1].lower() if (found := _WORD_BEFORE.search(before)) else ""
    is_option = name[0].startswith("-")
    is_bare = not is_option and not qualifier
    if (previous if is_bare else qualifier) in listed("not of secrets"):
        return False
    is_ambiguous = word in listed("ambiguous secrets") and qualifier not in listed("of secrets")
    if assigned := _ASSIGNED.match(name.string, name.end()):
        may_be_prose = is_bare and not in_code and bool(assigned["colon"]) and " " in assigned[0]
        return _is_value(assigned, is_ambiguous) and not (may_be_prose and _goes_on(assigned))
    if before.endswith("/") and (part := _IN_PATH.match(name.string, name.end())):
        return not is_ambiguous and _is_value(part, is_ambiguous)
    if is_ambiguous and not is_option:
        return False
    if is_bare and not _SETTER_BEFORE.search(before):
        is_argument = previous.startswith("-") or before.endswith(("=", ": "))  # -f PASS
        if is_argument or not (in_code or (name[0].isupper() and word != "pass")):
            return False
    if told := _TOLD.match(name.string, name.end()):
        return _is_value(told, is_ambiguous) and (bool(told["quote"]) or not is_state(told["value"].rstrip(".")))
    following = _FOLLOWING.match(name.string, name.end())
    if not following or following["value"].startswith("-"):
        return False
    return _is_value(following, is_ambiguous) and (in_code or not _goes_on(following))


def _secret_in(name: str) -> tuple[str, str]:
    """The word for a secret in which a name ends, after the word that qualifies it: "db" and "pass" for DBPASS."""
    words = [part.lower() for part in parts_of(name) if not part.isdigit()]
    if words[-1] in listed("after a secret") and len(words) > 1:
        words.pop()
    qualifier, last = ["", *words][-2:]
    if last in listed("secrets") or last in listed("ambiguous secrets"):
        return qualifier, last
    ending = next(filter(last.endswith, listed("endings of secrets")), "")
    return last.removesuffix(ending), ending


def _is_value(found: re.Match[str], is_ambiguous: bool) -> bool:
    """Whether what follows a name could be a secret, and is no variable, switch or count."""
    value = found["value"].rstrip(".:")
    if not value or _PLACEHOLDER.match(value) or _SMALL_NUMBER.fullmatch(value) or value.lower() in listed("no values"):
        return False
    is_harmless = value in listed("keys of data") or "/" in value or bool(VERSION.fullmatch(value))
    is_harmless = is_harmless or bool(HASH.fullmatch(value))  # which is judged as a code
    return not (is_ambiguous and is_harmless)


def _goes_on(found: re.Match[str]) -> bool:
    """Whether the word after a name goes on with the sentence, as in "the --pass option" and "--pass takes"."""
    word = found["value"].rstrip(".:").lower()
    lists = ("function words", "determiners", "small words", "kinds of option", "after an option")
    return not found["quote"] and any(word in listed(name) for name in lists)


def _has_short_option(command: str) -> bool:
    """Whether a command gives a secret with one letter, which means a secret only to some programs."""
    options = [it for it in _SHORT_OPTION.finditer(command) if it["letter"] in _LETTERS_OF_SECRETS]
    if not options:
        return False
    words, signs_in = set(command.split()), bool(_ACCOUNT_OR_SERVER.search(command))
    for option in options:
        is_attached = option.end("letter") == option.start("quote")
        if option["value"].startswith("-") or _PORTS.fullmatch(option["value"]) or not _is_value(option, False):
            continue
        if is_attached and option[0].startswith("/"):  # a path
            continue
        if (signs_in and not is_attached) or not words.isdisjoint(listed(f"secret after -{option['letter']}")):
            return True
    return False
