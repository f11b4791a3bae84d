"""The tables of secrets known by their place.

In an example, {24} stands for a secret of 24 letters and digits, {x24} for hexadecimal digits and
{U24} for capitals. The tests fill them in, so that no file holds anything a scanner would report.
"""

from __future__ import annotations

from recall_memory.base.redact.values import BREAK, is_location, is_stand_in, looks_like_password


class Rule:
    """A pattern that is tried wherever `cue` stands. Its last matching group is the secret.

    `after`: one of these must come shortly before the cue.
    `then`: one of these must come shortly after it.
    `from_word`: the pattern starts at that word, not at the cue.
    `in_word`: the same, and no space may lie between the two.
    `from_name`: the pattern starts at the host or user name that ends at the cue.
    `is_unsure`: other things stand in this place too, so the value must look like a password.
    `each`: the secrets are this pattern's matches inside the first group.
    """

    def __init__(
        self,
        cue: str,
        pattern: str,
        example: str,
        *,
        after: tuple[str, ...] = (),
        then: tuple[str, ...] = (),
        from_word: bool = False,
        in_word: bool = False,
        from_name: bool = False,
        is_unsure: bool = False,
        each: str = "",
    ) -> None:
        self.cue, self.pattern, self.example, self.each = cue, pattern, example, each
        self.after, self.then, self.from_word, self.in_word = after, then, from_word, in_word
        self.from_name, self.is_unsure = from_name, is_unsure

    def accepts(self, value: str) -> bool:
        if is_stand_in(value):
            return False
        return not self.is_unsure or (looks_like_password(value) and not is_location(value))


_ARGUMENT = r"""(?:\\?"([^"\n]{1,256}?)\\?"|'([^'\n]{1,256})'|(?!-)([^\s"'`\\;|]+))"""
_SAME_COMMAND = r"(?:[^\n|;&]|\\\r?\n|(?<=\S)[;&|](?=\S)){0,300}?"
_LOGIN = (
    r"""[ =]?(?:\\?"[^\s:"]{0,99}:([^"\n]{1,256}?)\\?"|'[^\s:']{0,99}:([^'\n]{1,256})'"""
    r"""|[^\s:"']{0,99}:(?!//)([^\s"'`\\]+)|(\w{20,200}):)"""
)
# Lines of base64 up to the END line or the cut, with the quotes, line numbers and diff marks that
# source files and tools put between them.
_KEY_GAP = r"""(?:[\s"',+#>*|-]|\\(?:[nr]|(?![nr]))|\d{1,6}[\t\u2192:|]){1,60}?"""
_KEY_LINE = r"(?:(?:[A-Za-z0-9+/]|\\/){16,}=*|(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]*)"
_KEY_TAIL = r"(?!END\b|[A-Z]?[a-z]+ |\d+[\t\u2192:|.])[A-Za-z0-9/][\w+/=]{0,14}(?![\w+/=])"
_PRIVATE_KEY = (
    rf"(?i:private key(?: block)?) ?-{{4,5}}(?:{_KEY_GAP})??"
    rf"({_KEY_LINE}(?:{_KEY_GAP}{_KEY_LINE})*(?:{_KEY_GAP}{_KEY_TAIL})?)"
)
_IN_URL = (
    r""":(?://|\\/\\/)(?:[^\s:/"'?#\[]{0,128}:(?!\d{1,5}[/?#])"""
    # A password may hold an unescaped @, so one before a full host name or a port is preferred.
    r"""(?:([^\s"'<>,]{1,256}?)(?=@[\w-]{1,63}[.:])|([^\s"'<>]{1,256}?))"""
    r"""|((?=[A-Za-z_-]{0,40}\d)[\w-]{20,256}))(?<!/)@(?=[\w\[$<{/])(?![^\s/@"',?]{0,99}@)"""
    r"|thin:\w{1,32}/(\S{1,128})@"
)
_COOKIES = r"""([\w.-]{1,99}=(?:[^\s"'\\]|(?<=;) |(?<==)"[^\s"]{1,999}")+)"""
_COOKIE = r"""(?<![\w-])(?!(?i:path|domain|expires|max-age|samesite)=)[\w-]+="?([^;\s"]+)"""
_EMAIL = r"[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,4}"
_PAIRED = rf"""[`"'*]{{0,2}}(?!{_EMAIL})([^\s`"'\\]{{3,99}}?)(?=[.,;)*]{{0,3}}(?:[\s`"'\\]|\Z))"""
_SLASH = r"""[`"'*]{0,2} / """
_PGPASS = (
    r"(?:(?<![:\w.*/-])|(?<=pgpass:))[\w.*-]{1,99}:(?:\d{4,5}|\*):(?![0-9a-f]{1,4}:[0-9a-f]{1,4}:)"
    r"""[\w*-]{1,63}:[\w*.@-]{1,63}:((?:\\{1,2}:|[^\s:"'`\\]){1,256})(?![^\s"'`\\])"""
)
_CALL_ARGUMENT = r"""(?:"[^"\n]{0,300}"|'[^'\n]{0,300}'|[^,()"']){1,99},"""


def _parameter(position: int, *functions: str) -> dict[str, tuple[Rule, ...]]:
    """Functions that take a password at this position, counted from 0."""
    literal = r"""\s{0,40}\\?(?:"([^"\n]{3,256}?)\\?"|'([^'\n]{3,256})')(?=\s{0,40}[,).])"""
    pattern = rf"[^(]{{1,30}}\((?:{_CALL_ARGUMENT}){{{position}}}{literal}"
    return {
        f"{name}(": (Rule(f"{name}(", pattern, f"{name}(" + "'ana', " * position + "'{12}')"),)
        for name in functions
    }


def _login(cue: str) -> tuple[Rule, ...]:
    """A user's name and a password as a pair, shortly after a word that announces them."""
    lead = r"(?i:[a-z ]{5,12}?)\b[^\n/]{0,40}?[ `\"'*]"
    named = rf"(?:[\w.-]{{2,40}}{_SLASH}|(?:admin|root|test|demo|{_EMAIL})[/:])"
    return (
        Rule(cue, lead + _EMAIL + _SLASH + _PAIRED, cue + " ana@example.com / «swordfish»",
             then=(" / ",)),
        Rule(cue, lead + named + _PAIRED, cue + " admin / {12}", is_unsure=True,
             then=(" / ", "@", "admin", "root", "test/", "test:", "demo")),
    )  # fmt: skip


def _flag(flag: str, programs: str, example: str, value: str = " ?" + _ARGUMENT) -> Rule:
    """A short flag that takes a password in these programs and means something else in others."""
    pattern = _SAME_COMMAND + flag + value
    return Rule(flag.lower(), pattern, example, after=tuple(programs.split("|")), from_word=True)


# A key is a substring of its rules' cues: text without it is spared the search for each of them.
RULES: dict[str, tuple[Rule, ...]] = {
    "key": (
        Rule(" key is", r"""(?i)\w+ key is:? ["'`]?(?=[\w+/=-]{0,40}\d)([\w+/=-]{12,})""",
             "my API key is {24}", after=("api ", "access ", "secret "), from_word=True),
        Rule(
            "private key",
            _PRIVATE_KEY,
            "-----BEGIN RSA PRIVATE " "KEY-----\n{64}\n{64}\n{10}==\n-----END RSA PRIVATE KEY-----",
            after=("begin ",),
        ),
        Rule(
            "putty-user-key-file",
            r"(?s).{0,2000}?Private-Lines: \d{1,3}"
            rf"{BREAK}([\w+/=]+(?:{BREAK}[\w+/=]+(?![^\r\n\\]))*)",
            "PuTTY-User-Key-File-3: ssh-ed25519\nPrivate-Lines: 2\n{64}\n{20}",
        ),
    ),
    "secret": (
        Rule("secret set ", _SAME_COMMAND + " (?:--body|-b)[ =]" + _ARGUMENT,
             "gh secret set NAME --body {24}"),
        Rule(
            "kind: secret",
            rf"kind: Secret\b(?s:(?!---|kind:).){{0,2000}}?(?<!meta)(?:stringD|d)ata: *{BREAK}"
            rf"((?: [^\r\n\\]*{BREAK}?)+)",
            "kind: Secret\nmetadata:\n  name: db\ndata:\n  url: {24}\n  tls.key: |\n    {40}\n",
            each=r"""(?:(?<=: )|(?<=    )(?=[\w+/=]+[\r\n\\]))["']?([^\s|>"'\\][^\r\n"'\\]*)""",
        ),
        Rule(
            "kind: secret",
            rf"data: *{BREAK}((?: [^\r\n\\]{{0,300}}{BREAK}){{1,30}})kind: Secret\b",
            "apiVersion: v1\ndata:\n  url: {24}\nkind: Secret\n",
            after=("data:",),
            from_word=True,
            each=r"""(?<=: )["']?([^\s|>"'\\][^\r\n"'\\]*)""",
        ),
    ),
    "pass": (
        Rule("password", r"""password\\?" ?\{[^}]{0,300}?default *= *\\?"([^"\n\\]+)""",
             'variable "db_password" {\n  default = "{12}"\n}', after=("variable ",)),
        Rule("htpasswd -", r"htpasswd -\w{0,4}b\w{0,4} (?:\S{1,99} ){1,2}" + _ARGUMENT,
             "htpasswd -bc users.txt ana {12}"),
        Rule(" pass:", " pass:" + _ARGUMENT, "openssl rsa -passin pass:{12}", after=(" -pass",)),
        Rule(" as the password",
             r"""\w+ ["'`]?(?=\S{0,63}\d)([^\s"'`]{6,64})["'`]? as the password""",
             "use {12} as the password", after=("use ", "with ", "try "), from_word=True),
        Rule("chpasswd", r"""echo ["']?\w{1,32}:([^\s"']{1,99})["']? ?\| ?(?:sudo )?chpasswd""",
             "echo 'root:{12}' | chpasswd", after=("echo ",), from_word=True),
        Rule("password-stdin", r"echo (?:-n )?" + _ARGUMENT + r" ?\|[^\n|]{1,200}password-stdin",
             "echo {12} | docker login --password-stdin", after=("echo ",), from_word=True),
    ),
    "auth": (
        Rule(
            "authorization:",
            r"(?i)authorization: ?(?:digest|oauth|aws4)([^\n]{1,999})",
            'Authorization: Digest username="ana", response="{x32}"',
            then=("signature=", "response="),
            each=r"""(?i:signature|response)=\\?"?([\w%+/=-]{8,})""",
        ),
        Rule(
            "auth",
            r"""(?i)auth ?=? ?\(["'][^"'\n]{0,99}["'], ?["']([^"'\n]{1,256})["']\)""",
            "requests.get(url, auth=('ana', '{12}'))",
            after=("requests.", "httpx.", "session."),
        ),
        Rule(
            "auth=(",
            r"""auth=\(["'][^"'\n]{0,99}["'], ?["']([^"'\n]{1,256})["']\)""",
            "client.get(url, auth=('ana', '{12}'))",
            is_unsure=True,
        ),
    ),
    "cookie": (
        Rule("cookie:", r"(?i)cookie: ?[\"']?" + _COOKIES, "Cookie: sid={32}", each=_COOKIE),
    ),
    "hook": (
        Rule(
            "hooks.slack.com/",
            r"hooks.slack.com/(?:services|workflows|triggers)/(?=[\w/]{0,40}\d|T0)([\w/]{20,})",
            "https://hooks.slack.com/services/T0{U8}/B0{U8}/{24}",
        ),
        Rule("/api/webhooks/", r"/api/webhooks/\d{6,24}/([\w-]{20,})",
             "https://discord.com/api/webhooks/123456789012345678/{68}"),
        Rule("/incomingwebhook/", r"/IncomingWebhook/([\w/-]{30,})",
             "https://example.webhook.office.com/webhookb2/team/IncomingWebhook/{x32}/{x12}"),
        Rule("/hook", r"/hooks?/(?:catch/\d{1,12}/)?([\w-]{5,})",
             "https://open.feishu.cn/open-apis/bot/v2/hook/{x32}", after=("/bot/v2", "zapier.com")),
    ),
    "@": (
        Rule("@", _IN_URL, "postgres://app:{12}@db.example.com/app",
             after=("://", ":\\/\\/", "thin:"), in_word=True),
        Rule("@", _EMAIL + _SLASH + _PAIRED, "ana@example.com / {12}",
             then=(" / ",), from_name=True, is_unsure=True),
        Rule("@tcp(", r":(\S{1,128})@tcp\(", "app:{12}@tcp(db:3306)/app",
             after=(":",), in_word=True),
    ),
    **{cue: _login(cue) for cue in ("login", "log in", "sign in", "credentials", "creds")},
    **{
        port: (Rule(port, _PGPASS, f"db.example.com:{example}:shop:ana:{{12}}", from_name=True),)
        for port, example in ((":543", 5432), (":6432", 6432), (":6543", 6543), (":*:", "*"))
    },
    "pgpass": (
        Rule("pgpass", r"(?s)(.{1,999})", "cat .pgpass\ndb:25060:shop:ana:{12}", each=_PGPASS),
    ),
    **_parameter(1, ".login", "credential", "credentials", "passwordauthentication", "basicauth",
                 "emailandpassword"),
    **_parameter(2, "getconnection", "mysqli", "mysqli_connect", "mysql_connect", "new pdo"),
    "vault ": (
        Rule("vault ",
             r"vault (?:login|operator unseal) (?:-\S{1,99} ){0,5}([\w.+/-]{16,}=*)(?!\S*=\w)",
             "vault login {24}", then=("login ", "unseal ")),
    ),
    " -p": (
        _flag(" -p", "mysql|mariadb", "mysql -u root -p{12} app", _ARGUMENT),
        _flag(" -p", "sshpass", "sshpass -p {12} ssh host"),
        _flag(" -p", "docker login|podman login|registry login|az login|oc login|cf login|mongosh",
              "docker login -p {12}", r" (?!\d{1,5}:)" + _ARGUMENT),
        _flag(" -P", "sqlcmd|mosquitto_|zip|ipmitool", "sqlcmd -U sa -P {12}"),
    ),
    "curl ": (
        Rule("curl ", _SAME_COMMAND + r" (?:-[A-Za-z]{0,4}u|--(?:proxy-)?user)" + _LOGIN,
             "curl -u ana:{12} https://example.com", then=("u ", "-u")),
        Rule("curl ", _SAME_COMMAND + r" -b \\?[\"']?" + _COOKIES, "curl -b sid={32} example.com",
             then=(" -b ",), each=_COOKIE),
    ),
    "securestring ": (
        Rule("securestring ", r"(?i)securestring (?:-string )?" + _ARGUMENT + " -AsPlainText",
             "ConvertTo-SecureString '{12}' -AsPlainText"),
    ),
    "sudo -s": (
        Rule("sudo -s", r"echo (?:-n )?" + _ARGUMENT + r" ?\| ?sudo -S", "echo {12} | sudo -S true",
             after=("echo ",), from_word=True),
    ),
    "mnemonic": (
        Rule("mnemonic",
             r"""(?i:mnemonic)\\?["']? ?[=:] ?\\?["']?((?:[a-z]{3,8} ){11,23}[a-z]{3,8})""",
             'MNEMONIC="«' + "word " * 11 + 'last»"'),
    ),
    "redis-cli": (
        Rule("redis-cli", _SAME_COMMAND + " -a " + _ARGUMENT, "redis-cli -h cache -a {12} ping"),
    ),
    "identified ": (
        Rule(
            "identified ",
            r"""(?i)identified (?:with \w{1,40} )?by \\?["']([^"'\n]{1,256}?)\\?["']""",
            "CREATE USER app IDENTIFIED BY '{12}';",
            after=("user ", "grant ", "' ", "role "),
        ),
    ),
}  # fmt: skip

_STATED = r"[^!-~\n]{0,4}[ :=]{0,3}[\"'`]?((?=[!-~]{0,40}[0-9!@#])[!#-&*-_a-~]{6,})"
CJK_RULES = tuple(
    Rule(word, word + _STATED, word + link + "{12}。")
    for word, link in (
        ("密码", "是"), ("密碼", "："), ("密钥", "："), ("パスワード", "は"), ("비밀번호", "는 "),
    )
)  # fmt: skip
