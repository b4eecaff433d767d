"""A tagger that pays for every page: Textract reads it, and Claude on Bedrock describes its figures.

It is ordinary boto3 code, and knows nothing of recording.
"""

import os
from collections import defaultdict
from pathlib import Path
from typing import Any

import boto3
import pikepdf
import pymupdf

from tagcorpus.corpus_tools.taggers import baseline

MODEL = os.environ.get("TAGGER_MODEL", "us.anthropic.claude-sonnet-4-5-20250929-v1:0")
SYSTEM_PROMPT = "You prepare PDFs for people who use screen readers. Be brief and literal."
PAGE_SCHEMA = {
    "type": "object",
    "required": ["language", "figures"],
    "properties": {
        "language": {"type": "string", "description": "The BCP 47 code of the page's text."},
        "figures": {"type": "array", "items": {"type": "string"}, "description": "Alt text, from the top."},
    },
}


def tag(input_path: Path, output_path: Path) -> dict[str, Any]:
    textract, bedrock = boto3.client("textract"), boto3.client("bedrock-runtime")
    baseline.tag(Path(input_path), Path(output_path))
    with pymupdf.open(input_path) as pages, pikepdf.open(output_path, allow_overwriting_input=True) as pdf:
        figures = figures_by_page(pdf)
        described = True
        for index, page in enumerate(pdf.pages):
            image = pages[index].get_pixmap(dpi=100).tobytes("png")
            on_page = figures[page.objgen]
            answer = describe(bedrock, image, read_lines(textract, image), len(on_page))
            for figure, alt in zip(on_page, answer["figures"], strict=False):
                figure.Alt = pikepdf.String(alt)
            described = described and len(answer["figures"]) >= len(on_page)
            if index == 0:
                pdf.Root.Lang = pikepdf.String(answer["language"])
        pdf.save(output_path, deterministic_id=True)
    return {"passed": described, "route": "textract+claude"}


def read_lines(textract: Any, image: bytes) -> str:
    blocks = textract.detect_document_text(Document={"Bytes": image})["Blocks"]
    return "\n".join(block["Text"] for block in blocks if block["BlockType"] == "LINE")


def describe(bedrock: Any, image: bytes, lines: str, figure_count: int) -> Any:
    prompt = f"Give this page's language, and describe its {figure_count} figures. It reads:\n{lines}"
    content = [{"image": {"format": "png", "source": {"bytes": image}}}, {"text": prompt}]
    reply = bedrock.converse(
        modelId=MODEL,
        system=[{"text": SYSTEM_PROMPT}],
        messages=[{"role": "user", "content": content}],
        inferenceConfig={"maxTokens": 1000, "temperature": 0},
        toolConfig={
            "tools": [{"toolSpec": {"name": "describe_page", "inputSchema": {"json": PAGE_SCHEMA}}}],
            "toolChoice": {"tool": {"name": "describe_page"}},
        },
    )
    return next(
        part["toolUse"]["input"] for part in reply["output"]["message"]["content"] if "toolUse" in part
    )


def figures_by_page(pdf: pikepdf.Pdf) -> dict[tuple[int, int], list[pikepdf.Object]]:
    figures = defaultdict(list)
    stack = [pdf.Root.StructTreeRoot]
    while stack:
        item = stack.pop()
        if isinstance(item, pikepdf.Array):
            stack.extend(reversed(list(item)))
        elif isinstance(item, pikepdf.Dictionary):
            if item.get("/S") == pikepdf.Name.Figure and "/Pg" in item:
                figures[item.Pg.objgen].append(item)
            stack.append(item.get("/K"))
    return figures
