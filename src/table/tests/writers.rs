//! Files as other programs write them.

use std::io::{Cursor, Write};

pub(crate) fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

pub(crate) fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    std::iter::once(0xfeff).chain(text.encode_utf16()).flat_map(to_bytes).collect()
}

/// The `<row>` elements of a sheet of text. Like a spreadsheet, it stores no empty cell.
pub(crate) fn sheet_rows<R: AsRef<[S]>, S: AsRef<str>>(rows: &[R]) -> String {
    let mut xml = String::new();
    for (row, line) in rows.iter().zip(1..) {
        xml += &format!("<row r=\"{line}\">");
        for (cell, letter) in
            row.as_ref().iter().zip('A'..).filter(|(cell, _)| !cell.as_ref().is_empty())
        {
            let text =
                cell.as_ref().replace('&', "&amp;").replace('<', "&lt;").replace('\r', "&#13;");
            xml += &format!("<c r=\"{letter}{line}\" t=\"inlineStr\"><is><t>{text}</t></is></c>");
        }
        xml += "</row>";
    }
    xml
}

/// The parts of a workbook with these named sheets. Style 1 is a date and time, 2 a duration,
/// 3 a date and 4 a time of day.
pub(crate) fn workbook_parts(sheets: &[(&str, &str)]) -> Vec<(String, Vec<u8>)> {
    const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let relation = |id: &str, kind: &str, target: &str| {
        format!("<Relationship Id=\"{id}\" Type=\"{RELATIONS}/{kind}\" Target=\"{target}\"/>")
    };
    let (mut parts, mut listed, mut relations) = (Vec::new(), String::new(), String::new());
    for ((name, rows), id) in sheets.iter().zip(1..) {
        listed += &format!("<sheet name=\"{name}\" sheetId=\"{id}\" r:id=\"rId{id}\"/>");
        relations +=
            &relation(&format!("rId{id}"), "worksheet", &format!("worksheets/sheet{id}.xml"));
        parts.push((
            format!("xl/worksheets/sheet{id}.xml"),
            format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"),
        ));
    }
    let formats = [0, 22, 46, 14, 21, 1, 9].map(|id| format!("<xf numFmtId=\"{id}\"/>")).concat();
    let root = relation("rId1", "officeDocument", "xl/workbook.xml");
    let others = [
        ("_rels/.rels", format!("<Relationships>{root}</Relationships>")),
        (
            "xl/workbook.xml",
            format!("<workbook xmlns:r=\"{RELATIONS}\"><sheets>{listed}</sheets></workbook>"),
        ),
        ("xl/_rels/workbook.xml.rels", format!("<Relationships>{relations}</Relationships>")),
        ("xl/styles.xml", format!("<styleSheet><cellXfs>{formats}</cellXfs></styleSheet>")),
        ("xl/sharedStrings.xml", "<sst uniqueCount=\"1\"><si><t>shared</t></si></sst>".into()),
    ];
    parts.extend(others.map(|(name, xml)| (name.to_owned(), xml)));
    parts.into_iter().map(|(name, xml)| (name, xml.into_bytes())).collect()
}

pub(crate) fn zip(parts: &[(String, Vec<u8>)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in parts {
        archive.start_file(name.as_str(), zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

pub(crate) fn workbook(sheets: &[(&str, &str)]) -> Vec<u8> {
    zip(&workbook_parts(sheets))
}
