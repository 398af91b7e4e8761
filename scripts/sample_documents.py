"""Writes the sample documents in tests/documents that exercise the readers. The older formats need LibreOffice."""

import subprocess
from datetime import date, time
from pathlib import Path

import docx
import openpyxl
import pptx
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font
from reportlab import platypus
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase import cidfonts, pdfmetrics
from reportlab.pdfgen.canvas import Canvas

FOLDER = Path(__file__).resolve().parent.parent / "tests/documents"
W = nsdecls("w")
FONT = "STSong-Light"


def word() -> None:
    document = docx.Document()
    numbering = document.part.numbering_part.element
    for number, text in ((90, "第%1章"), (91, "第%1条")):
        level = f'<w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="chineseCounting"/><w:lvlText w:val="{text}"/></w:lvl>'
        numbering.insert(0, parse_xml(f'<w:abstractNum {W} w:abstractNumId="{number}">{level}</w:abstractNum>'))
        numbering.append(parse_xml(f'<w:num {W} w:numId="{number}"><w:abstractNumId w:val="{number}"/></w:num>'))

    def numbered(text: str, number: int, style: str | None = None) -> docx.text.paragraph.Paragraph:
        paragraph = document.add_paragraph(text, style)
        paragraph._p.get_or_add_pPr().append(parse_xml(f'<w:numPr {W}><w:ilvl w:val="0"/><w:numId w:val="{number}"/></w:numPr>'))
        return paragraph

    document.add_heading("借阅规则", 0)
    numbered("总则", 90, "Heading 1")
    numbered("凭证借书。", 91)._p.append(parse_xml(f'<w:del {W} w:id="1" w:author="a"><w:r><w:delText>押金百元。</w:delText></w:r></w:del>'))
    box = "<w:txbxContent><w:p><w:r><w:t>逾期不得再借。</w:t></w:r></w:p></w:txbxContent>"
    shape = f'<w:r {W} xmlns:v="urn:schemas-microsoft-com:vml"><w:pict><v:shape><v:textbox>{box}</v:textbox></v:shape></w:pict></w:r>'
    numbered("按期归还。", 91)._p.append(parse_xml(shape))
    numbered("期限", 90, "Heading 1")
    table = document.add_table(3, 3)
    for row, texts in zip(table.rows, [("读者", "类型", "天数"), ("学生", "图书", "30"), ("", "期刊", "7")]):
        for cell, text in zip(row.cells, texts):
            cell.text = text
    table.cell(1, 0).merge(table.cell(2, 0))
    document.save(FOLDER / "rules.docx")


def workbook() -> None:
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "赔偿"
    sheet.append(["类型", "情形", "旧比例", "比例", "起算"])
    for row in [("图书", "污损", 0.5, 0.125), (None, "遗失", 0.5, 1), ("光盘", "划伤", 0.5, 0.3)]:
        sheet.append([*row, date(2026, 3, 1)])
        sheet.cell(sheet.max_row, 4).number_format = "0.0%"
    sheet.merge_cells("A2:A3")
    sheet.column_dimensions["C"].hidden = sheet.row_dimensions[4].hidden = True
    draft = book.create_sheet("草稿")
    draft.append(["不应读到"])
    draft.sheet_state = "hidden"
    book.save(FOLDER / "fees.xlsx")


def prices() -> None:
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "收费"
    sheet.append(["项目", "收费", "开始", "说明"])
    sheet.append(["补证", CellRichText(TextBlock(InlineFont(strike=True), "20"), TextBlock(InlineFont(), "15元")), time(9, 30), "当场可取"])
    sheet.append(["复印", 0.5, time(13), "同上"])
    sheet.append(["传真", 3, time(9), "已取消"])
    sheet.append(["研讨间", 40, time(8), CellRichText("20m", TextBlock(InlineFont(vertAlign="superscript"), "2"), TextBlock(InlineFont(), "，见细则"))])
    for _, fee, start, _ in sheet.iter_rows(min_row=2):
        fee.number_format, start.number_format = 'General"元"', "h:mm"
    # LibreOffice would give every cell of this one's format its first run's font.
    sheet["B2"].number_format = "General"
    for cell in sheet[4]:
        cell.font = Font(strike=True)
    sheet.append(["寄存", "免费", "全天", "见细则"])
    sheet["D6"].hyperlink = "https://a.example/lockers"
    sheet.auto_filter.ref = "A1:D6"
    sheet.auto_filter.add_filter_column(0, ["补证", "复印", "传真", "寄存"])
    sheet.row_dimensions[5].hidden = True
    book.save(FOLDER / "prices.xlsx")


def formulas() -> None:
    """No program has worked this one out."""
    book = openpyxl.Workbook()
    for row in [("品名", "定价", "优惠价"), ("书签", 5, "=B2*0.8"), ("布袋", 25, 20)]:
        book.active.append(row)
    book.save(FOLDER / "formulas.xlsx")


def notes() -> None:
    document = docx.Document()
    note = f'<w:footnotes {W}><w:footnote w:id="2"><w:p><w:r><w:t>不含期刊。</w:t></w:r></w:p></w:footnote></w:footnotes>'
    kind = "application/vnd.openxmlformats-officedocument.wordprocessingml.footnotes+xml"
    part = Part(PackURI("/word/footnotes.xml"), kind, note.encode(), document.part.package)
    document.part.relate_to(part, docx.opc.constants.RELATIONSHIP_TYPE.FOOTNOTES)
    document.add_heading("馆藏")
    paragraph = document.add_paragraph("藏书约10")
    paragraph.add_run("6").font.superscript = True
    paragraph.add_run("册。")._r.append(parse_xml(f'<w:footnoteReference {W} w:id="2"/>'))
    paragraph = document.add_paragraph()
    paragraph.add_run("R").font.name = "Wingdings 2"
    paragraph.add_run("借书 ")._r.append(parse_xml(f'<w:sym {W} w:font="Wingdings 2" w:char="00A3"/>'))
    paragraph.add_run("住宿")
    document.add_heading("文创")
    table = document.add_table(3, 4)
    for row, texts in zip(table.rows, [("类别", "品名", "售价", "进价"), ("文具", "书签", "5元", "2元"), ("", "布袋", "25元", "9元")]):
        for cell, text in zip(row.cells, texts):
            cell.text = text
    late = table.rows[2]._tr
    late.remove(late.tc_lst[0])
    late.get_or_add_trPr().append(parse_xml(f'<w:gridBefore {W} w:val="1"/>'))
    document.save(FOLDER / "notes.docx")


def rooms() -> None:
    pdfmetrics.registerFont(cidfonts.UnicodeCIDFont(FONT))
    body = ParagraphStyle("body", fontName=FONT, fontSize=10, leading=13, wordWrap="CJK")

    def stamp(canvas: Canvas, _: platypus.BaseDocTemplate) -> None:
        canvas.saveState()
        canvas.translate(220, 660)
        canvas.rotate(35)
        canvas.setFont(FONT, 30)
        canvas.drawString(0, 0, "读者服务部样张")
        canvas.restoreState()

    rows = [
        ["楼层", "房间", "电话", "用途"],
        ["二楼", "听雨轩", "05710000<br/>123", "供小组讨论使用，须提前一天预约"],
        ["", "望山阁", "05710000<br/>456", "供讲座使用"],
        ["三楼", "静读室", "05710000<br/>789", "不得交谈"],
    ]
    style = [("GRID", (0, 0), (-1, -1), 0.5, "black"), ("SPAN", (0, 1), (0, 2)), ("VALIGN", (0, 0), (-1, -1), "MIDDLE")]
    table = platypus.Table([[platypus.Paragraph(text, body) for text in row] for row in rows], [26, 36, 70, 66], style=style)
    platypus.SimpleDocTemplate(str(FOLDER / "rooms.pdf"), invariant=True).build([table], onFirstPage=stamp)


def older_formats() -> None:
    for name, ending in [("prices.xlsx", "xls"), ("prices.xlsx", "ods"), ("rules.docx", "doc"), ("tour.pptx", "ppt")]:
        subprocess.run(["soffice", "--headless", "--convert-to", ending, "--outdir", FOLDER, FOLDER / name], check=True)


def slides() -> None:
    deck = pptx.Presentation()
    for title, body in [("一楼", "办证处"), ("二楼", "阅览室")]:
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = title, body
    deck.save(FOLDER / "tour.pptx")


def leaflet() -> None:
    pdfmetrics.registerFont(cidfonts.UnicodeCIDFont(FONT))
    body = ParagraphStyle("body", fontName=FONT, fontSize=10, leading=15, spaceAfter=8, wordWrap="CJK")

    def furnish(canvas: Canvas, document: platypus.BaseDocTemplate) -> None:
        canvas.setFont(FONT, 9)
        canvas.drawString(60, 810, "读者指南 内部资料")
        canvas.drawString(280, 30, f"第 {document.page} 页")

    def column(name: str) -> list[platypus.Flowable]:
        middle = [f"{name}第{n}段：读者可以凭本人证件到一楼服务台办理，当场即可领取，不收任何费用。" for n in range(1, 9)]
        return [platypus.Paragraph(text, body) for text in [f"{name}开始。", *middle, f"{name}结束。"]]

    rooms = [["房间", "用途"], *([f"{n}室", platypus.Paragraph("供小组讨论使用，须提前一天预约", body)] for n in range(1, 41))]
    style = [("GRID", (0, 0), (-1, -1), 0.5, "black"), ("FONTNAME", (0, 0), (-1, -1), FONT)]
    document = platypus.BaseDocTemplate(str(FOLDER / "leaflet.pdf"), invariant=True, pageTemplates=[
        platypus.PageTemplate("two", [platypus.Frame(60, 60, 220, 720), platypus.Frame(315, 60, 220, 720)], furnish),
        platypus.PageTemplate("one", [platypus.Frame(60, 60, 475, 720)], furnish),
    ])
    document.build([*column("左栏"), platypus.FrameBreak(), *column("右栏"), platypus.NextPageTemplate("one"),
                    platypus.PageBreak(), platypus.Table(rooms, [80, 110], style=style, repeatRows=1)])


if __name__ == "__main__":
    word()
    workbook()
    slides()
    leaflet()
    prices()
    formulas()
    notes()
    rooms()
    older_formats()
