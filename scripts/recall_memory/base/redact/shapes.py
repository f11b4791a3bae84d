"""The table of tokens known by their shape. Examples are written as in `rules`."""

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
    ("Vault before 1.10", "s.", r"[A-Za-z0-9]{24}(?![\w(])", "s.{24}"),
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
