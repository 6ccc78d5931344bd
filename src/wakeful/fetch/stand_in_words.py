"""What error pages and sign-in forms say, in lower case."""

import re

_CLAUSE_END = re.compile(r"[.:,](?: |$)|[!?|…·•¡¿()。、\uff01\uff0c\uff1a\uff1f]| [-\u2013\u2014/] ")


def clauses_of(line: str) -> list[str]:
    return [clause for part in _CLAUSE_END.split(line.replace("\u2019", "'")) if (clause := part.strip(" ."))]


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns))


# Each of these three has to match a whole clause, so "Product not found in stock" is none of them.
GONE = _any_of(
    r"(?:(?:http )?(?:error|fehler|erreur|erro|errore|ошибка) )?404(?: error)?"
    r"(?: (?:page |file )?not found)?|(?:page|file) not found|not found",
    r"(?:th(?:e|is|at) )?(?:requested )?(?:page|url)(?: you.{0,30}| /\S*)? (?:(?:was |is )?not found"
    r"|(?:could ?n[o']t|can(?:no|')t) be found|does ?n[o']t exist|no longer exists)(?: on this server)?",
    r"we (?:could ?n[o']t|can(?:no|')t) (?:seem to )?find (?:the|that|this) page.{0,30}",
    r"(?:die(?:se)? )?(?:\w+ )?seite (?:wurde |konnte )?(?:leider )?"
    r"(?:nicht gefunden(?: werden)?|existiert nicht)",
    r"(?:la |cette )?page (?:demandée )?(?:(?:est )?introuvable|non trouvée|n'existe (?:pas|plus))",
    r"(?:la |esta |a )?p[áa]gina (?:n(?:o|ão) (?:encontrada|existe)|non trovata|niet gevonden)",
    r"страница не найдена|nie znaleziono strony|sayfa bulunamadı|sidan hittades inte|الصفحة غير موجودة",  # noqa: RUF001
    r"(?:お探しの)?ページ[がは]見つかりません(?:でした)?|页面(?:不存在|未找到)|找不到(?:页面|網頁|頁面)",
    r"페이지를 찾을 수 없습니다|(?:पेज|पृष्ठ) नहीं मिला",
)
ERROR = _any_of(
    r"(?:(?:http )?error )?(?:50[0234] )?(?:(?:internal )?server error|bad gateway|gateway time-?out"
    r"|(?:service|(?:web)?site) (?:is )?(?:temporarily |currently )?unavailable)|(?:http )?error 50[0234]",
    r"(?:(?:we(?:'re| are)|(?:th(?:e|is) |our )?(?:web)?site(?: is)?) )?(?:currently |temporarily |briefly )?"
    r"(?:(?:down|offline|unavailable) for|under(?:going)?|performing|doing) (?:some )?"
    r"(?:scheduled |planned |routine )?maintenance(?: at the moment| right now)?|maintenance mode",
    r"error establishing a database connection|database (?:connection )?(?:error|failed)"
    r"|(?:could not|unable to|cannot) connect to (?:the )?database(?: server)?",
    r"(?:but )?something went wrong|an? (?:unexpected |internal )?error (?:has )?occurred|application error"
    r"|there has been a critical error on (?:this|your) website"
    r"|the website encountered an unexpected error",
    r"wartungsarbeiten|wartungsmodus|interner serverfehler|ein fehler ist aufgetreten"
    r"|fehler beim aufbau einer datenbankverbindung",
    r"(?:(?:le )?site (?:est )?(?:actuellement )?)?en maintenance|maintenance en cours"
    r"|erreur interne du serveur|une erreur est survenue"
    r"|erreur (?:lors )?de (?:la )?connexion à la base de données",
    r"(?:siti?[oe] |estamos )?(?:en mantenimiento|em manutenção|in manutenzione)"
    r"|erro(?:re?)? interno d(?:el|o) serv(?:idor|er)|error al establecer una conexión con la base de datos",
    r"(?:на сайте )?(?:ведутся )?технические работы|внутренняя ошибка сервера|przerwa techniczna",
    r"(?:ただいま|現在)?メンテナンス中(?:です)?|(?:网站|系统)(?:正在)?维护中?|服务器(?:内部)?错误",
    r"(?:서비스|시스템|서버) 점검 ?중(?:입니다)?|الموقع (?:تحت|قيد) الصيانة",
)
SIGN_IN = _any_of(
    r"(?:please |you (?:must|need to) )?(?:sign|log) ?[io]n(?: required| to (?:continue|your account))?",
    r"anmeld(?:en|ung)|einloggen|connexion|se connecter|connectez-vous|inicia(?:r)? sesión|iniciar sessão",
    r"entrar|accedi|inloggen|zaloguj się|giriş yap|вход|войти|ログイン|登录|登入|로그인|تسجيل الدخول",
)

# Every other clause has to have one of these.
APOLOGY = _any_of(
    r"\b(?:oops|whoops|sorry|apolog|inconvenience|patience|try again|check back|(?:be|go) back|back (?:soon"
    r"|shortly|online|to)|home ?(?:page)?$|search$|(?:the|this) (?:page|server|url|link|address)\b"
    r"|administrator|contact (?:us|support)$|error$|maintenance$|nginx|apache|working on it|thank you$)",
    r"entschuldig|leider$|später|startseite|bald wieder|verständnis|désolé|réessayer|accueil|bientôt",
    r"lo sentimos|disculp|más tarde|inicio|volvemos|desculp|mais tarde|inicial|voltamos|spiacenti|riprova",
    r"извините|позже|на главную|申し訳|しばらく|トップ|抱歉|稍后|首页|죄송|잠시 후|홈으로",
)
FORM = _any_of(
    r"password|user ?name|e-?mail|remember me|keep me|(?:sign|log) ?(?:in|up)|account|register|^or$|continue",
    r"welcome back|passwort|benutzername|angemeldet|registr|mot de passe|identifiant|souvenir|compte",
    r"contraseña|usu[aá]rio|correo|senha|utente|wachtwoord|gebruikersnaam|hasło|şifre|пароль|логин",
    r"パスワード|メール|ユーザー|密[码碼]|用户名|[账帳][号號]|비밀번호|아이디|كلمة المرور",
)
STATUS = _any_of(
    r"\bstatus\b|operational|all systems|uptime|incident|outage|maintenance|störung|betriebsbereit",
    r"opérationnel|état d|estado d|operativ|operaciona|статус|稼働|障害|运行正常|状态|정상",
)
"""On a page that tells how a service is doing, an outage is the news."""
