"""What an icon means, judged by the name that its makers gave its file."""

import re
from collections.abc import Iterator

OTHER = "other"
DRAWN = "drawn"
"""The set that is drawn here, and so needs no labels."""

_NAMES = {
    "Save": "save|floppy(-disk|-disc)?|diskette|disk|device-floppy|(document|content)-save|recsave",
    "Save As": "(document-)?save-?as|(content-)?save-edit|save-pen|disk--pencil",
    "Open": "(document-|file-)?open|folder(-horizontal)?(-open(ed)?)?|(open-)?file-folder"
    "|open(ed)?-folder|file-directory|blue-folder(-horizontal)?(-open)?|folders|folder-closed",
    "New": "file|document|page|page-white|(document|file|page)-(blank|empty|new|add|-?plus)"
    "|(new|add)-(file|document)|newdoc|note-add|file-earmark(-plus)?|page-white-add|blue-document"
    "|doc|document-text|file-(text|lines|document|addition|plus-corner|circle-plus)|text-document"
    "|description",
    "New Folder": "(blue-)?folder(-simple)?-(new|add|-?plus)|(new|add|create-new)-folder",
    "Print": "(document-)?print|printer(-color|-empty|-medium|-monochrome)?|printdefault"
    "|print-text",
    "Cut": "(edit-|content-)?cut(-red)?|scissors?(-blue|-cut)?",
    "Copy": "(edit-|content-|file-|document-|page-|page-white-)?copy(-simple)?|documents(-text)?"
    "|files|duplicate|document-duplicate|clone|file-multiple|multiple-file|docs",
    "Paste": "(edit-|content-|clipboard-|page-|page-white-)?paste(-plain|-clipboard)?"
    "|clipboard(-text|-empty|-paste-document-text)?|clipboard-(list|notes)|empty-clipboard"
    "|assignment",
    "Undo": "(edit-|arrow-)?undo(-left)?|arrow-back-up|arrow-u-?(turn|up|)-left"
    "|arrow-curve-180-left|arrow-hook-up-left|arrow-go-back|arrow-return-180-left|rollback|revert"
    "|arrow-turn-up-left|arrow-return-left|corner-up-left",
    "Redo": "(edit-|arrow-)?redo|undo-right|arrow-forward-up|arrow-u-?(turn|up|)-right|arrow-curve"
    "|arrow-hook-up-right|arrow-go-forward|arrow-return|arrow-turn-up-right|arrow-return-right"
    "|corner-up-right",
    "Delete": "(edit-)?delete(-bin)?|trash(-?can|-bin|-simple)?|(user-)?trash-full|user-trash"
    "|bin(-closed|-empty|-metal|-full|-metal-full)?|wastebasket|garbage|recycle-bin"
    "|delete-(forever|five|bin-[0-9])|trash-circle",
    "Search": "(system-)?search|(edit-)?find|magnif(y|ier|ying-glass)(-left|-medium|-zoom)?|zoom"
    "|magnifying-glass-tilted-(left|right)|binoculars?|searchdialog"
    "|(search|magnifying-glass)-(circle|square)",
    "Zoom In": "(magnifier-)?zoom-?in|(magnify|magnifying-glass|search|zoom)-plus|loop-plus",
    "Zoom Out": "(magn?ifier-)?zoom-?out|(magnify|magnifying-glass|search|zoom)-minus|loop-minus",
    "Close": ""
    "((window-)?close|x|x-?mark|times|dismiss|cancel|multiply|cross-mark)(-circle|-square|-button|-script)?"
    "|circle-(x|xmark|close)|process-stop|chrome-close|close-small|clear|square-x(mark)?"
    "|cross-circle|octagon-x|big-x",
    "Add": "((list-)?add|plus)(-circle|-square|-box|-button)?|(circle|square)-plus|circle-add"
    "|plus-small",
    "Remove": "(minus|subtract|dash)(-circle|-square|-box|-button)?|(circle|square)-minus"
    "|remove-circle|chrome-minimize|window-minimi[sz]e|minus-small|horizontal-rule",
    "OK": "(check|check-?mark|tick|done|ok|accept)(-circle)?|circle-check|check-small|correct"
    "|success",
    "Edit": "edit|pencil(-simple)?|mode-edit|edit-pencil|pencil-square|pen-to-square|square-pen"
    "|(file|document|note)-(edit|pen|pencil)|memo|create|compose|write|(pen|pencil|edit)-circle"
    "|edit-pen|pen-square",
    "Settings": "settings?|cogs?|gears?(-six)?|cog-6-tooth|preferences-system|emblem-system"
    "|wrench(-screwdriver)?|sliders(-horizontal)?|adjustments|tune|applications-system"
    "|settings?-(applications|box|square)|cog-box|spanner|cogwheel|config(ure|uration)?|options"
    "|tuning|adjustments-horizontal|settings-cog|sliders-(vertical|v|h)|screwdriver-wrench"
    "|hammer-and-wrench|gear-circle|build|tools?",
    "Refresh": "(view-|arrow-)?refresh(-cw|-ccw)?|reload|sync|arrow-sync|arrows-(clockwise|rotate)"
    "|arrow-clockwise|arrow-path|autorenew|renew|rotate-cw|arrow-circle-double(-135)?"
    "|counterclockwise-arrows-button|cached|update|synchronize|(refresh|sync|reload)-circle"
    "|arrows?-spin|arrow-repeat|restart",
    "Home": "(go-)?home|house(-door|-simple|-chimney)?|cottage|home-(circle|[0-9])",
    "Back": "(arrow|chevron|angle)-left|left-arrow|arrow-back|go-previous|arrow-180(-medium)?"
    "|arrow-(left-circle|circle-left)|navigation-180|(circle|square)-(arrow|chevron)-left"
    "|(arrow|chevron)-left-(square|box|long|small)"
    "|(arrow|chevron)-(big|long|thick|small|compact|square)-left"
    "|(chevron|angle)-(left-circle|circle-left)|left(-small|-circle|-square|-c)?"
    "|keyboard-backspace",
    "Forward": "(arrow|chevron|angle)-right|right-arrow|arrow-forward|go-next|arrow-000-medium"
    "|arrow-(right-circle|circle-right)|(circle|square)-(arrow|chevron)-right"
    "|(arrow|chevron)-right-(square|box|long|small)"
    "|(arrow|chevron)-(big|long|thick|small|compact|square)-right"
    "|(chevron|angle)-(right-circle|circle-right)|right(-small|-circle|-square|-c)?",
    "Up": "(arrow|chevron|angle|caret)-up|up-arrow|arrow-upward|go-up|arrow-090(-medium)?"
    "|arrow-(up-circle|circle-up)|navigation-090|(circle|square)-(arrow|chevron)-up"
    "|(arrow|chevron)-up-(square|box|long|small)"
    "|(arrow|chevron)-(big|long|thick|small|compact|square)-up"
    "|(chevron|angle)-(up-circle|circle-up)|up(-small|-circle|-square|-c)?|expand-less"
    "|arrow-(drop-up|top)",
    "Down": "(arrow|chevron|angle|caret)-down|down-arrow|arrow-downward|go-down|arrow-drop-down"
    "|arrow-270(-medium)?|arrow-(down-circle|circle-down)|navigation-270"
    "|(circle|square)-(arrow|chevron)-down|(arrow|chevron)-down-(square|box|long|small)"
    "|(arrow|chevron)-(big|long|thick|small|compact|square)-down"
    "|(chevron|angle)-(down-circle|circle-down)|down(-small|-circle|-square|-c)?|expand-more"
    "|arrow-bottom",
    "Menu": "menu|hamburger-menu|menu-(hamburger|burger)|bars|three-bars|line-horizontal-3|navicon",
    "More": ""
    "(more|dots|ellipsis|dots-three|three-dots|kebab|overflow-menu|menu-dots)(-horiz|-vert|-horizontal|-vertical|-h|-v)?"
    "|(dots|ellipsis(-horizontal|-vertical)?)-(circle|square)|dots-[xy]"
    "|options-(horizontal|vertical)",
    "Help": "(help|question(-mark)?)(-circle|-square|-frame|-white|-button)?"
    "|circle-(help|question)|help-browser|helpindex|red-question-mark|life-?(buoy|ring|saver)"
    "|(ring-)?buoy|(chat|comment|message|badge)-question|(help|question)-(octagon|diamond)"
    "|(circle|white)-question-mark|faq",
    "Information": "(info|information)(-circle|-square|-frame|-white|-button)?|circle-info"
    "|info-octagon|badge-info|circle-information",
    "Warning": "(dialog-)?warning(-triangle)?|(alert|exclamation|danger)-triangle"
    "|triangle-(alert|exclamation)|alert|danger|caution|attention|triangle-warning"
    "|(alert|warning|exclamation)-(circle|square|octagon|diamond|rhombus)"
    "|(circle|octagon)-(alert|warning|exclamation)"
    "|(comment|message|chat)-(warning|alert|exclamation)",
    "Filter": "filter(-list)?|funnel(-simple)?|formfiltered|datafilterstandardfilter|list-filter"
    "|filter-(circle|square)",
    "Sort": ""
    "sort(-?ascending|-?descending|-asc|-desc|-alpha(bet)?(-down|-up|-asc|-descending)?|-amount-(down|up|asc|desc))?"
    "|arrow-sort|arrows-sort|arrow-down-a-z|sort-by-alpha"
    "|arrow-(down|up)-(narrow-wide|wide-narrow|short-wide|wide-short|a-z|z-a|1-9|9-1)"
    "|sort-(numeric-(down|up)|vertical)|alphabetical-sorting|arrows?-(up-down|down-up)"
    "|swap-vert(ical)?",
    "Download": "(arrow-)?download(-simple)?|arrow-down-tray|cloud-download|cloud-(arrow-)?down"
    "|download-cloud|tray-arrow-down|arrow-down-to-line",
    "Upload": "(arrow-)?upload(-simple)?|arrow-up-tray|cloud-upload|cloud-(arrow-)?up|upload-cloud"
    "|tray-arrow-up|arrow-up-from-(line|bracket)",
    "Share": "share(-android|-nodes|-network|-variant|-social)?",
    "Mail": "e?-?mail|envelope(-simple)?|letter|sendmail|mail-message-new|internet-mail"
    "|(mail|envelope)-(open|closed|unread|read)",
    "Send": "send|paper-?(air)?plane(-tilt|-right)?|send-plane|send-horizontal",
    "Attach": "(mail-)?attach(ment|-file)?|paper-?clip",
    "Link": "link(-simple)?|chain|inserthyperlink|hyperlink|link-(h|chain)",
    "Calendar": "calendar(-blank|-month|-days?|-today|-ltr|-date)?|date|(x-)?office-calendar"
    "|calender|date-range|event|today|calendar-(range|event|grid|dot|week)"
    "|(blank|tear-off)-calendar",
    "Clock": "clock(-hour-4)?|time|schedule|history|clock-(circle|[0-9]+|three|five|eight|nine)"
    "|circle-clock",
    "User": "(user|person|account)(-circle)?|profile|bust-in-silhouette|circle-user"
    "|user-(suit|red)|avatar|user-(avatar|square|business|tie)|account-box|profile-circle",
    "Lock": "lock(-closed|-simple|ed)?|padlock|lock-(keyhole|locked|password)",
    "Unlock": "unlock(ed)?|lock-(open|unlock(ed)?|simple-open)|lock-keyhole-open",
    "Favorite": "star(-empty)?|star-(full|circle)",
    "Like": "heart|red-heart|thumbs?-up|like|thumbsup|heart-(circle|suit)"
    "|(blue|black|green|yellow|white)-heart",
    "Bookmark": "bookmark(-simple)?",
    "Notifications": "bell(-simple)?|notifications|notification(-bell)?|bell-(ring|ringing)",
    "Show": "eye(-open)?|visibility|eye-show|view|visible|show|preview-open",
    "Hide": "eye-(off|slash|hide)|visibility-off|hide|hidden|invisible|view-off",
    "Play": "(player-|control-|media-)?play(-arrow|-circle|-blue|-button)?|media-playback-start"
    "|(circle|button)-play|play-square|triangle-right",
    "Pause": "(player-|control-|media-playback-|media-)?pause(-circle|-blue|-button)?"
    "|(circle|square)-pause",
    "Stop": "(player|control|media-playback|media)-stop(-blue|-square)?|stop-(circle|button)"
    "|circle-stop|square-stop|(black-(large|medium)|blue|red|green)-square",
    "Maximize": "(window|chrome)-maximize|square|crop-square",
    "Restore": "(window|chrome)-restore",
    "First": "(page-|go-|resultset-|chevron-)first|first-page|firstrecord"
    "|skip-(back(ward)?|previous|start)|(player|media)-skip-back(ward)?|step-backward"
    "|control-start(-blue)?|control-stop-180|skip-prev(ious-circle)?|step-back|backward-step"
    "|previous-track|last-track-button|arrow-left-to-line|arrow-bar-to-left|arrow-to-left"
    "|fast-backward",
    "Last": "(page-|go-|resultset-|chevron-)last|last-page|lastrecord|skip-(forward|next|end)"
    "|(player|media)-skip-forward|step-forward|control-end(-blue)?|skip-(next|forward)-circle"
    "|forward-(step|end)|next-track(-button)?|arrow-right-to-line|arrow-bar-to-right"
    "|arrow-to-right",
    "Bold": "(format-text-|format-|text-b?|type-|edit-|font-)?bold|text-b|bold-square",
    "Italic": "(format-text-|format-|text-|type-|edit-|font-)?italic|italic-square",
    "Underline": "(format-text-|format-|text-|type-|edit-)?underlined?",
    "Align Left": "(text-|format-)?align-left|format-justify-left|text-left|edit-alignment"
    "|leftpara|align-text-left|text-align-start",
    "Center": "(text-|format-)?align-center|format-justify-center|text-center"
    "|edit-alignment-center|centerpara|align-text-center",
    "Align Right": "(text-|format-)?align-right|format-justify-right|text-right|rightpara"
    "|edit-alignment-right|align-text-right|text-align-end",
    "Justify": "(text-|format-)?align-justif(y|ied)|format-justify-fill|edit-alignment-justify"
    "|text-justify|align-text-both",
    "List": "(text-|format-)?list-(bullets?|bulleted|ul|unordered)|defaultbullet|edit-list"
    "|(bullet|unordered)-list",
    "Full Screen": "(view-)?full-?screen(-maximize)?|arrows-(out|maximize|pointing-out)|arrow-out"
    "|expand(-arrows)?|arrows?-expand|screen-full|fit-screen|enlarge|crop-free|zoom-out-map"
    "|open-in-full",
    "Picture": "image|picture|photo|framed-picture|image-x-generic|gallery|pic",
    "Camera": "camera(-photo)?|photo-camera|camera-retro",
    "Cart": "(shopping-)?cart(-simple|-shopping)?",
    "Phone": "phone-call|call|telephone(-receiver)?|phone-(enabled|telephone)",
    "Comment": "comment|chat(-bubble)?|message(-square|-circle)?|speech-balloon|chatbubble|sms"
    "|(chat|comment|message)-(dots|text|square)|chat-circle(-dots)?|(speech|text)-bubble",
    "Volume": "volume(-up|-high|-loud)?|speaker-(high|wave|high-volume|volume)|audio-volume-high"
    "|volume-(full|max|medium)|sound(-on|-up)?",
    "Power": "power(-off|-button|-settings-new)?|shutdown|control-power|poweroff|shut-down"
    "|power-(standby|circle)|(circle|button)-power",
    "Log Out": "log-?out|sign-?out|exit|door-(out|open-out)|system-log-out"
    "|arrow-right-from-bracket|door-exit|leave",
    "Crop": "crop(-simple)?",
}
MEANINGS = [*_NAMES, OTHER]
_FAMILIAR = re.compile(
    "keyboard|calculator|battery(-full)?|terminal|console|shield(-check)?|eject|broom|eraser|brush"
    "|backspace|mouse|microphone|mic|monitor|computer|hard-?drive|drive|disc|cd|music|table|database"
    "|(bar|pie)-chart|globe|key|tag|flag|pin|book|bug|sun|moon|cloud|palette|flip-horizontal"
)
"""Pictures that screens often show and that have none of the meanings, though some look alike."""

_SHADED = {
    None: "sort|edit(-outline)?|share|menu|stop|start|align-(left|center|right)|document-plus"
    "|edit-delete|.*-broken",
    "Save": "disk-black|media-floppy|action-save|floppy-.*|disquete-.*|kfloppy|70a009|bb-dsk-",
    "Save As": "file-save-as",
    "Open": "folder-(black|blue|green|red|page(-white)?|vertical-(open|document)|visiting)"
    "|(blue-)?folder-open-document(-text)?|fileopen|openfold|project-open|folder-?0?[123]"
    "|70a00[123]|bb-fldr-|fancy-folder-.*|blue-folder-seth.*"
    "|folder-(grey|yellow(-open)?|documents)",
    "New": "filenew|new|70a006|page-new|dragfile",
    "Print": "printer-network|fileprint|action-print|laserprinter|printer1|printer-(anton|nicu).*"
    "|etiquette-printer-01",
    "Cut": "editcut|scissors-.*",
    "Copy": "document-copies|page-white-stack|(blue-)?documents(-stack|-text)?|editcopy",
    "Paste": "paste-word|clipboard-(invoice|paste-image|paste-word)|editpaste|action-paste"
    "|clipboard-01|70a007|klipper-dock",
    "Undo": "arrow-(turn-(180-)?left|curve-180|return-180)",
    "Redo": "arrow-(turn(-right)?|curve-000-left)",
    "Delete": "bin-recycle|edittrash|trashcan-(empty|full)|gnome-fs-trash-.*|70a01[34]|bb-trsh-.*",
    "Search": "page-(white-)?(magnify|find)|document-search-result|filefind|viewmag|70a015"
    "|magnify?ing-glass-(?!tom).*|magnificator|lens-lente-.*|binoculars-.*",
    "Zoom In": "viewmag[+]",
    "Zoom Out": "viewmag-",
    "Close": "cross(-circle|-circle-frame|-button|-script|-octagon|-white)?|button-cancel"
    "|fileclose|action-stop|bb-stop-",
    "Add": "plus-(circle-frame|light-blue|octagon|white)|edit-add",
    "Remove": "delete|minus-(circle-frame|octagon|white)|edit-remove",
    "OK": "accept-button|tick-(button|circle-frame|light-blue|red|white)|apply|button-ok"
    "|icon-accept",
    "Edit": "(page|page-white|note)-edit|edit-button|((blue-)?document|notebook)--pencil"
    "|accessories-text-editor|70a010|pencil-benji.*",
    "Settings": "gear-in|setting-tools|wrench-orange",
    "Refresh": "update|arrow-(refresh-small|rotate-clockwise|circle(-315)?)|action-refresh(-blue)?"
    "|bb-reload-",
    "Home": "gohome|(kfm|icon)-home|home(0|4|9|12|14)|house-(christoph|fudriot|juliane).*|70a019"
    "|bb-home-",
    "Back": "1leftarrow|action-back|bb-back-",
    "Forward": "arrow|navigation|1rightarrow|action-forward|bb-forward-",
    "Up": "1uparrow",
    "Down": "1downarrow",
    "Help": "question-(balloon|octagon)",
    "Warning": "error|exclamation-(button|diamond|frame)|messagebox-warning|icon-alert",
    "Sort": "sort-(asc|desc)-az|sort-(incr|decrease)",
    "Download": "inbox-download|download-cloud",
    "Upload": "inbox-upload|upload-(for-)?cloud",
    "Mail": "e?mail-(open|air|yellow|red|green|black)|new-email|mail-generic|icon-e?mail|70a00[45]"
    "|bb-mail-?|envelope?-.*01",
    "Attach": "paper-clip-small|70a022|icon-attachment",
    "Clock": "clock-(15|45|red)",
    "Lock": "encrypted|icon-padlock|padlock-(aj|silhouette).*",
    "Unlock": "decrypted|padlock-unlocked.*",
    "Like": "heart-empty|emblem-favorite",
    "Play": "control",
    "First": "arrow-stop-180|player-start",
    "Last": "arrow-stop|control-skip|player-end",
    "Align Left": "leftjust",
    "Center": "centrejust",
    "Align Right": "rightjust",
    "Justify": "text-align-justity|text-block",
    "Full Screen": "application-resize-full|slideshow-full-screen|arrow-resize-045",
    "Picture": "picture-sunset",
    "Camera": "camera-black",
    "Phone": "phone-(handset|vintage)",
    "Comment": "balloon|comment-white|internet-group-chat",
    "Volume": "sound(-low)?",
    "Crop": "transform-crop",
}
"""The shaded sets are few and so count for much. These are their names for what they picture."""
SHADED_SETS = ("tango", "silk", "fugue", "fatcow", "mini", "bwidget", "clipart")

_BY_SET = {
    ("fugue", "control-stop"): "Last",
    ("fugue", "exclamation"): "Warning",
    ("sap", "decline"): "Close",
    ("sap", "less"): "Remove",
    ("sap", "nav-back"): "Back",
    ("sap", "action-settings"): "Settings",
    ("sap", "overflow"): "More",
    ("colibre", "edit"): None,
    ("colibre", "delete"): "Close",
    ("colibre", "editdoc"): "Edit",
    ("colibre", "refresh"): "Refresh",
    ("colibre", "justifypara"): "Justify",
    ("tango", "list-remove"): "Remove",
    ("bwidget", "error"): "Close",
}
"""Names that a set uses in a sense of its own."""
_ODD_CLIP_ART = "bars bookmark checkmark comment control copy cut delete error image link message"
_ODD_CLIP_ART += " power revert rotate-cw shutdown sound tool"
_BY_SET |= {("clipart", name): None for name in _ODD_CLIP_ART.split()}

MIRRORED = {
    "Undo": "Redo",
    "Back": "Forward",
    "First": "Last",
    "Align Left": "Align Right",
}
MIRRORED |= {after: before for before, after in MIRRORED.items()}
_TWO_SIDED = (
    "Save,Print,Cut,Copy,Paste,Delete,Search,Zoom In,Zoom Out,Settings,Refresh,Home,Open,Filter,"
    "Attach,Link,Lock,Unlock,Edit,Cart,Comment,Picture,Camera,Close,Up,Down"
)
MIRRORED |= {same: same for same in _TWO_SIDED.split(",")}
"""What a picture means when it is seen in a mirror."""

TURNED = {"Up": "Back", "Back": "Down", "Down": "Forward", "Forward": "Up"}
"""What a picture means after a quarter turn to the left."""
SPINNING = frozenset({"Cut", "Attach", "Link", "Settings", "Refresh", "Full Screen"})
"""Meanings that are drawn at any angle."""

SOLID = frozenset(
    "Save,Open,New,Print,Copy,Paste,Delete,Home,Mail,Calendar,Lock,Unlock,Camera,Picture,Filter,"
    f"Search,Zoom In,Zoom Out,Edit,Cut,Settings,Attach,Cart,User,Notifications,{OTHER}".split(",")
)
"""Things, which may be drawn at a slant and with depth. A sign's direction is part of it."""
FRAMED = frozenset(
    "Bold,Italic,Underline,Align Left,Center,Align Right,Justify,Full Screen,Sort,Search,Edit,"
    f"Settings,Warning,Help,Information,Refresh,{OTHER}".split(",")
)
"""Meanings that stay the same on a page, in a window or on a monitor."""
PRINTED = frozenset({"Delete", "Paste", "Copy", "Open", "Mail", "Print", "Save", "Comment", OTHER})
"""Things whose face may have lines or a pattern on it."""

BADGED = {"New": "New", "Open": "New Folder", "Mail": "Mail"}
"""What a picture means with a plus or a star in its corner."""

_STYLE = re.compile(
    r"^(baseline|round|sharp|outline|twotone|bxs?|md|ios|lc|interface)-(?=.)"
    r"|-(0?[12]|1[026]|2[048]|32|48|\d+px|o|f|alt|line|fill(ed)?|solid|outlined?|regular|light|thin"
    r"|bold(?<!text-bold)(?<!format-bold)(?<!type-bold)(?<!edit-bold)(?<!font-bold)|duotone"
    r"|two-?tone|linear|broken|round(ed)?|sharp|flat|remix|stroke|one|two|lg|sm|md|big|large"
    r"|symbolic)$"
)
_PATTERNS = {meaning: re.compile(names) for meaning, names in _NAMES.items()}
_RELATED = """
pen next previous left right undo back return reply rotate repeat loop restart update minimize
expand fullscreen cancel remove clear error alert stop people users glass tool tools bubble triangle
play arrows chevrons justify align dot drag grip rectangle window checkbox cross number numeric
digit alpha currency dollar euro yen percent hash heading equal divide cabin hut barn contact
contacts portrait patient admin alarm oclock thirty like favorite reset repair maintenance construct
services forum conversation messages comments chats chatbubbles bookmarks images notepad order
survey task export import install login enter launch support unknown ban block forbid forbidden
prohibited preview reorder sorting repost retweet cycle
"""
_KEYWORDS = frozenset(re.findall("[a-z]+", " ".join((*_NAMES.values(), _RELATED))))
_BADGED = re.compile(
    r"(file|folder|user|calendar|mail|email|image|table|database|clipboard|bell|lock|page|document"
    r"|printer|cart|filter|bookmark|message|comment|camera|home|star|link|application|book)"
    r"--?(off|x|minus|remove|delete|check|lock|star|heart|settings|cog|key|alert|error|exclamation"
    r"|code|cloud|zip|music|audio|video|user|share|clock|sync|info|question|cancel|up|upload)"
)


def _ever_plainer(name: str) -> Iterator[str]:
    """The name, and then what is left of it as each word for its style is taken off."""
    yield name
    if (plainer := _STYLE.sub("", name)) != name:
        yield from _ever_plainer(plainer)


def _plainest(name: str) -> str:
    return list(_ever_plainer(name.lower().replace("_", "-")))[-1]


def is_familiar(name: str) -> bool:
    return bool(_FAMILIAR.fullmatch(_plainest(name)))


def subject_of(name: str) -> str:
    """What is pictured. Makers put that first, as in "flag-blue"."""
    return _plainest(name).partition("-")[0]


def meaning_of(icon_set: str, name: str) -> str | None:
    """None where the name is too close to a meaning to count as either it or another."""
    name = name.lower().replace("_", "-")
    if (icon_set, name) in _BY_SET:
        return _BY_SET[icon_set, name]
    if is_familiar(name):
        return OTHER
    for meaning, names in _SHADED.items():
        if icon_set in SHADED_SETS and re.fullmatch(names, name):
            return meaning
    for plainer in _ever_plainer(name):
        for meaning, pattern in _PATTERNS.items():
            if pattern.fullmatch(plainer):
                return meaning
    unrelated = _KEYWORDS.isdisjoint(re.findall("[a-z]+", plainer))
    return OTHER if _BADGED.fullmatch(plainer) or (unrelated and len(plainer) > 2) else None
