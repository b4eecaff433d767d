"""Alt text that says nothing about its picture, and so counts as none."""

import re
import unicodedata
from functools import cache

from tagcorpus.engine.regexes import lazy_regex
from tagcorpus.engine.text import legible

_WORDS_FOR_A_PICTURE = """
image images img picture pic photo photograph figure fig graphic graphics object shape formula equation
alt alttext placeholder untitled todo tbd fixme n/a none null nil undefined nan description dummy default
bild abbildung abb grafik foto objekt formel unbenannt imagen figura gráfico objeto fórmula ilustración
imagem ilustração immagine grafico oggetto graphique objet formule illustration afbeelding figuur plaatje
billede bilde figur bildobjekt kuva obraz rysunek zdjęcie grafika obrázek obrázok slika kép ábra imagine
resim görsel şekil gambar ảnh hình εικόνα рисунок изображение картинка фото рис зображення малюнок
תמונה איור صورة الصورة شكل تصویر عکس चित्र छवि ছবি รูปภาพ ภาพ 画像 図 写真 イメージ
图片 图像 图 圖片 圖像 圖 照片 그림 이미지 사진
"""
_PHRASES = (
    r"(?:alt|alternat(?:iv)?e)[\W_]*text|image description|hình ảnh|(?:content|picture) placeholder|lorem ipsum.*"
    r"|(?:insert|enter|add|type|your) (?:the |an? |your )?(?:alt(?:ernative)? text|(?:image )?description)(?: here)?"
    r"|(?:alt text|description|image) (?:goes )?here"
    r"|no (?:alt text|(?:photo |image )?description)(?: available| provided)?"
)
_TEMPLATE_REMAINS = (
    r"\{\{\{?\s*[a-z_#.$][\w.$|:'\"()\[\] -]+\}\}\}?|\{%.*%\}|<%.*%>|<\?.*\?>|[$#]\{[^{}]+\}"
    r"|\{\w*(?:alt|desc|caption|title)[\w.]*\}"
    r"|\$(?:alt|desc)\w*|%[a-z_]{3,}%|%[sd]|%\(\w+\)s|\{\d?\}|\[object \w+\]|#(?:ref!|n/a|value!|name\?)"
)
_MACHINE_NAMES = (
    r"_?(?:dsc[fn]?|dcim|dcp|imgp?|pxl|gopr|dji|mvimg|pict|cimg|sam|scan|p(?=\d{7}))[\W_]*\d{3,}[\W\d_]*(?:wa\d+)?"
    r"|(?:screen ?shot|whatsapp image|bildschirmfoto|capture d.écran)[\W_]*\d{4}(?:[\W\d_]|at|um|à|[ap]m)*"
    r"|(?:shutterstock|istock|gettyimages|adobestock)[\W_]*\d+.{0,10}"
    r"|p\d+(?:[a-z]{1,2}\d+)*#\w+|cid:\S+|(?=\D*\d)[0-9a-f]{16,}|\{?[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\}?"
    r"|google shape;\d+;\w+|_x0000_\w+|(?:https?|file)://\S+|data:image/.*"
)
_SHAPE_NAMES = (
    r"(?:chart|diagramm?|diagramme|screenshot|rectangle|rechteck|oval|ellipse|freeform(?:: shape)?|autoshape"
    r"|smartart|text ?box|textfeld|zone de texte|group|gruppieren|(?:straight (?:arrow )?|elbow )connector"
    r"|layer|asset|artboard) ?(?!(?:19|20)\d\d)\d{1,4}(?:@\dx)?"
)
"""What Office and drawing programs call a new object."""
_FIELD_NAMES = (
    r"undefined(?:_\d+)?|(?:text(?: ?(?:field|box))?|textfeld|check ?box|kontrollkästchen|(?:radio ?)?button"
    r"|combo ?box|list ?box|dropdown)[ _]?\d+"
)
"""What editors of forms call a new field."""
_FILE_NAME = (
    r"(?:[a-z]:\\.*|\S+(?: \S+){0,3})\.(?:png|jpe?g|gif|bmp|tiff?|svg|eps|emf|wmf|webp|pdf|psd|ai|heic|avif)"
)
_GENERATED_BY_OFFICE = (
    r"description automatically generated|description generated with (?:very )?high confidence"
    r"|ai-generated content may be incorrect|automatisch generierte beschreibung|ki-generierte inhalte können"
    r"|description générée automatiquement|le contenu généré par l.ia peut|descripción generada automáticamente"
    r"|el contenido generado por ia puede|descrizione generata automaticamente|il contenuto generato dall.ia"
    r"|descrição gerada automaticamente|o conteúdo gerado por ia pode|automatisch gegenereerde beschrijving"
    r"|door ai gegenereerde inhoud|automatiskt genererad beskrivning|automatisk genere(?:ret|rt) beskrivelse"
    r"|kuvaus luotu automaattisesti|opis wygenerowany automatycznie|popis byl vytvořen automaticky"
    r"|автоматически созданное описание|自動的に生成された説明|描述已自动生成|自動產生的描述|자동 생성된 설명"
)
_ESCAPED_CONTROL = lazy_regex(
    r"_x00[01][0-9a-fA-F]_|\\(?:u00|x)[01][0-9a-fA-F]|\\0[0-3][0-7]|&#(?:[12]?\d|3[01]);|\ufffd"
)
"""Control codes as Office, JSON, PDF and XML spell them, and what could not be decoded."""


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    """Compiled on first use, since most documents have no alt text to judge."""
    word = "|".join([*_WORDS_FOR_A_PICTURE.split(), _PHRASES])
    generic = (
        rf"[\[<(]*(?:(?:an?|the|untitled|inline|pasted|embedded)[\W_]+)?(?:{word})(?:[\W_]+n[or°º])?[\W\d_]*"
    )
    whole = "|".join([generic, _TEMPLATE_REMAINS, _MACHINE_NAMES, _SHAPE_NAMES, _FILE_NAME, r"[\s._\"'“”]*"])
    return re.compile(whole), re.compile(_GENERATED_BY_OFFICE)


def is_placeholder(alt: str) -> bool:
    """Whether alt text is blank, "image 3", a file or machine name, a template's remains, or Office's own guess."""
    text = unicodedata.normalize("NFKC", legible(_ESCAPED_CONTROL.sub("", alt))).lower()
    whole, generated = _patterns()
    return bool(whole.fullmatch(text) or generated.search(text))


def is_left_by_a_program(name: str) -> bool:
    """Whether the name of a field or link is an editor's default or a template's remains. "Photo" is neither."""
    return re.fullmatch(f"{_FIELD_NAMES}|{_TEMPLATE_REMAINS}", legible(name).lower()) is not None
