"""The wording by which `pastes` knows where someone else's prose begins and ends.

Each pattern has its English first, and then the plainest signs of other languages.
"""

_SOURCES = (
    r"(?:e-?mail|mail|message|ticket|issue|review|comment|report|feedback|complaint|readme|docs?"
    r"|documentation|article|post|chat|thread|transcript|reply|answer|response|notes?|text|page)"
)
_REPORTS = (
    r"(?<!\bI )(?<!\bwe )(?<!\bich )(?<!\beu )(?<!\bя )"
    r"\b(?:wrote|writes|said|says|sent|reported|replied|posted|forwarded"
    r"|escribió|dijo|escreveu|a écrit|a dit|schreibt|schrieb|ha scritto|пишет|написала?)"
)
_MESSAGE_FROM = (
    r"\b(?:correo|mensaje|mensagem|courriel|message|messaggio|nachricht|mail|письмо|сообщение)"
    r" (?:del?|d[oau]|di|vo[nm]|eines|einer|от)\b"
    r"|からの(?:メール|メッセージ|お?問い?合わ?せ|返信|コメント)"
    r"|写道|[发發][来來]的|来自.{1,20}的(?:邮件|消息|反馈)|보낸 (?:이?메일|메시지)"
)
INTRODUCTION = (
    rf"(?i){_REPORTS}\b|\b{_SOURCES} (?:from|say)\b|\b(?:pasted|pasting|copied)\b"
    rf"|\b(?:here(?:'s|’s| is| are)|below is|got|received|translate|summari[sz]e)\b.*\b{_SOURCES}\b"
    rf"|\bfrom (?:the|an?|our|their) (?:\w+ )?{_SOURCES}\b|\b(?:got|received|came)\b.*\bfrom\b"
    r"|^(?:\w+ ){0,2}(?:e-?mail|ticket|complaint|bug report|review comments?)(?: #?\d+)?:"
    rf"|^(?!let)\w+['’]s {_SOURCES}:|\bfrom (?:slack|discord|teams|jira|support):|{_MESSAGE_FROM}"
)
INTRODUCTION_WITHOUT_COLON = rf"(?i)(?:{_REPORTS}|\b{_SOURCES} say)$|\b{_SOURCES} below\b"
PROGRAM_OUTPUT = r"(?i)\b(?:error|warning|exception|output|log|terminal|console|compiler)s?\b"
QUOTATION = rf"""(?i)({_REPORTS}[:,]? )(["“](?:[^\s"“”]+ ){{3,300}}[^\s"“”]*[.!?]["”])"""
CLAIMED = r"(?i)\b(?:my (?:feedback|review|comments?|notes?|answer|reply)|rules?|remember|I said)\b"
POINTS_AHEAD = r"(?i)\b(?:this|these|following|below)\b"

_NAME, _CLOCK = r"[\w.@-]{1,20}(?: [\w.-]{1,20})?", r"\d?\d:\d\d(?: ?[AP]M)?"
CHAT_LINE = rf"{_NAME}(?: +\[{_CLOCK}\]|  +{_CLOCK}| — .*{_CLOCK})$|\[{_CLOCK}\] {_NAME}: "
SCRIPT_BANNER = r"(?m)^> \S+@\d"  # npm prints it, and the script's line below.
HEADER = (
    r"(?i)(?:from|to|cc|subject|date|sent): \S|-+ ?(?:original|forwarded) message"
    r"|(?:de|da|von|от|差出人|发件人|보낸 ?사람|para|à|a|an|кому|宛先|收件人|받는 ?사람) ?[:：].*@"
    r"|(?:asunto|assunto|objet|oggetto|betreff|тема|件名|主题|제목"
    r"|enviado(?: el| em)?|envoyé|inviato|gesendet|отправлено|送信日時|发送时间) ?[:：] ?\S"
)
GREETING = (
    r"(?i)(?:hi|hello|hey|dear|good (?:morning|afternoon)|hola|estimad[oa]s?|olá|prezad[oa]s?"
    r"|bonjour|hallo|sehr geehrter?|guten tag|gentile|buongiorno|здравствуйте|уважаем\w+)\b"
    r"(?!,? claude|,? codex)[\w .]{0,40}[,!]$"
)
SIGN_OFF = (
    r"(?i)(?:(?:kind|best|warm) )?(?:regards|wishes|sincerely|cheers|best|(?:many )?thanks"
    r"|thank you|yours(?: \w+)?|saludos|atentamente|atenciosamente|cordialement|cordiali saluti"
    r"|mit freundlichen grüßen|viele grüße|с уважением)(?:[,.!]?|, [\w .]{1,30})$"
)
CLOSING_REQUEST = (
    r"(?i)(?:please |can you |could you |now |so )?(?:fix|check|look|investigate|find|explain|draft"
    r"|summari[sz]e|translate|address|implement|handle|reply|answer|what|why|how|is|does"
    r"|do(?! not))\b"
    r"(?:.*\b(?:this|that|it|them|they|he|she|her|him|above|you think)\b|(?: \S+){0,2}$)"
)
