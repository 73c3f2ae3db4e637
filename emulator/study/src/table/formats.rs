//! A trace table in each of its formats.

use std::fmt::Write;

use b6700_inspect::text::table;
use b6700_source::display::printable;

use super::{Group, Row, TraceTable};
use crate::html;

const STYLE: &str = "body{font-family:sans-serif}table{border-collapse:collapse}\
    td,th{border:1px solid #999;padding:.2em .7em;text-align:left}td{font-family:monospace;white-space:pre-wrap}\
    tbody th{background:#eee}";

/// The formats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is named after its format")]
pub enum TableFormat {
    Text,
    Markdown,
    Csv,
    Json,
    Html,
}

impl TraceTable {
    /// The whole table as a document.
    pub fn render(&self, format: TableFormat) -> String {
        match format {
            TableFormat::Text => self.text(),
            TableFormat::Markdown => self.markdown(),
            TableFormat::Csv => self.csv(),
            TableFormat::Json => {
                serde_json::to_string_pretty(self).expect("a table has only strings and numbers") + "\n"
            }
            TableFormat::Html => self.html(),
        }
    }

    fn text(&self) -> String {
        let mut text = String::new();
        for source in &self.sources {
            let _ = writeln!(text, "{}\n{}\n", source.name, source.numbered().collect::<Vec<_>>().join("\n"));
        }
        for (region, groups) in self.regions() {
            // The values are left out of the columns, or each line would be padded to the longest.
            let rows = || groups.iter().flat_map(Group::all_rows).map(Row::cells);
            let all = std::iter::once(Row::HEADINGS.map(str::to_owned)).chain(rows());
            let (columns, values): (Vec<_>, Vec<_>) =
                all.map(|[address, couple, name, values]| ([address, couple, name, "|".to_owned()], values)).unzip();
            let columns = table(columns);
            let mut lines = columns.lines().zip(values).map(|(start, values)| format!("  {start} {values}"));
            let _ = writeln!(text, "{region}\n{}", lines.next().unwrap_or_default());
            for group in groups {
                let _ = writeln!(text, "{}", group.title);
                lines
                    .by_ref()
                    .take(group.all_rows().count())
                    .for_each(|line| text += &format!("{}\n", line.trim_end()));
            }
            text.push('\n');
        }
        if !self.output.is_empty() {
            text += "Output\n";
            self.output.lines().for_each(|line| text += &format!("  {}\n", printable(line.trim_end())));
        }
        text.trim_end().to_owned() + "\n" + &self.cut_notice().map(|notice| notice + "\n").unwrap_or_default()
    }

    fn markdown(&self) -> String {
        let escape = |text: &str| {
            let escaped = |c: char| "\\`*_[]<>|&~$".contains(c).then_some('\\').into_iter().chain([c]);
            text.chars().flat_map(escaped).collect::<String>()
        };
        let mut text = String::new();
        for source in &self.sources {
            let _ = writeln!(text, "## {}\n", escape(&source.name));
            source.numbered().for_each(|line| text += &format!("    {line}\n"));
            text.push('\n');
        }
        for (region, groups) in self.regions() {
            let _ = writeln!(text, "## {region}\n\n| {} |\n| ---: | --- | --- | --- |", Row::HEADINGS.join(" | "));
            for group in groups {
                let _ = writeln!(text, "| | | **{}** | |", escape(&group.title));
                for row in group.all_rows() {
                    let [address, couple, name, _] = row.cells().map(|cell| escape(&cell));
                    let _ = writeln!(text, "| {address} | {couple} | {name} | {} |", escape(&row.values.join(", ")));
                }
            }
            text.push('\n');
        }
        if !self.output.is_empty() {
            text += "## Output\n\n";
            self.output.lines().for_each(|line| text += &format!("    {}\n", printable(line.trim_end())));
        }
        text + &self.cut_notice().map(|notice| format!("\n{notice}\n")).unwrap_or_default()
    }

    /// Each value has a column of its own, and every record is as wide as the widest needs, up to a spreadsheet's
    /// limit.
    fn csv(&self) -> String {
        const MOST_VALUES: usize = 20;
        let rows = self.regions().flat_map(|(_, groups)| groups).flat_map(Group::all_rows);
        let width = rows.map(|row| row.values.len()).max().unwrap_or(0).clamp(1, MOST_VALUES);
        let mut records =
            vec![["region", "activation", "address", "couple", "allocated to"].map(str::to_owned).to_vec()];
        records[0].extend((1..=width).map(|number| format!("value {number}")));
        for (region, groups) in self.regions() {
            for (title, row) in groups.iter().flat_map(|group| group.all_rows().map(|row| (&group.title, row))) {
                let [address, couple, name, _] = row.cells();
                let start = [region.to_lowercase(), title.clone(), address, couple, name];
                // A cell with more values goes on in further records.
                let chunks = row.values.chunks(width).chain(row.values.is_empty().then_some(&[][..]));
                records.extend(chunks.map(|values| [&start[..], values].concat()));
            }
        }
        for source in &self.sources {
            let record = |(line, number): (&String, u32)| {
                vec!["source".to_owned(), source.name.clone(), number.to_string(), String::new(), line.clone()]
            };
            records.extend(source.lines.iter().zip(1..).map(record));
        }
        records.extend(self.cut_notice().map(|notice| vec![notice]));
        records.iter_mut().for_each(|record| record.resize(5 + width, String::new()));
        crate::csv(records)
    }

    fn html(&self) -> String {
        let mut page = html::head("Trace table", STYLE);
        for source in &self.sources {
            let text = source.numbered().collect::<Vec<_>>().join("\n");
            let _ = writeln!(page, "<h2>{}</h2>\n{}", html::escaped(&source.name), html::printout(&text));
        }
        for (region, groups) in self.regions() {
            let _ = writeln!(page, "<h2>{region}</h2>\n<table>\n<thead><tr><th>{}</thead>", Row::HEADINGS.join("<th>"));
            for group in groups {
                let _ = writeln!(page, "<tbody>\n<tr><th colspan=\"4\">{}", html::escaped(&group.title));
                for row in group.all_rows() {
                    let _ = writeln!(page, "<tr><td>{}", row.cells().map(|cell| html::escaped(&cell)).join("<td>"));
                }
            }
            page += "</table>\n";
        }
        if !self.output.is_empty() {
            let _ = writeln!(page, "<h2>Output</h2>\n{}", html::printout(&self.output));
        }
        page + &self.cut_notice().map(|notice| format!("<p>{notice}\n")).unwrap_or_default()
    }
}
