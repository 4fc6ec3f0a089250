"""What an icon means, judged by the name that its makers gave its file."""

import re

OTHER = "other"

_NAMES = {
    "Save": "save|floppy(-disk|-disc)?|diskette|disk|device-floppy|(document|content)-save|recsave",
    "Save As": "(document-)?save-?as|(content-)?save-edit|save-pen|disk--pencil",
    "Open": "(document-|file-)?open|folder(-horizontal)?(-open(ed)?)?|(open-)?file-folder"
    "|open(ed)?-folder|file-directory|blue-folder(-horizontal)?(-open)?",
    "New": "file|document|page|page-white|(document|file|page)-(blank|empty|new|add|-?plus)"
    "|(new|add)-(file|document)|newdoc|note-add|file-earmark(-plus)?|page-white-add|blue-document",
    "New Folder": "(blue-)?folder(-simple)?-(new|add|-?plus)|(new|add|create-new)-folder",
    "Print": "(document-)?print|printer(-color|-empty|-medium|-monochrome)?|printdefault",
    "Cut": "(edit-|content-)?cut(-red)?|scissors?(-blue|-cut)?",
    "Copy": "(edit-|content-|file-|document-|page-|page-white-)?copy(-simple)?|documents(-text)?"
    "|files|duplicate|document-duplicate",
    "Paste": "(edit-|content-|clipboard-|page-|page-white-)?paste(-plain|-clipboard)?"
    "|clipboard(-text|-empty|-paste-document-text)?",
    "Undo": "(edit-|arrow-)?undo(-left)?|arrow-back-up|arrow-u-?(turn|up|)-left"
    "|arrow-curve-180-left"
    "|arrow-hook-up-left|arrow-go-back|arrow-return-180-left",
    "Redo": "(edit-|arrow-)?redo|undo-right|arrow-forward-up|arrow-u-?(turn|up|)-right|arrow-curve"
    "|arrow-hook-up-right|arrow-go-forward|arrow-return",
    "Delete": "(edit-)?delete(-bin)?|trash(-?can|-bin|-simple)?|(user-)?trash-full|user-trash"
    "|bin(-closed|-empty|-metal|-full|-metal-full)?|wastebasket|garbage|recycle-bin",
    "Search": "(system-)?search|(edit-)?find|magnif(y|ier|ying-glass)(-left|-medium|-zoom)?|zoom"
    "|magnifying-glass-tilted-(left|right)|binoculars?|searchdialog",
    "Zoom In": "(magnifier-)?zoom-?in|(magnify|magnifying-glass|search|zoom)-plus",
    "Zoom Out": "(magn?ifier-)?zoom-?out|(magnify|magnifying-glass|search|zoom)-minus",
    "Close": "((window-)?close|x|x-?mark|times|dismiss|cancel|multiply|cross-mark)"
    "(-circle|-square|-button|-script)?|circle-(x|xmark|close)|process-stop|chrome-close",
    "Add": "((list-)?add|plus)(-circle|-square|-box|-button)?|(circle|square)-plus",
    "Remove": "(minus|subtract|dash)(-circle|-square|-box|-button)?|(circle|square)-minus"
    "|remove-circle|chrome-minimize|window-minimi[sz]e",
    "OK": "(check|check-?mark|tick|done|ok|accept)(-circle)?|circle-check",
    "Edit": "edit|pencil(-simple)?|mode-edit|edit-pencil|pencil-square|pen-to-square|square-pen"
    "|(file|document|note)-(edit|pen|pencil)|memo",
    "Settings": "settings?|cogs?|gears?(-six)?|cog-6-tooth|preferences-system|emblem-system"
    "|wrench(-screwdriver)?|sliders(-horizontal)?|adjustments|tune|applications-system"
    "|settings?-(applications|box|square)|cog-box",
    "Refresh": "(view-|arrow-)?refresh(-cw|-ccw)?|reload|sync|arrow-sync|arrows-(clockwise|rotate)"
    "|arrow-clockwise|arrow-path|autorenew|renew|rotate-cw|arrow-circle-double(-135)?"
    "|counterclockwise-arrows-button",
    "Home": "(go-)?home|house(-door|-simple|-chimney)?",
    "Back": "(arrow|chevron|angle)-left|left-arrow|arrow-back|go-previous|arrow-180(-medium)?"
    "|arrow-(left-circle|circle-left)|navigation-180",
    "Forward": "(arrow|chevron|angle)-right|right-arrow|arrow-forward|go-next|arrow-000-medium"
    "|arrow-(right-circle|circle-right)",
    "Up": "(arrow|chevron|angle|caret)-up|up-arrow|arrow-upward|go-up|arrow-090(-medium)?"
    "|arrow-(up-circle|circle-up)|navigation-090",
    "Down": "(arrow|chevron|angle|caret)-down|down-arrow|arrow-downward|go-down|arrow-drop-down"
    "|arrow-270(-medium)?|arrow-(down-circle|circle-down)|navigation-270",
    "Menu": "menu|hamburger-menu|menu-(hamburger|burger)|bars|three-bars|line-horizontal-3",
    "More": "(more|dots|ellipsis|dots-three|three-dots|kebab|overflow-menu|menu-dots)"
    "(-horiz|-vert|-horizontal|-vertical|-h|-v)?",
    "Help": "(help|question(-mark)?)(-circle|-square|-frame|-white|-button)?|circle-(help|question)"
    "|help-browser|helpindex|red-question-mark",
    "Information": "(info|information)(-circle|-square|-frame|-white|-button)?|circle-info",
    "Warning": "(dialog-)?warning(-triangle)?|(alert|exclamation|danger)-triangle"
    "|triangle-(alert|exclamation)",
    "Filter": "filter(-list)?|funnel(-simple)?|formfiltered|datafilterstandardfilter",
    "Sort": "sort(-?ascending|-?descending|-asc|-desc|-alpha(bet)?(-down|-up|-asc|-descending)?"
    "|-amount-(down|up|asc|desc))?|arrow-sort|arrows-sort|arrow-down-a-z|sort-by-alpha",
    "Download": "(arrow-)?download(-simple)?|arrow-down-tray|cloud-download",
    "Upload": "(arrow-)?upload(-simple)?|arrow-up-tray|cloud-upload",
    "Share": "share(-android|-nodes|-network|-variant|-social)?",
    "Mail": "e?-?mail|envelope(-simple)?|letter|sendmail|mail-message-new|internet-mail",
    "Send": "send|paper-?(air)?plane(-tilt|-right)?|send-plane",
    "Attach": "(mail-)?attach(ment|-file)?|paper-?clip",
    "Link": "link(-simple)?|chain|inserthyperlink|hyperlink",
    "Calendar": "calendar(-blank|-month|-days?|-today|-ltr|-date)?|date|(x-)?office-calendar",
    "Clock": "clock(-hour-4)?|time|schedule|history",
    "User": "(user|person|account)(-circle)?|profile|bust-in-silhouette|circle-user"
    "|user-(suit|red)",
    "Lock": "lock(-closed|-simple|ed)?|padlock",
    "Unlock": "unlock(ed)?|lock-(open|unlock(ed)?|simple-open)",
    "Favorite": "star(-empty)?",
    "Like": "heart|red-heart|thumbs?-up",
    "Bookmark": "bookmark(-simple)?",
    "Notifications": "bell(-simple)?|notifications",
    "Show": "eye(-open)?|visibility|eye-show",
    "Hide": "eye-(off|slash|hide)|visibility-off",
    "Play": "(player-|control-|media-)?play(-arrow|-circle|-blue|-button)?|media-playback-start",
    "Pause": "(player-|control-|media-playback-|media-)?pause(-circle|-blue|-button)?",
    "Stop": "(player|control|media-playback|media)-stop(-blue|-square)?|stop-(circle|button)"
    "|circle-stop",
    "Maximize": "(window|chrome)-maximize|square|crop-square",
    "Restore": "(window|chrome)-restore",
    "First": "(page-|go-|resultset-|chevron-)first|first-page|firstrecord"
    "|skip-(back(ward)?|previous"
    "|start)|(player|media)-skip-back(ward)?|step-backward|control-start(-blue)?|control-stop-180",
    "Last": "(page-|go-|resultset-|chevron-)last|last-page|lastrecord|skip-(forward|next|end)"
    "|(player|media)-skip-forward|step-forward|control-end(-blue)?",
    "Bold": "(format-text-|format-|text-b?|type-|edit-|font-)?bold|text-b",
    "Italic": "(format-text-|format-|text-|type-|edit-|font-)?italic",
    "Underline": "(format-text-|format-|text-|type-|edit-)?underlined?",
    "Align Left": "(text-|format-)?align-left|format-justify-left|text-left|edit-alignment"
    "|leftpara",
    "Center": "(text-|format-)?align-center|format-justify-center|text-center|edit-alignment-center"
    "|centerpara",
    "Align Right": "(text-|format-)?align-right|format-justify-right|text-right|rightpara"
    "|edit-alignment-right",
    "Justify": "(text-|format-)?align-justif(y|ied)|format-justify-fill|edit-alignment-justify",
    "List": "(text-|format-)?list-(bullets?|bulleted|ul|unordered)|defaultbullet|edit-list",
    "Full Screen": "(view-)?full-?screen(-maximize)?|arrows-(out|maximize|pointing-out)|arrow-out",
    "Picture": "image|picture|photo|framed-picture|image-x-generic",
    "Camera": "camera(-photo)?|photo-camera",
    "Cart": "(shopping-)?cart(-simple|-shopping)?",
    "Phone": "phone-call|call|telephone(-receiver)?",
    "Comment": "comment|chat(-bubble)?|message(-square|-circle)?|speech-balloon",
    "Volume": "volume(-up|-high|-loud)?|speaker-(high|wave|high-volume|volume)|audio-volume-high",
    "Power": "power(-off|-button|-settings-new)?|shutdown|control-power",
    "Log Out": "log-?out|sign-?out|exit|door-(out|open-out)|system-log-out",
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
    "Save": "disk-black|media-floppy",
    "Save As": "file-save-as",
    "Open": "folder-(black|blue|green|red|page(-white)?|vertical-(open|document)|visiting)"
    "|(blue-)?folder-open-document(-text)?",
    "Print": "printer-network",
    "Copy": "document-copies|page-white-stack|(blue-)?documents(-stack|-text)?",
    "Paste": "paste-word|clipboard-(invoice|paste-image|paste-word)",
    "Undo": "arrow-(turn-(180-)?left|curve-180|return-180)",
    "Redo": "arrow-(turn(-right)?|curve-000-left)",
    "Delete": "bin-recycle",
    "Search": "page-(white-)?(magnify|find)|document-search-result",
    "Close": "cross(-circle|-circle-frame|-button|-script|-octagon|-white)?",
    "Add": "plus-(circle-frame|light-blue|octagon|white)",
    "Remove": "delete|minus-(circle-frame|octagon|white)",
    "OK": "accept-button|tick-(button|circle-frame|light-blue|red|white)",
    "Edit": "(page|page-white|note)-edit|edit-button|((blue-)?document|notebook)--pencil"
    "|accessories-text-editor",
    "Settings": "gear-in|setting-tools|wrench-orange",
    "Refresh": "update|arrow-(refresh-small|rotate-clockwise|circle(-315)?)",
    "Forward": "arrow|navigation",
    "Help": "question-(balloon|octagon)",
    "Warning": "error|exclamation-(button|diamond|frame)",
    "Sort": "sort-(asc|desc)-az",
    "Download": "inbox-download|download-cloud",
    "Upload": "inbox-upload|upload-(for-)?cloud",
    "Mail": "e?mail-(open|air|yellow|red|green|black)|new-email",
    "Attach": "paper-clip-small",
    "Clock": "clock-(15|45|red)",
    "Like": "heart-empty|emblem-favorite",
    "Play": "control",
    "First": "arrow-stop-180",
    "Last": "arrow-stop|control-skip",
    "Justify": "text-align-justity",
    "Full Screen": "application-resize-full|slideshow-full-screen|arrow-resize-045",
    "Picture": "picture-sunset",
    "Camera": "camera-black",
    "Phone": "phone-(handset|vintage)",
    "Comment": "balloon|comment-white|internet-group-chat",
    "Volume": "sound(-low)?",
    "Crop": "transform-crop",
}
"""The shaded sets are few and so count for much. These are their names for what they picture."""
_SHADED_SETS = ("tango", "silk", "fugue", "fatcow")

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
}
"""Names that a set uses in a sense of its own."""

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
_RELATED = (
    "pen next previous left right undo back return reply rotate repeat loop restart update minimize"
    " expand fullscreen cancel remove clear error alert stop people users glass tool tools bubble"
    " triangle play arrows chevrons justify align dot drag grip rectangle window checkbox"
    " cross number numeric digit alpha currency dollar euro yen percent hash heading equal divide"
)
_KEYWORDS = frozenset(re.findall("[a-z]+", " ".join((*_NAMES.values(), _RELATED))))
_BADGED = re.compile(
    r"(file|folder|user|calendar|mail|email|image|table|database|clipboard|bell|lock|page|document"
    r"|printer|cart|filter|bookmark|message|comment|camera|home|star|link|application|book)"
    r"--?(off|x|minus|remove|delete|check|lock|star|heart|settings|cog|key|alert|error|exclamation)"
)


def is_familiar(name: str) -> bool:
    while (plainer := _STYLE.sub("", name)) != name:
        name = plainer
    return bool(_FAMILIAR.fullmatch(name))


def meaning_of(icon_set: str, name: str) -> str | None:
    """None where the name is too close to a meaning to count as either it or another."""
    name = name.lower().replace("_", "-")
    if (icon_set, name) in _BY_SET:
        return _BY_SET[icon_set, name]
    if is_familiar(name):
        return OTHER
    for meaning, names in _SHADED.items():
        if icon_set in _SHADED_SETS and re.fullmatch(names, name):
            return meaning
    while True:
        for meaning, pattern in _PATTERNS.items():
            if pattern.fullmatch(name):
                return meaning
        if (plainer := _STYLE.sub("", name)) == name:
            break
        name = plainer
    unrelated = _KEYWORDS.isdisjoint(re.findall("[a-z]+", name))
    return OTHER if _BADGED.fullmatch(name) or (unrelated and len(name) > 2) else None
