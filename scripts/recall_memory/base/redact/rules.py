"""The tables of secrets known by their shape or their place.

In an example, {24} stands for a secret of 24 letters and digits, {x24} for hexadecimal digits and
{U24} for capitals. The tests fill them in, so that no file holds anything a scanner would report.
"""

from __future__ import annotations

from recall_memory.base.redact.values import BREAK

# A long unbroken stretch sets a token apart from a hyphenated name with the same beginning.
_MIXED = r"(?=[\w-]{0,60}?[A-Za-z0-9]{16})(?=[\w-]{0,60}?[A-Z0-9])[\w-]{16,}"
_DOTTED = r"(?=[\w.-]{0,60}?[A-Za-z0-9]{16})(?=[\w.-]{0,60}?\d)[\w.~+/=-]{19,}[\w=-]"
_PLAIN = r"(?=[A-Za-z]{0,40}\d|[A-Za-z]{30})[A-Za-z0-9]{20,}"
_HEX = r"[0-9a-f]{32,}(?:-\d+)?(?![A-Za-z0-9])"

# Name, prefixes, pattern of what follows the prefix, example.
SHAPES = (
    ("Anthropic, OpenAI and the like", "sk-", _MIXED, "sk-ant-api03-{93}"),
    ("Other model providers", "xai- pplx- nvapi- csk- tvly- lsv2_ pcsk_", _MIXED, "xai-{80}"),
    ("Model hosts", "hf_ gsk_ r8_ fw_", _PLAIN, "hf_{34}"),
    ("GitHub", "ghp_ gho_ ghu_ ghs_ ghr_", r"[A-Za-z0-9]{16}\w*", "ghp_{36}"),
    ("GitHub, fine-grained", "github_pat_", _MIXED, "github_pat_{22}_{59}"),
    (
        "GitLab",
        "glpat- gldt- glrt- glptt- glcbt- gloas- glsoat- glft- glagent- GR1348941",
        r"(?=[\w-]{0,30}[A-Z0-9])[\w-]{20,}(?:\.\w\w\.\w{9,})?",
        "glpat-{20}",
    ),
    ("Atlassian", "ATATT ATCTT ATBB", r"[\w=-]{24,}", "ATATT3{80}"),
    (
        "AWS key id, and the secret key beside it",
        "AKIA ASIA ABIA ACCA",
        r"[A-Z0-9]{16}(?![A-Za-z0-9])(?:[,:\s]{1,4}[A-Za-z0-9/+]{40}(?![\w/+=]))?",
        "AKIA{U16},{40}",
    ),
    ("AWS session and Bedrock", "IQoJb3 FwoGZX ABSK", r"[A-Za-z0-9/+]{60,}=*", "IQoJb3{200}"),
    ("Google API key", "AIza", r"[\w-]{30,}", "AIza{35}"),
    ("Google OAuth", "ya29. GOCSPX-", r"[\w.-]{19,}[\w-]", "ya29.{80}"),
    ("Alibaba Cloud", "LTAI", r"[A-Za-z0-9]{16,}", "LTAI{20}"),
    ("DigitalOcean", "dop_v1_ doo_v1_ dor_v1_", _HEX, "dop_v1_{x64}"),
    ("Databricks", "dapi", _HEX, "dapi{x32}"),
    ("Hosting", "nfp_ rnd_ vcp_ sbp_ fo1_ napi_ HRKU-", _MIXED, "nfp_{36}"),
    ("Databases", "sb_secret_ pscale_tkn_ pscale_pw_ AVNS_", _MIXED, "pscale_tkn_{43}"),
    ("Fly.io", "fm2_ fm1r_", r"[\w+/=]{40,}", "fm2_{100}"),
    ("Tailscale", "tskey-", _MIXED, "tskey-auth-{12}-{32}"),
    (
        "Slack",
        "xoxb- xoxp- xoxa- xoxr- xoxs- xoxc- xoxd- xoxe- xapp-",
        r"(?=[\w-]{0,40}\d)[\w%-]{15,}",
        "xoxb-1234567890-{24}",
    ),
    (
        "Discord bot",
        "MT Mj Mz ND NT Nj Nz OD OT",
        r"[\w-]{21,26}\.[\w-]{6}\.[\w-]{27,}",
        "MT{24}.{6}.{38}",
    ),
    ("Telegram bot", "AA", r"(?<=\d{6}:AA)[\w-]{30,}", "123456789:AA{33}"),
    ("Meta", "EAA", r"(?<![+/]EAA)(?![A-Z]{8})[A-Za-z0-9]{80,600}(?![\w+/=])", "EAAb{120}"),
    ("Stripe", "sk_live_ sk_test_ rk_live_ rk_test_", r"[A-Za-z0-9]{12,}", "sk_live_{24}"),
    ("Webhook signing", "whsec_", r"[A-Za-z0-9+/]{20,}=*", "whsec_{32}"),
    ("Square", "sq0atp- sq0csp-", r"[\w-]{20,}", "sq0csp-{43}"),
    ("Shopify", "shpat_ shpss_ shpca_ shppa_", _PLAIN, "shpat_{x32}"),
    ("Twilio", "SK", _HEX, "SK{x32}"),
    ("SendGrid", "SG.", r"[\w-]{16,64}\.[\w-]{16,}", "SG.{22}.{43}"),
    ("Mailgun", "key-", r"(?<![a-z][_.-]key-)[0-9a-z]{32}(?![\w-])", "key-{x32}"),
    ("Brevo", "xkeysib- xsmtpsib-", _MIXED, "xkeysib-{x64}-{16}"),
    ("Resend", "re_", r"(?=\w{0,40}\d)[A-Za-z0-9]{8}_?[A-Za-z0-9]{16,}", "re_{8}_{24}"),
    ("npm, RubyGems, NuGet, Artifactory", "npm_ rubygems_ oy2 AKCp cmVmdGtu", _PLAIN, "npm_{36}"),
    ("PyPI", "pypi-", _MIXED, "pypi-AgEIcHlwaS5vcmc{70}"),
    ("crates.io", "cio", r"(?=[A-Za-z]{0,31}\d)[A-Za-z0-9]{32}\b", "cio{32}"),
    ("Docker Hub", "dckr_pat_ dckr_oat_", r"[\w-]{20,}", "dckr_pat_{27}"),
    ("Docker config in base64", "eyJhdXRocyI6 ewoJImF1dGhz", r"[\w+/=]{20,}", "eyJhdXRocyI6{80}"),
    ("Vault", "hvs. hvb. hvr.", _MIXED, "hvs.{90}"),
    ("Doppler, Terraform", "dp.pt. dp.st. dp.ct. dp.sa. atlasv1.", _DOTTED, "dp.st.dev.{43}"),
    ("1Password", "ops_eyJ", r"[\w+/=-]{30,}", "ops_eyJ{120}"),
    ("age", "AGE-SECRET-KEY-1", r"[A-Z0-9]{40,}", "AGE-SECRET-KEY-1{U58}"),
    ("Monitoring", "sntrys_ sntryu_ glsa_ glc_ NRAK- phx_ dt0c01.", _DOTTED, "glsa_{32}_{x8}"),
    ("Work tools", "lin_api_ ntn_ figd_ PMAK- pul- sqp_ squ_ CCIPAT_ bkua_", _MIXED, "ntn_{46}"),
    ("Notion, ElevenLabs", "secret_ sk_", r"(?=[A-Za-z]{0,40}\d)[A-Za-z0-9]{32,}", "secret_{43}"),
    ("JWT", "eyJ", r"[\w-]{8,1000}\.[\w-]{0,4}(?:[\w=-]|\.[\w-]){8,}", "eyJ{30}.eyJ{60}.{43}"),
    ("Private key in base64", "LS0tLS1CRUdJTiBSU0EgUFJJ LS0tLS1CRUdJTiBQUklW", r"[\w+/=]{20,}",
     "LS0tLS1CRUdJTiBQUklW{200}"),
)  # fmt: skip


class Rule:
    """A pattern that is tried wherever `cue` stands. Its last matching group is the secret.

    `after`: one of these must come shortly before the cue.
    `then`: one of these must come shortly after it.
    `from_word`: the pattern starts at that word, not at the cue.
    `in_word`: the same, and no space may lie between the two.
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
        each: str = "",
    ) -> None:
        self.cue, self.pattern, self.example, self.each = cue, pattern, example, each
        self.after, self.then, self.from_word, self.in_word = after, then, from_word, in_word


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
            after=("requests.", "httpx.", "session.", "basic"),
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
        Rule("@tcp(", r":(\S{1,128})@tcp\(", "app:{12}@tcp(db:3306)/app",
             after=(":",), in_word=True),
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
    ".login(": (
        Rule(".login(", r"""\.login\([^,()\n]{1,99}, ?["']([^"'\n]{4,256})["']\)""",
             "server.login('ana', '{12}')"),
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
